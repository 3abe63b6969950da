//! Bad trees and libraries are refused with the place and the cause.

use bt_chromosome::runtime::blackboard::Schema;
use bt_chromosome::{Call, Diagnostic, Diagnostics, Document, Format, Library, Source, compile};

use crate::assert_says;

const LIBRARY: &str = "
    key enemy; key home
    condition has_enemy
    action move_to { key target enemy home; float radius min=0 max=10 default=1 }
    service scan
";

fn error_in(name: &str, text: &str) -> String {
    let check = || -> Result<(), Diagnostics> {
        let tree = Document::parse(&Source::new(name, text), Format::of(name)?)?.link()?;
        LIBRARY.parse::<Library>()?.validate(&tree)
    };
    check().expect_err(text).to_string()
}

#[track_caller]
fn check(text: &str, parts: &[&str]) {
    assert_says(error_in("t.kdl", text), parts);
}

#[test]
fn an_unknown_node_gets_its_place_and_a_suggestion() {
    assert_eq!(
        error_in("start.kdl", "selector {\n    wait 1\n    sequence {\n        mvoe_to\n    }\n}"),
        "error: unknown node `mvoe_to`\n  --> start.kdl:4:9\nhelp: did you mean `move_to`?"
    );
}

#[test]
fn every_bad_node_is_reported_at_once() {
    check("sequence {\n nope\n wait -1\n}", &["t.kdl:2:2", "t.kdl:3:2"]);
}

#[test]
fn wrong_values_say_what_is_allowed() {
    check("move_to target=enemy radius=11", &["`radius` of `move_to`", "from 0 to 10, not 11"]);
    check("move_to target=moon", &["one of the keys enemy, home, not moon"]);
    check("move_to", &["needs `target`"]);
    check("move_to enemy", &["did you mean `target=enemy`?"]);
    check("move_to target=home raduis=1", &["no property `raduis`", "`radius`?"]);
    check("wait -1", &["from 0"]);
    check("wait 1 seconds=2", &["given twice"]);
    check("wait seconds=1 seconds=2", &["given twice", "1:16"]);
    check("repeat 1.5 { succeed }", &["whole number"]);
    check("guard has_enemy abort=all { succeed }", &["none, self, lower, both"]);
}

#[test]
fn nodes_must_stand_where_their_role_allows() {
    check("guard has_enemy", &["takes one child, and has 0"]);
    check("invert { succeed; fail }", &["has 2", "sequence"]);
    check("has_enemy { succeed }", &["guard has_enemy"]);
    check("wait 1 { succeed }", &["takes no children"]);
    check("guard move_to { succeed }", &["is not a condition"]);
    check("guard has_enmy { succeed }", &["unknown condition", "`has_enemy`?"]);
    check("scan { succeed }", &["service scan"]);
    check("parallel success=3 { succeed; fail }", &["can never decide"]);
}

#[test]
fn broken_syntax_says_how_to_mend_it() {
    check("guard has_enemy not=true { succeed }", &["`#true`", "1:17"]);
    check("selector {\n  wait 1\n", &["never closed", "1:10"]);
    check("wait 1\n}", &["closes nothing", "2:1"]);
    check("selector\n{\n}", &["same line", "2:1"]);
    check("wait 1s", &["without a unit"]);
    check("wait 1e999", &["finite"]);
    check("# patrol\nwait 1", &["starts with `//`"]);
    check("wait \"1\nfail", &["never ends", "1:6"]);
    check("succeed\nfail", &["second root", "2:1"]);
    check("selector { invert { fail } fail }", &["must follow a `}`"]);
}

#[test]
fn a_badly_written_number_is_named_wherever_it_stands() {
    check("move_to target=enemy radius=1,5", &["`radius=1,5`", "1:22", "no comma"]);
    check("move_to radius = .5 target=enemy", &["`.5`", "1:18", "both sides of its point"]);
    check("move_to target=enemy radius=2m", &["`radius=2m`", "without a unit"]);
    check("wait 1.000.000", &["`1.000.000`", "thousands"]);
    check("move_to radius=1, target=enemy", &["`radius=1,`", "only spaces"]);
    let json = r#"{"name": "wait", "properties": {"seconds": 1,5}}"#;
    assert_says(error_in("t.json", json), &["`1,5`", "no comma"]);
    let library = "action a { float x max=2,5 }".parse::<Library>().unwrap_err();
    assert_says(library, &["`max=2,5`", "no comma"]);
}

#[test]
fn a_backslash_in_a_path_is_named() {
    for path in [r#""C:\Users""#, r#""trees\""#, r"trees\a.kdl"] {
        check(&format!("fail _note={path}"), &["write a path with `/`"]);
    }
}

