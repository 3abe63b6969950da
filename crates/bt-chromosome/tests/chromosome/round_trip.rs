//! Whatever is written reads back the same, in every format.

use bt_chromosome::{Comments, Document, Format, Library, Node, Source, Tree, Value};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{FORMATS, document, reread};

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-z_]{1,6}",
        "[a1 \"\\\\{};/*#=\n\r.-]{0,6}",
        vec(any::<char>(), 0..6).prop_map(String::from_iter),
        prop::sample::select(vec!["true", "null", "inf", "tree", "version", "main"])
            .prop_map(str::to_owned),
    ]
}

fn value() -> impl Strategy<Value = Value> {
    use prop::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO).prop_map(Value::from),
        text().prop_map(Value::from),
    ]
}

fn node() -> impl Strategy<Value = Node> {
    let comments = [vec(text(), 0..2), vec(text(), 0..2), vec(text(), 0..2)];
    let head = (text(), vec(value(), 0..3), vec((text(), value()), 0..3), comments).prop_map(
        |(name, arguments, properties, [above, beside, below])| {
            let mut node = arguments.into_iter().fold(Node::new(&name), Node::with_argument);
            properties.into_iter().for_each(|(name, value)| node.set_property(&name, value));
            let mut comments = Comments::default();
            (comments.above, comments.beside, comments.below) = (above, beside, below);
            node.with_comments(comments)
        },
    );
    let head = head.boxed();
    head.clone().prop_recursive(4, 20, 4, move |child| {
        (head.clone(), vec(child, 0..4)).prop_map(|(node, children)| node.with_children(children))
    })
}

/// Every value with its exact type and bits, which `==` does not tell apart.
fn exact_values(document: &Document) -> Vec<String> {
    let tree = Tree::new(document.trees()[0].root().unwrap().clone());
    let values =
        |node: &Node| format!("{:?}", (node.arguments(), Vec::from_iter(node.properties())));
    tree.walk().map(|visit| values(visit.node)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_document_survives_every_format(main in node(), other in node(), default in value()) {
        let mut document = document(&format!("tree main; tree \"another tree\" speed={default}"));
        prop_assert!(document.trees()[1].parameters().eq([("speed", &default)]));
        *document.trees_mut()[0].root_mut() = Some(main);
        *document.trees_mut()[1].root_mut() = Some(other);
        for format in [Format::Kdl, Format::Json] {
            let back = reread(&document, format);
            prop_assert_eq!(&back, &document);
            prop_assert_eq!(exact_values(&back), exact_values(&document));
        }
    }

    #[test]
    fn formatting_settles(root in node()) {
        let once = reread(&reread(&Tree::new(root).into(), Format::Kdl), Format::Kdl);
        prop_assert_eq!(reread(&once, Format::Kdl).to_string(), once.to_string());
        prop_assert_eq!(reread(&once, Format::Json).to_string(), once.to_string());
    }

    #[test]
    fn we_accept_only_what_the_kdl_crate_accepts(text in "(a|b=1| |\n|\\{|\\}|;|\"|#|/-|//|/\\*|\\*/|\\\\){0,12}") {
        if let Ok(nodes) = Node::parse_all(&Source::new("t", &text)) && !text.contains("/-") && !text.contains(';') {
            let theirs = kdl::KdlDocument::parse(&format!("{text}\n"));
            prop_assert_eq!(theirs.map(|document| document.nodes().len()).ok(), Some(nodes.len()));
        }
    }
}

#[test]
fn formatting_keeps_every_comment() {
    let messy = "// head\nversion 1\nselector { // open\n\n  // lead\n a /* mid */ x=1 /-y = 2 // end\n\n\n\
                 /-b { c }\nd \\ // wrapped\n 1; e {\n// only\n}\n// last\n} // close\n// foot";
    let tidy = "\
// head
version 1
// open
selector { // close
    // lead
    /* mid */
    // /-y = 2
    a x=1 // end

    /-b { c }
    d 1 // wrapped
    e {
        // only
    }
    // last
}
// foot
";
    assert_eq!(document(messy).to_string(), tidy);
}

#[test]
fn continued_lines_and_slashdashes_read_as_kdl_defines_them() {
    for (typed, meant) in [
        ("\\\n\nsequence { a; \\\n b\n \\ // note\n c \\\n} \\", "sequence { a; b; c }"),
        ("a \\ /* note */\n x \\\n = \\\n 1", "a x=1"),
        ("a 1 /- \\\n 2 3/-4", "a 1 3"),
        ("a /-x = \\\n (type) #null y=1", "a y=1"),
        ("a /- \\\n { b } \\\n { c } /-{ d }", "a { c }"),
        ("/- \\\n a x=1 x=2\nb", "b"),
        ("/-a /-\n its_argument\nb", "b"),
        ("/-a \\\n\nb", "b"),
    ] {
        assert_eq!(document(typed), document(meant), "{typed}");
        assert_eq!(reread(&document(typed), Format::Kdl), document(meant), "{typed}");
    }
}

#[test]
fn comments_on_continued_lines_are_kept() {
    let typed = "\\ // first\na /- /* why */ 1 2 /-{ b }";
    let tidy = "// first\n// /- /* why */ 1\na 2 // /-{ b }\n";
    assert_eq!(document(typed).to_string(), tidy);
}

#[test]
fn a_node_or_a_tree_has_one_name_however_its_accents_are_spelled() {
    for (declared, used) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "caf\u{e9}")] {
        let library: Library = format!("action {declared}").parse().unwrap();
        let tree: Tree = format!("subtree {used}; tree {declared} {{ {used} }}").parse().unwrap();
        assert_eq!(library.resolve(tree.root()).unwrap().name(), declared);
        assert!(tree.root().goes_by(declared));
        let keyed = format!("key {declared}; action a {{ reads {used} }}").parse::<Library>();
        assert!(keyed.unwrap_err().help().unwrap().contains("accents"));
    }
}

