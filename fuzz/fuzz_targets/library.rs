//! Node libraries in KDL and JSON, and the nodes that evolution draws from them.
#![no_main]

use bt_chromosome::{Format, Library, Tree};
use btlab_fuzz::{accepted, source};
use gp_ops::{BranchMutator, Limits, Random, Variation};

fn check(bytes: &[u8], format: Format) -> Option<()> {
    let library = accepted(Library::parse(&source(bytes)?, format))?;
    let text = library.to_string();
    assert_eq!(text.parse::<Library>().expect(&text).to_string(), text);
    let variation = accepted(Variation::new(library.clone(), Limits::new(20, 6)))?;
    let (mut tree, mut random) = (Tree::default(), Random::new(1));
    for mutator in BranchMutator::all() {
        tree = variation.apply(&mutator, &tree, &tree, &mut random).unwrap_or(tree);
        library.validate(&tree).unwrap();
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    [Format::Kdl, Format::Json].into_iter().for_each(|format| _ = check(bytes, format));
});
