//! The operators that work on whole branches, and cuts.

mod common;

use std::collections::HashSet;

use bt_chromosome::{Library, Tree};
use common::{children, tree};
use gp_ops::{BranchMutator, Crossover, KeyMutator, Operator, cut_unentered, cuts, loose_ends};

fn library(offer: &str) -> Library {
    let nodes = "key foe sensed=#true; key room; key spot
        action a; action b; action c; action new; condition p
        condition sees { tests foe }; action hit { reads foe }
        action pick_room { writes room }; action pick_spot { reads room; writes spot }
        action hide { reads spot }";
    format!("{nodes}; mapped {{ {offer} }}").parse().unwrap()
}

#[track_caller]
fn check(offer: &str, operator: impl Operator, parents: [&str; 2], expected: &[&str]) {
    let made = HashSet::<Tree>::from_iter(
        children(library(offer), operator, parents[0], parents[1]).into_keys(),
    );
    assert_eq!(made, expected.iter().map(|text| tree(text)).collect());
}

#[test]
fn inserting_reaches_every_place() {
    check(
        "sequence; new",
        BranchMutator::Insert,
        ["selector { a }", "a"],
        &[
            "selector { new; a }",
            "selector { a; new }",
            "selector { sequence { new; a } }",
            "selector { sequence { a; new } }",
            "sequence { new; selector { a } }",
            "sequence { selector { a }; new }",
        ],
    );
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
    check(
        "new",
        BranchMutator::Hoist,
        ["selector { a; invert { b } }", "a"],
        &["a", "b", "invert { b }", "selector { a; b }"],
    );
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
    let made = children(
        library("sequence; hide; hit; pick_spot; pick_room"),
        KeyMutator::WithWriter,
        "a",
        "a",
    );
    let chains =
        ["sequence { pick_room; pick_spot; hide }", "sequence { pick_room; pick_spot }"].map(tree);
    assert!(chains.iter().all(|chain| made.contains_key(chain)));
    assert!(
        made.keys()
            .all(|child| child.walk().any(|v| chains.iter().any(|chain| chain.root() == v.node)))
    );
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
