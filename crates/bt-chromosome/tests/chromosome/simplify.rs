//! Simplifying: what goes, what must stay, and that the game cannot tell the difference.

use bt_chromosome::runtime::Agent;
use bt_chromosome::{Lock, Tree, compile};
use proptest::prelude::*;

use crate::random_trees::{library, trees};
use crate::script::Script;

#[track_caller]
fn check(tree: &str, expected: &str) {
    let tree: Tree = tree.parse().unwrap();
    library().validate(&tree).unwrap();
    assert_eq!(library().simplify(&tree), expected.parse().unwrap());
}

#[test]
fn branches_that_never_run_go() {
    check("selector { a; wait 1; b }", "selector { a; wait 1 }");
    check("sequence { repeat { a }; b }", "repeat { a }");
    check("sequence { a; repeat 0 { b }; c }", "sequence { a; c }");
}

#[test]
fn branches_that_do_nothing_go() {
    check("selector { a; selector; guard p { fail }; b }", "selector { a; b }");
    check("sequence { a; force_success { sequence { p; q } }; wait 0 }", "a");
}

#[test]
fn nested_composites_of_one_kind_merge() {
    let nested = "sequence { a; sequence { b; selector { sequence { c; a } } } }";
    check(nested, "sequence { a; b; c; a }");
}

#[test]
fn decorators_that_change_nothing_go() {
    check("invert { invert { repeat 1 { cooldown 0 { a } } } }", "a");
    check("force_success { wait 1 }", "wait 1");
    check("force_success { invert { force_failure { a } } }", "force_success { a }");
    check("time_limit 3 { time_limit 2 { time_limit 4 { a } } }", "time_limit 2 { a }");
    check("guard p abort=both { guard p abort=both { a } }", "guard p abort=both { a }");
}

#[test]
fn a_sequence_that_keeps_a_guard_from_being_armed_stays() {
    let shielded = "selector { sequence { guard p abort=lower { a } }; b }";
    check(shielded, shielded);
    check("selector { sequence { sequence { guard p abort=lower { a } } }; b }", shielded);
}

#[test]
fn a_branch_that_only_its_guard_can_reach_stays() {
    let tree = "selector { force_failure { selector { wait 1; guard p abort=lower { a } } }; b }";
    check(tree, tree);
}

#[test]
fn the_odds_of_a_random_selector_stay() {
    let tree = "random_selector { sequence weight=5 { a }; b }";
    check(tree, tree);
}

#[test]
fn the_nodes_that_stay_keep_their_comments() {
    let tree = "// Top\nsequence { sequence {\n// First\na; b }; c }".parse().unwrap();
    assert!(library().simplify(&tree).to_string().contains("    // First\n    a\n"));
}

#[test]
fn locked_parts_and_their_places_stay() {
    let branch = "sequence { succeed; sequence _lock=branch { a }; succeed; sequence { b } }";
    check(branch, "sequence { succeed; sequence { a }; b }");
    let node = "invert { invert { sequence _lock=node { sequence { a } } } }";
    check(node, "invert { invert { sequence { a } } }");
}

/// The status of each tick, and every call to the game but those to conditions.
fn trace(tree: &Tree, seed: u64) -> [Vec<String>; 2] {
    let compiled = compile(tree, &library(), |call| Ok(call.name().to_owned())).unwrap();
    let mut game = Script::seeded(seed);
    [game.play(&mut Agent::new(&compiled), 40), game.calls]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases * 16, ..ProptestConfig::default() })]

    #[test]
    fn a_simplified_tree_gives_the_same_trace(mut tree in trees(), locked in 0..60usize, seed: u64) {
        tree.node_mut(locked).into_iter().for_each(|node| node.set_lock(Some(Lock::Node)));
        let simple = library().simplify(&tree);
        prop_assert!(simple.size() < tree.size() || simple == tree);
        prop_assert!(trace(&tree, seed) == trace(&simple, seed), "simplified to {simple}");
    }
}