#[test]
fn a_slashdash_takes_out_a_whole_and_valid_part() {
    check("a x = /-1 b", &["1:7", "within a property"]);
    check("a x /- = 1", &["1:5", "within a property"]);
    check("a /-{ b } c", &["1:11", "must follow a `}`"]);
    check("sequence { /-a { b } c }", &["1:22", "must follow a `}`"]);
    check("a { b } /-{ c } { d }", &["1:17", "must follow a `}`"]);
    check("a /- /- 1 2", &["must be followed by a node"]);
    check("/-wait 1s\nfail", &["`1s`"]);
}

#[test]
fn a_newer_version_is_refused_before_anything_else() {
    check("version 2\nfuture stuff\nmore stuff", &["version 2", "upgrade"]);
    assert_says(error_in("t.json", r#"{"version": 2, "forest": []}"#), &["version 2", "upgrade"]);
}

#[test]
fn json_errors_have_lines_too() {
    let file = |child: &str| {
        let children = format!("[\n{{\"name\": \"fail\"}},\n{child}]");
        let root = format!(r#"{{"name": "selector", "children": {children}}}"#);
        error_in("t.json", &format!("{{\"trees\": [{{\"name\": \"main\", \"root\":\n{root}}}]}}"))
    };
    assert_says(file(r#"{"name": "mvoe_to"}"#), &["unknown node", "t.json:4:1"]);
    assert_says(file(r#"{"name": "fail", "childern": []}"#), &["t.json:4:", "`children`?"]);
    assert_says(error_in("t.json", "\n{\"name\": \"nope\"}"), &["unknown node", "t.json:2:1"]);
}

#[test]
fn endless_nesting_is_refused_without_overflowing_the_stack() {
    check(&"a {".repeat(100_000), &["more than 256 nodes deep"]);
    check(&"/*".repeat(100_000), &["never ends"]);
    check(&"a /-{".repeat(100_000), &["256 nodes deep", "`/-`"]);
    check(&"/-a {".repeat(100_000), &["256 nodes deep", "`/-`"]);
    check(&format!("a{}", "; \\\na".repeat(100_000)), &["100000 nodes"]);
    assert_says(error_in("t.json", &"[".repeat(100_000)), &["nested deeper"]);
}

#[test]
fn subtrees_that_loop_or_multiply_are_refused() {
    check("tree a { subtree b }; tree b { invert { subtree a } }", &["a > b > a"]);
    check("subtree patrl; tree patrol { fail }", &["unknown tree", "`patrol`?"]);
    check("subtree a sped=1; tree a speed=2 { fail }", &["unknown parameter", "`speed`?"]);
    let doubling =
        |n| format!("tree t{n} {{ sequence {{ subtree t{0}; subtree t{0} }} }}\n", n + 1);
    check(&((0..60).map(doubling).collect::<String>() + "tree t60 { fail }"), &["100000 nodes"]);
}

#[test]
fn a_binders_error_gets_the_place_of_its_node() {
    let tree = "sequence {\n has_enemy\n}".parse().unwrap();
    let refuse = |_: Call<'_>| Err::<(), _>(Diagnostic::error("not today"));
    let error = compile(&tree, &LIBRARY.parse().unwrap(), refuse).unwrap_err();
    assert_says(error, &["not today", ":2:2"]);
}

#[test]
fn a_binder_can_pass_on_the_error_of_a_blackboard_key() {
    let (tree, schema) = (crate::tree("move_to target=home"), Schema::default());
    let bind = |call: Call<'_>| Ok(schema.key::<bool>(call.text("target")?)?);
    assert_says(compile(&tree, &LIBRARY.parse().unwrap(), bind).unwrap_err(), &["`home`", ":1:1"]);
}

#[test]
fn an_unsound_library_is_refused() {
    let check = |more: &str, parts: &[&str]| {
        let error = format!("{LIBRARY}{more}").parse::<Library>().expect_err(more);
        assert_says(&error, parts);
        assert_eq!(error.location().unwrap().line_and_column().unwrap().0, 6);
    };
    check("action wait", &["built-in"]);
    check("action scan", &["declared twice"]);
    check("action a { float x min=2 max=1 }", &["is empty"]);
    check("action a { float x max=1 default=2 }", &["at most 1"]);
    check("action a { reads enmy }", &["`enemy`?"]);
    check("condition c { boolean abort }", &["already has a property `abort`"]);
    check("mapped { move_to }", &["needs `target`"]);
    check("generated { move_to target=home { float radius min=1 max=20 } }", &["not 20"]);
    check("generated { move_to { float radius min=1 max=2 } }", &["needs `target`"]);
    check("generated { repeat { float count min=1 max=2 } }", &["integer range"]);
    check("acton a", &["`action`?"]);
}