#[test]
fn comments_places_and_the_order_of_properties_do_not_count() {
    let trees = ["a x=1 y=2 { b }", "// note\n\na y=2.0 x=1 {\n b // too\n}"];
    let trees: std::collections::HashSet<Tree> = trees.iter().map(|t| t.parse().unwrap()).collect();
    assert_eq!(trees.len(), 1);
}

#[test]
fn nodes_of_one_name_keep_their_own_values() {
    for format in [Format::Kdl, Format::Json] {
        let tree = reread(&document("sequence { wait 0.5; wait 1 }"), format).link().unwrap();
        assert_eq!(tree.to_string(), "sequence {\n    wait 0.5\n    wait 1\n}");
    }
}

#[test]
fn the_deepest_tree_survives_every_format() {
    let depth = bt_chromosome::MAX_DEPTH;
    let text = format!("{}succeed{}", "invert {".repeat(depth - 1), "}".repeat(depth - 1));
    for &format in FORMATS {
        let tree = reread(&document(&text), format).link().unwrap();
        let compiled = bt_chromosome::compile(&tree, &Library::new(), |_| Ok(())).unwrap();
        assert_eq!(compiled.size(), depth);
    }
}

#[test]
fn a_library_survives_every_format() {
    let library: Library = r#"
        key enemy sensed=#true
        key "home base"
        condition near about="Is it close?" { key target enemy "home base"; float within min=0; reads target }
        action shoot { integer shots min=1 max=9 default=1 positional=#true; boolean aim default=#false; text shout default="" }
        service scan { choice mode wide narrow; writes enemy }
        mapped { selector; guard near target=enemy within=2 abort=both; service scan mode=wide interval=1 }
        generated { shoot { integer shots min=1 max=3; boolean aim } }
    "#
    .parse()
    .unwrap();
    assert_eq!(library.to_string().parse::<Library>().unwrap(), library);
    let json = Source::new("t", &serde_json::to_string(&library).unwrap());
    assert_eq!(Library::parse(&json, Format::Json).unwrap(), library);
}
