//! The mutators that work on whole rules, observed values, and the merge of two children.

use bt_chromosome::Tree;
use gp_ops::{Limits, Random, RuleMutator, Variation, merge, without_new_unread_writers};

use crate::branches::library;
use crate::{children, tree};

/// Checks that a mutator makes the `expected` children of a parent more often than any other.
#[track_caller]
fn check_likeliest(primitives: &str, mutator: RuleMutator, parent: &str, expected: &[&str]) {
    let mut made = Vec::from_iter(children(library(primitives), mutator, parent, parent));
    made.sort_by(|a, b| b.1.total_cmp(&a.1));
    let likeliest = Vec::from_iter(made.into_iter().take(expected.len()).map(|(child, _)| child));
    assert!(expected.iter().all(|text| likeliest.contains(&tree(text))), "{likeliest:#?}");
}

#[test]
fn a_rule_is_a_guard_or_a_sequence_and_mostly_comes_first() {
    let (insert, parent) = (RuleMutator::InsertRule, "selector { a }");
    check_likeliest("guard p; new", insert, parent, &["selector { guard p { new }; a }"]);
    check_likeliest("sequence; p; new", insert, parent, &["selector { sequence { p; new }; a }"]);
    check_likeliest("selector; guard p; new", insert, "a", &["selector { guard p { new }; a }"]);
}

#[test]
fn an_exception_can_go_ahead_of_any_node() {
    let made = [
        "selector { guard p { new }; invert { a } }",
        "invert { selector { guard p { new }; a } }",
    ];
    check_likeliest("selector; guard p; new", RuleMutator::InsertException, "invert { a }", &made);
}

#[test]
fn the_condition_for_an_action_mostly_tests_the_key_that_it_reads() {
    let made = children(library("guard p; guard sees; new"), RuleMutator::AddCondition, "hit", "a");
    assert!(made[&tree("guard sees { hit }")] > 2.0 * made[&tree("guard p { hit }")]);
}

#[test]
fn a_leaf_is_replaced_by_one_of_its_kind_and_a_copied_branch_differs_in_one() {
    let parent = "selector { guard p { a } }";
    let made = ["selector { guard sees { a } }", "selector { guard p { new } }"];
    check_likeliest("guard sees; new", RuleMutator::ReplaceLeaf, parent, &made);
    let made = children(library("guard sees; new"), RuleMutator::CopyBranch, parent, parent);
    assert!(made.contains_key(&tree("selector { guard p { new }; guard p { a } }")));
    assert!(made.len() == 4 && made.keys().all(|child| child.size() == 5));
}

#[test]
fn an_action_is_extended_in_either_direction() {
    let made = ["sequence { a; new }", "sequence { new; a }", "sequence { a; new; new }"];
    check_likeliest("sequence; new", RuleMutator::ExtendAction, "a", &made);
}

#[test]
fn most_new_thresholds_are_values_that_were_observed() {
    let nodes = "action a; condition near { float within min=0 max=900 }
        mapped { a }; generated { guard near { float within min=0 max=900 } }";
    let variation = Variation::new(nodes.parse().unwrap(), Limits::new(9, 9)).unwrap();
    let variation = variation.with_observed_values("near", "within", vec![1.25.into()]);
    let (parent, random) = (tree("a"), &mut Random::new(1));
    let is_observed = |_: &i32| {
        let child = variation.apply(&RuleMutator::AddCondition, &parent, &parent, random);
        child == Some(tree("guard near within=1.25 { a }"))
    };
    assert!((101..200).contains(&(0..200).filter(is_observed).count()));
}

#[test]
fn writers_go_with_their_last_reader() {
    let (library, parent) = (library("a"), tree("sequence { pick_room; pick_spot; hide }"));
    let tidied = |child| without_new_unread_writers(&library, &parent, &tree(child));
    assert_eq!(tidied("sequence { pick_room; pick_spot; a }"), Some(tree("sequence { a }")));
    assert_eq!(tidied("sequence { pick_room; pick_spot; hide; a }"), None);
}

#[test]
fn changes_to_different_parts_merge_and_those_to_the_same_part_do_not() {
    let parent = tree("selector { guard p { a }; b }");
    let merged = |one, other| -> Option<Tree> { merge(&parent, &tree(one), &tree(other)) };
    let (changed, deleted) = ("selector { guard p { c }; b }", "selector { guard p { a } }");
    assert_eq!(merged(changed, deleted), Some(tree("selector { guard p { c } }")));
    assert_eq!(
        merged(changed, "selector { guard sees { a }; b }"),
        Some(tree("selector { guard sees { c }; b }"))
    );
    assert_eq!(
        merged(changed, "invert { selector { guard p { a }; b } }"),
        Some(tree("invert { selector { guard p { c }; b } }"))
    );
    assert_eq!(merged(changed, "selector { guard p { new }; b }"), None);
    assert_eq!(merged(changed, "selector { b }"), None);
}
