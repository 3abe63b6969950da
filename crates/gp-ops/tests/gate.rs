//! No operator and no chain of operators gets an unfit tree past the gate.

mod common;

use bt_chromosome::{Document, Format, Library, Node, Source, Tree, compile};
use common::tree;
use gp_ops::{
    BranchMutator, Context, Crossover, Deviation, KeyMutator, Limits, Operator, PointMutator,
    Random, Variation,
};
use proptest::prelude::*;

fn library() -> Library {
    "key k; key l
     condition near { key target k l; float within min=0 default=1; tests target }
     action shoot { integer shots min=1; boolean aim; reads k }
     action aim { writes k }
     decorator hold; service scan; chooser pick
     mapped {
        selector; sequence; parallel success=2; reactive_selector; switch pick
        invert; hold; guard near target=k abort=both; near target=l; succeed; aim
        service scan interval=1
     }
     generated {
        wait { float seconds min=0 max=10 }
        shoot { integer shots min=1 max=5; boolean aim }
        repeat { integer count min=1 max=4 }
        guard near { key target k l; float within min=0.001 max=900; boolean not; choice abort none self }
        service scan { float interval min=0.1 max=2 }
     }"
    .parse()
    .unwrap()
}

/// A user's operator that respects nothing.
struct Vandal;

impl Operator for Vandal {
    fn name(&self) -> String {
        "vandal".to_owned()
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        let (copy, index) = (tree.root().clone(), context.random().index(tree.size()).unwrap());
        let node = tree.node_mut(index).unwrap();
        match context.random().between(0, 2) {
            0 => node.children_mut().push(copy),
            1 => node.children_mut().clear(),
            _ => *node = Node::new("nonsense"),
        }
        true
    }
}

fn operators() -> Vec<Box<dyn Operator>> {
    let mut operators: Vec<Box<dyn Operator>> =
        vec![Box::new(Crossover::DepthUniform), Box::new(Crossover::Koza), Box::new(Vandal)];
    operators.extend([Crossover::Guarded, Crossover::Inserting].map(|c| Box::new(c) as _));
    operators.extend(BranchMutator::all().map(|m| Box::new(m) as _));
    operators.extend(KeyMutator::all().map(|m| Box::new(m) as _));
    for deviation in [Deviation::OfValue(0.1), Deviation::OfRange(2.0)] {
        operators.extend(PointMutator::all(deviation).map(|m| Box::new(m) as Box<dyn Operator>));
    }
    operators
}

fn assert_fit(tree: &Tree, library: &Library, limits: Limits) {
    assert!(tree.size() <= limits.nodes() && tree.depth() <= limits.depth(), "{tree}");
    assert_eq!(compile(tree, library, |_| Ok(())).unwrap().size(), tree.size());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_chain_leaves_a_tree_that_is_fit_and_can_be_stored(
        seed: u64,
        nodes in 4..30usize,
        depth in 3..8usize,
        chain in prop::collection::vec(0..operators().len(), 1..80),
    ) {
        let (library, limits, operators) = (library(), Limits::new(nodes, depth), operators());
        let variation = Variation::new(library.clone(), limits).unwrap();
        let mut random = Random::new(seed);
        let mut pair = [Tree::default(), tree("sequence { wait 0.5; invert { wait 1 } }")];
        for operator in chain {
            if let Some(child) = variation.apply(&*operators[operator], &pair[0], &pair[1], &mut random) {
                assert_fit(&child, &library, limits);
                pair[0] = child;
            }
            pair.swap(0, 1);
        }
        for format in [Format::Kdl, Format::Json] {
            let text = Document::from(pair[0].clone()).to_text(format).unwrap();
            let back = Document::parse(&Source::new("t", &text), format).unwrap().link().unwrap();
            prop_assert_eq!(&back, &pair[0]);
        }
    }
}

#[test]
fn a_hundred_thousand_variations_neither_outgrow_the_limits_nor_dead_end() {
    let (library, limits, operators) = (library(), Limits::new(20, 6), operators());
    let variation = Variation::new(library.clone(), limits).unwrap();
    let mut random = Random::new(1);
    let mut population = vec![Tree::default(); 20];
    let mut late_changes = vec![0; operators.len()];
    for round in 0..100_000 {
        let [parent, mate] = [(); 2].map(|()| random.index(population.len()).unwrap());
        let which = round % operators.len();
        let child = variation.apply(
            &*operators[which],
            &population[parent],
            &population[mate],
            &mut random,
        );
        if let Some(child) = child {
            assert_fit(&child, &library, limits);
            late_changes[which] += usize::from(round > 90_000 && child != population[parent]);
            population[parent] = child;
        }
    }
    assert!(late_changes.iter().all(|&changes| changes > 0), "{late_changes:?}");
}
