//! Warnings about traps.

use bt_chromosome::Library;

use crate::assert_says;

fn warnings(tree: &str) -> Vec<String> {
    let library: Library = "
        key enemy sensed=#true; key cover
        condition sees { tests enemy }
        action walk; action hide { reads cover }; action find_cover { writes cover }"
        .parse()
        .unwrap();
    let tree = tree.parse().unwrap();
    library.validate(&tree).unwrap();
    library.lint(&tree).iter().map(ToString::to_string).collect()
}

#[track_caller]
fn check(tree: &str, parts: &[&str]) {
    let warnings = warnings(tree);
    assert_eq!(warnings.len(), 1, "{warnings:#?}");
    assert_says(&warnings[0], parts);
}

#[test]
fn a_branch_that_can_never_run() {
    let says = ["`walk` can never run", "`wait` before it never fails", ":2:2"];
    check("selector { wait 1\n walk }", &says);
    check("selector { force_success { walk }; walk }", &["never fails"]);
    check("sequence { repeat { walk }; walk }", &["`repeat` before it never succeeds"]);
    check("sequence { invert { sequence { succeed; wait 1 } }; walk }", &["never succeeds"]);
    check("time_limit 0 { walk }", &["is zero"]);
}

#[test]
fn an_abort_mode_that_can_never_fire() {
    check("selector { walk; guard sees abort=lower { walk } }", &["`sees`", "no branch after it"]);
    let shielded = "selector { sequence { guard sees abort=both { walk } }; walk }";
    check(shielded, &["only selectors and decorators"]);
    check("guard sees abort=self { sees }", &["its own branch"]);
}

#[test]
fn a_key_that_is_read_but_never_written() {
    check("sequence { hide; hide }", &["`hide` reads the key `cover`", "`find_cover` writes it"]);
}

#[test]
fn a_lasting_action_that_restarts_a_later_one() {
    let says = ["`find_cover`", "restarts `walk`", ":1:27"];
    check("reactive_sequence { sees; find_cover; walk }", &says);
}

#[test]
fn a_cooldown_that_works_against_a_guard() {
    check(
        "cooldown 3 { sequence { sees; walk } }",
        &["whenever `sees` under it fails", "after=success"],
    );
    check("cooldown 3 { guard sees { walk } }", &["whenever `sees` under it fails"]);
    check(
        "selector { guard sees abort=lower { cooldown 3 { walk } }; walk }",
        &["does not fire again"],
    );
}

#[test]
fn a_weight_that_nothing_uses() {
    check("selector { walk weight=2 }", &["`random_selector`"]);
}

#[test]
fn sound_trees_get_no_warning() {
    for tree in [
        "selector { guard sees abort=both { sequence { find_cover; hide } }; guard sees not=#true abort=both { walk } }",
        "selector { cooldown 1 after=success { guard sees abort=lower { walk } }; walk }",
        "selector { cooldown 1 { selector { guard sees abort=lower { succeed } } }; wait 1 }",
        "selector { guard sees { wait 1 }; time_limit 1 { wait 2 }; walk }",
        "sequence { repeat 2 { walk }; reactive_sequence { sees; walk }; reactive_selector { walk; walk } }",
        "random_selector { wait 1 weight=2; walk }",
    ] {
        assert_eq!(warnings(tree), [""; 0], "{tree}");
    }
}
