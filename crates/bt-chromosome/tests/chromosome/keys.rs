//! Typed keys: their nodes, their errors, and what evolution may add for them.

use bt_chromosome::runtime::blackboard::Value;
use bt_chromosome::runtime::{Agent, Tree};
use bt_chromosome::{Library, compile, compile_to_bytes};

use crate::script::Script;
use crate::{assert_says, document, tree};

const NODES: &str = "
    key health float min=0 max=100 sensed=#true
    key shots integer min=0 max=6 default=2
    key mood choice calm angry
    key target handle sensed=#true
    key plain
    action a; action b; action c
";

fn library() -> Library {
    NODES.parse().unwrap()
}

/// Plays a tick for each health, and holds the compiled file to the same trace.
#[track_caller]
fn check<const N: usize>(text: &str, healths: [Option<f64>; N], expected: [&str; N]) {
    let linked = document(text).link_for(&library()).unwrap();
    let bytes = compile_to_bytes(&linked, &library()).unwrap();
    for compiled in [
        compile(&linked, &library(), |call| Ok(call.name().to_owned())).unwrap(),
        Tree::from_bytes_with_keys(&bytes, |node| Ok(node.name().to_owned()), |key| Ok(key.slot()))
            .unwrap(),
    ] {
        let (mut agent, mut script) = (Agent::new(&compiled), Script::new("c=S"));
        let trace = healths.map(|health| {
            script.keys.remove("health");
            script.keys.extend(health.map(|health| ("health".to_owned(), Value::Float(health))));
            script.play(&mut agent, 1).concat()
        });
        assert_eq!(trace, expected);
    }
}

#[test]
fn a_comparison_is_a_guards_condition_and_fails_while_its_key_is_not_set() {
    check(
        "selector { guard compare health below 30 abort=both { a }; b }",
        [Some(30.0), Some(29.5), None],
        ["R: enter b", "R: abort b, enter a", "R: abort a, enter b"],
    );
    check("compare health above \"{shots}\"", [Some(2.0), Some(2.5), None], ["F", "S", "F"]);
    check(
        "compare health is 0.1",
        [Some(0.1f32.into()), Some(0.1), Some(0.1000001)],
        ["S", "S", "F"],
    );
    check("is_set health", [Some(0.0), None], ["S", "F"]);
}

#[test]
fn a_switch_follows_what_set_and_clear_do() {
    let text = "reactive_sequence {
        selector { guard compare health below 50 { set mood angry }; guard is_set health { set mood calm }; clear mood }
        switch_on mood { a; b }
    }";
    check(
        text,
        [Some(90.0), Some(10.0), None],
        ["R: enter a", "R: abort a, enter b", "F: abort b"],
    );
    check(
        "switch_on health 7 { a; b }",
        [Some(7.0), Some(8.0)],
        ["R: enter a", "R: abort a, enter b"],
    );
}

#[test]
fn times_and_counts_come_from_a_key_on_entry_or_from_a_subtrees_parameter() {
    check("wait \"{health}\"", [Some(0.2), Some(9.0), None, None], ["R", "R", "S", "F"]);
    check("time_limit \"{health}\" unit=ms { a }", [Some(100.0); 2], ["R: enter a", "F: abort a"]);
    check("repeat \"{shots}\" { c }", [None; 2], ["R: enter c", "S: enter c"]);
    check("subtree rest time=0.1; tree rest time=5 { wait $time }", [None; 2], ["R", "S"]);
}

#[test]
fn a_misuse_of_a_key_is_refused_with_its_cause() {
    for (text, says) in [
        ("compare helth below 3", "did you mean `health`"),
        ("is_set plain", "has no type"),
        ("compare mood below calm", "holds no number"),
        ("compare mood is glad", "glad"),
        ("set shots 7", "6"),
        ("set mood \"{health}\"", "different types"),
        ("wait \"{mood}\"", "needs a number"),
        ("switch_on mood { a; b; c; a }", "only 2 cases"),
    ] {
        assert_says(library().validate(&tree(text)).unwrap_err(), &[says, ":1:"]);
    }
}

#[test]
fn a_library_with_typed_keys_is_written_as_it_is_read() {
    assert_eq!(library().to_string().parse::<Library>().unwrap(), library());
}

#[test]
fn a_games_own_node_takes_the_place_of_a_newer_built_in_one() {
    let library: Library =
        "action set { text what positional=#true }; condition chance".parse().unwrap();
    let compiled =
        compile(&tree("guard chance { set table }"), &library, |call| Ok(call.name().to_owned()));
    assert_eq!(
        Script::new("chance=S").play(&mut Agent::new(&compiled.unwrap()), 1),
        ["R: enter set"]
    );
}

#[test]
fn a_library_without_a_primitive_set_offers_its_nodes_and_keys_with_their_ranges() {
    let more = "condition near { float metres min=1 max=9 }; action say { text words }; action go { float pace default=2 }";
    let offered = format!("{NODES}{more}").parse::<Library>().unwrap().with_default_primitives();
    let text = offered.to_string();
    let text = Vec::from_iter(text[text.find("mapped").unwrap()..].split_whitespace()).join(" ");
    assert_says(
        &text,
        &[
            "mapped { selector sequence a b c go }",
            "guard near abort=both { float metres min=1.0 max=9.0 boolean not }",
            "guard compare health abort=both { choice test below at_least float value min=0.0 max=100.0 }",
            "set mood { choice value calm angry }",
            "guard is_set target abort=both { boolean not }",
        ],
    );
    assert!(!text.contains("say") && !text.contains("set health"), "{text}");
    assert_eq!(
        format!("key far float\n{more}").parse::<Library>().unwrap().lacking_ranges(),
        ["say", "far"]
    );
    let listed: Library = format!("{NODES}mapped {{ a }}").parse().unwrap();
    assert_eq!(listed.clone().with_default_primitives(), listed);
}
