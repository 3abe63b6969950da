//! Addressing nodes, expanding subtrees, and working with a library's values and templates.

use bt_chromosome::{Access, Library, Node, Tree, Visit};

use crate::tree;

fn node(text: &str) -> Node {
    tree(text).into()
}

fn library() -> Library {
    "key enemy; key home
     condition near { key target enemy home; float within default=1; reads target }
     action go { key target enemy home; float radius default=1; reads target; writes home }
     mapped { guard near target=enemy; go target=home }
     generated { wait { float seconds min=1 max=2 }; go target=enemy { float radius min=0 max=3 } }"
        .parse()
        .unwrap()
}

#[test]
fn nodes_are_numbered_depth_first() {
    let mut edited = tree("a { b { c; d }; e }");
    let place =
        |visit: Visit<'_>| format!("{} {:?} {}", visit.node.name(), visit.parent, visit.depth);
    let places = Vec::from_iter(edited.walk().map(place));
    assert_eq!(places, ["a None 0", "b Some(0) 1", "c Some(1) 2", "d Some(1) 2", "e Some(0) 1"]);
    *edited.node_mut(4).unwrap() = Node::new("f");
    assert_eq!(edited.splice(3, [Node::new("g"), Node::new("h")]), Some(Node::new("d")));
    assert_eq!((edited.splice(0, []), edited.splice(9, [])), (None, None));
    assert_eq!(edited, tree("a { b { c; g; h }; f }"));
}

#[test]
fn each_use_of_a_subtree_gets_its_own_parameters() {
    let linked = tree(
        "sequence { subtree rest; subtree rest time=5 }
         tree rest time=1 { sequence { subtree nap for=$time; say $other } }
         tree nap for=0 { wait $for }",
    );
    let expected = "sequence { sequence { wait 1; say $other }; sequence { wait 5; say $other } }";
    assert_eq!(linked, tree(expected));
}

#[test]
fn the_main_tree_is_the_named_one_or_main_or_the_first() {
    assert_eq!(tree("main b; tree main { x }; tree b { y }"), tree("y"));
    assert_eq!(tree("tree b { y }; tree main { x }"), tree("x"));
    assert_eq!(tree("tree b { y }; tree c { x }"), tree("y"));
    assert_eq!(tree("// nothing yet"), Tree::default());
}

#[test]
fn values_are_set_in_the_form_that_the_node_uses() {
    for (before, after) in
        [("wait", "wait 2"), ("wait 1", "wait 2"), ("wait seconds=1", "wait seconds=2")]
    {
        let mut wait = node(before);
        library().set_value(&mut wait, "seconds", 2.into());
        assert_eq!(wait.to_string(), after);
    }
}

#[test]
fn a_template_matches_only_what_it_could_have_made() {
    let library = library();
    let matches = |text| library.generated().iter().any(|t| t.matches(&library, &node(text)));
    assert!(["wait 1.5", "wait seconds=2", "go target=enemy"].into_iter().all(matches));
    assert!(!["wait 3", "delay 1.5", "go target=home radius=2"].into_iter().any(matches));
}

#[test]
fn a_call_names_the_keys_that_its_node_uses() {
    let (library, go) = (library(), node("go target=enemy"));
    let keys = |access| library.resolve(&go).unwrap().keys(access).collect::<Vec<_>>();
    assert_eq!((keys(Access::Reads), keys(Access::Writes)), (vec!["enemy"], vec!["home"]));
}

#[test]
fn nodes_can_be_adopted_and_withdrawn() {
    let mut library = library();
    library.adopt(&tree("selector { go target=home; wait 9 }")).unwrap();
    assert!(library.withdraw("near") && library.withdraw("go") && !library.withdraw("go"));
    assert_eq!(library.mapped(), [node("selector"), node("wait 9")]);
    assert_eq!(library.generated().len(), 1);
}
