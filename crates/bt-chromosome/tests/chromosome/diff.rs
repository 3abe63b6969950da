//! The changes between two trees.

use bt_chromosome::{Change, Diff, Node, Tree};
use proptest::prelude::*;

use crate::random_trees::{library, trees};
use crate::tree;

#[track_caller]
fn check<const N: usize>(old: &str, new: &str, expected: [&str; N]) {
    let outline = Diff::new(&tree(old), &tree(new)).to_string();
    let marked = outline.lines().filter(|line| !line.starts_with(' '));
    let squeezed = marked.map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    assert_eq!(Vec::from_iter(squeezed), expected, "\n{outline}");
}

#[test]
fn comments_labels_and_spelling_are_no_change() {
    check("sequence { wait 1 }", "// Rest\nsequence _name=nap { wait 1.0 }", []);
}

#[test]
fn a_new_guard_does_not_move_what_it_guards() {
    check("selector { a; b }", "selector { guard p { a }; b }", ["+ guard p"]);
    check("selector { sequence { a; b }; c }", "sequence { a; b }", ["- selector", "- c"]);
}

#[test]
fn a_branch_that_changes_place_is_one_move() {
    let old = "selector { a; b; c; sequence { p; q } }";
    check(old, "selector { sequence { p; q }; a; b; c }", ["> sequence"]);
    check("selector { sequence { a; b }; c }", "selector { sequence { a }; b; c }", ["> b"]);
}

#[test]
fn other_values_are_an_edit_and_another_condition_is_not() {
    let old = "sequence { wait 1; wait 2 }";
    check(old, "sequence { wait 1; wait 3 }", ["~ wait 3 // was: wait 2"]);
    check("guard p { a }", "guard q { a }", ["- guard p", "+ guard q"]);
}

#[test]
fn the_largest_trees_can_be_compared() {
    let wide = |step: usize| {
        let waits = (0..9999).map(|i| Node::new("wait").with_argument((i * step % 9999) as i64));
        Tree::new(Node::new("sequence").with_children(waits))
    };
    let (old, new) = (wide(1), wide(9998));
    assert_eq!(Diff::new(&old, &new).changes().count(), 9997);
}

proptest! {
    #[test]
    fn only_equal_trees_have_no_changes_and_every_node_is_accounted_for(old in trees(), other in trees()) {
        for new in [library().simplify(&old), other] {
            let diff = Diff::new(&old, &new);
            let added = diff.changes().filter(|c| matches!(c, Change::Added { .. })).count();
            let removed = diff.changes().filter(|c| matches!(c, Change::Removed { .. })).count();
            prop_assert_eq!(diff.changes().next().is_none(), old == new);
            prop_assert_eq!(old.size() + added, new.size() + removed);
            prop_assert_eq!(diff.to_string().lines().count(), new.size() + removed);
        }
    }
}
