//! The operators that work on whole branches, and cuts.

use bt_chromosome::{Library, Tree};
use gp_ops::{BranchMutator, Crossover, KeyMutator, Operator, cut_unentered, cuts, loose_ends};

use crate::{check_children, children, tree};

pub(crate) fn library(primitives: &str) -> Library {
    let nodes = "key foe sensed=#true; key room; key spot
        action a; action b; action c; action new; condition p
        condition sees { tests foe }; action hit { reads foe }
        action pick_room { writes room }; action pick_spot { reads room; writes spot }
        action hide { reads spot }";
    format!("{nodes}; mapped {{ {primitives} }}").parse().unwrap()
}

#[track_caller]
fn check(primitives: &str, operator: impl Operator, parents: [&str; 2], expected: &[&str]) {
    check_children(library(primitives), operator, parents, expected);
}

#[test]
fn inserting_reaches_every_place() {
    let made = [
        "selector { new; a }",
        "selector { a; new }",
        "selector { sequence { new; a } }",
        "selector { sequence { a; new } }",
        "sequence { new; selector { a } }",
        "sequence { selector { a }; new }",
    ];
    check("sequence; new", BranchMutator::Insert, ["selector { a }", "a"], &made);
}

#[test]
fn a_decision_is_a_condition_and_then_an_action() {
    let made = ["sequence { sequence { p; new }; a }", "sequence { a; sequence { p; new } }"];
    check("sequence; p; new", BranchMutator::Decide, ["a", "a"], &made);
    check("sequence; guard p; new", BranchMutator::Decide, ["a", "a"], &[]);
}

#[test]
fn a_branch_is_moved_or_deleted_with_its_guard() {
    let parents = ["selector { a; guard p { b } }", "a"];
    check("new", BranchMutator::Reorder, parents, &[parents[0], "selector { guard p { b }; a }"]);
    check("new", BranchMutator::Delete, parents, &["selector { a }", "selector { guard p { b } }"]);
}

#[test]
fn hoisting_puts_a_branch_in_the_place_of_an_ancestor() {
    let made = ["a", "b", "invert { b }", "selector { a; b }"];
    check("new", BranchMutator::Hoist, ["selector { a; invert { b } }", "a"], &made);
}

#[test]
fn a_grown_branch_has_several_nodes_and_is_added_or_takes_a_place() {
    let grown = children(library("sequence; new; invert"), BranchMutator::Grow, "a", "a");
    let keeps_a = |tree: &&Tree| tree.walk().any(|visit| visit.node.name() == "a");
    assert!(grown.keys().all(|tree| tree.size() >= 3));
    assert!((1..grown.len()).contains(&grown.keys().filter(keeps_a).count()));
}

#[test]
fn crossover_keeps_a_node_with_its_guards() {
    let parents = ["selector { invert { a } }", "sequence { guard p { guard sees { b } } }"];
    check("new", Crossover::Guarded, parents, &["selector { guard p { guard sees { b } } }"]);
    let inserted = [
        "selector { invert { a }; guard p { guard sees { b } } }",
        "selector { guard p { guard sees { b } }; invert { a } }",
    ];
    check("new", Crossover::Inserting, parents, &inserted);
}

#[test]
fn a_reader_comes_with_every_writer_that_it_needs() {
    let library = library("sequence; hide; hit; pick_spot; pick_room");
    let made = children(library, KeyMutator::WithWriter, "a", "a");
    let chains =
        ["sequence { pick_room; pick_spot; hide }", "sequence { pick_room; pick_spot }"].map(tree);
    assert!(chains.iter().all(|chain| made.contains_key(chain)));
    let is_chain = |node| chains.iter().any(|chain| chain.root() == node);
    assert!(made.keys().all(|child| child.walk().any(|visit| is_chain(visit.node))));
}

#[test]
fn a_reader_comes_with_a_test_that_its_key_is_set() {
    let guards = "hit; hide; guard sees abort=both; guard sees not=#true; guard p";
    check(guards, KeyMutator::WithGuard, ["a", "a"], &["guard sees abort=both { hit }"]);
    let made = children(library("sequence; hit; sees"), KeyMutator::WithGuard, "a", "a");
    assert!(made.contains_key(&tree("sequence { sees; hit }")));
    check("a; sequence", KeyMutator::WithGuard, ["a", "a"], &[]);
}

#[test]
fn a_cut_is_also_offered_without_the_writers_that_it_leaves_idle() {
    let (library, whole) =
        (library("a"), tree("sequence { pick_room; pick_spot; guard p { hide }; a }"));
    let expected =
        ["a", "sequence { pick_room; pick_spot; a }", "sequence { pick_room; pick_spot; hide; a }"];
    assert_eq!(cuts(&library, &whole, 3), expected.map(tree));
    assert_eq!(expected.map(|cut| loose_ends(&library, &tree(cut))), [0, 2, 0]);
    assert_eq!(loose_ends(&library, &tree("sequence { hit; hide }")), 1);
}

#[test]
fn what_never_ran_is_cut_without_shifting_what_did() {
    let cut = |text, entries: &[u64]| cut_unentered(&library("a"), &tree(text), entries);
    assert_eq!(cut("selector { guard p { a }; b; c }", &[5, 5, 0, 5, 0]), tree("b"));
    assert_eq!(cut("parallel { a; invert { b } }", &[5, 5, 0, 0]), tree("parallel { a; fail }"));
}
