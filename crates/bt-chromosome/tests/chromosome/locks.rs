//! How locks are written, and what they hold.

use bt_chromosome::{Library, Lock};

use crate::{FORMATS, assert_says, document, reread, tree};

#[test]
fn a_lock_holds_the_part_the_nodes_above_it_and_its_rank() {
    let locked = tree("selector { a; guard p _lock=node { b }; invert _lock=branch { c } }");
    let holds = |other| locked.pass_locks_to(tree(other)).is_some();
    assert!(holds("selector { sequence { a; c }; guard p { a }; invert { c }; b }"));
    assert!(!holds("selector { a; guard q { b }; invert { c } }"));
    assert!(!holds("selector { a; guard p { b }; invert { a } }"));
    assert!(!holds("sequence { a; guard p { b }; invert { c } }"));
    assert!(!holds("selector { a; a; guard p { b }; invert { c } }"));
    assert!(!holds("selector { guard p { b }; invert { c }; a }"));
    assert!(!holds("selector { a; guard p { b } }"));
}

#[test]
fn a_lock_on_the_use_of_a_subtree_goes_to_its_root_in_every_format() {
    let text = "selector { subtree s _lock=branch; subtree s }\ntree s { sequence { a; b } }";
    for &format in FORMATS {
        let tree = reread(&document(text), format).link().unwrap();
        let locked = tree.walk().filter_map(|visit| Some((visit.index, visit.node.lock()?)));
        assert_eq!(Vec::from_iter(locked), [(1, Lock::Branch)], "{format:?}");
    }
}

#[test]
fn a_misspelt_lock_is_refused() {
    for lock in ["_lock=brnach", "_lock=#true", "_locked=#true", "_lokc=node", "lock=branch"] {
        let error = Library::new().validate(&tree(&format!("fail {lock}"))).unwrap_err();
        assert_says(error, &["write `_lock=branch`"]);
    }
}
