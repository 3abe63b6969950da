//! Tests that no operator, and no chain of operators, gets an invalid tree past the gate.

use std::collections::HashMap;

use bt_chromosome::{Document, Format, Library, Lock, Node, Source, Tree};
use gp_ops::{BranchMutator, Crossover, Limits, PointMutator, Random, Variation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::{assert_fit, library, locked_parts, operators};
use crate::{children, tree};

/// Grows a tree with random operators, and locks some of its nodes.
fn locked_tree(variation: &Variation, locks: &[(usize, bool)], random: &mut Random) -> Tree {
    let operators = &operators()[3..];
    let mut grown = tree("selector { sequence { aim; sequence { wait 0 } }; invert { succeed } }");
    for _ in 0..20 {
        let operator = &**random.pick(operators).unwrap();
        grown = variation.apply(operator, &grown, &grown, random).unwrap_or(grown);
    }
    for &(index, is_branch) in locks {
        let node = grown.node_mut(index % grown.size()).unwrap();
        node.set_lock(Some(if is_branch { Lock::Branch } else { Lock::Node }));
    }
    grown
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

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

    #[test]
    fn locked_parts_survive_every_operator_the_simplifier_and_every_cut(
        seed: u64,
        locks in prop::collection::vec((0..40usize, any::<bool>()), 1..4),
    ) {
        let (library, mut random) = (library(), Random::new(seed));
        let variation = Variation::new(library.clone(), Limits::new(40, 10)).unwrap();
        let [mut tree, mate] = [(); 2].map(|()| locked_tree(&variation, &locks, &mut random));
        let parts = locked_parts(tree.root(), "");
        prop_assert!(!parts.is_empty());
        for operator in operators() {
            tree = variation.apply(&*operator, &tree, &mate, &mut random).unwrap_or(tree);
            let entries = Vec::from_iter((0..tree.size()).map(|_| random.bits() % 2));
            let mut results = gp_ops::cuts(&library, &tree, random.index(tree.size()).unwrap());
            results.extend([library.simplify(&tree), gp_ops::cut_unentered(&library, &tree, &entries)]);
            for result in results.iter().chain([&tree]) {
                prop_assert_eq!(&locked_parts(result.root(), ""), &parts, "{}", operator.name());
            }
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
        let (operator, mate) = (&*operators[which], &population[mate]);
        if let Some(child) = variation.apply(operator, &population[parent], mate, &mut random) {
            assert_fit(&child, &library, limits);
            late_changes[which] += usize::from(round > 90_000 && child != population[parent]);
            population[parent] = child;
        }
    }
    assert!(late_changes.iter().all(|&changes| changes > 0), "{late_changes:?}");
}

#[test]
fn every_operator_still_gets_at_what_is_not_locked() {
    let free = "sequence { service scan interval=1 { wait 1 }; repeat 2 { aim } }";
    let parent = tree(&format!("selector {{ hold _lock=branch {{ aim }}; {free} }}"));
    let (variation, mut random) =
        (Variation::new(library(), Limits::new(40, 10)).unwrap(), Random::new(1));
    for operator in operators() {
        let mut children =
            (0..20).filter_map(|_| variation.apply(&*operator, &parent, &parent, &mut random));
        assert!(children.any(|child| child != parent), "{}", operator.name());
    }
}

#[test]
fn a_copy_of_a_locked_branch_is_free() {
    let parent = "selector { hold _lock=branch { aim } }";
    let children = children(library(), Crossover::Inserting, parent, parent);
    assert!(children.contains_key(&tree("selector { hold { aim }; hold { aim } }")));
    assert!(children.keys().all(|child| child.to_string().matches("_lock").count() == 1));
}

#[test]
fn weights_scale_the_chances_of_nodes_and_of_operators() {
    let library: Library =
        "action a; action b; action c; mapped { a; b }; generated { wait { float seconds min=1 max=2 } }"
            .parse()
            .unwrap();
    let plain = Variation::new(library, Limits::new(9, 9)).unwrap();
    let weights = HashMap::from([("a", 0.0), ("b", 6.0), ("wait", 1.0)]);
    let weight = |node: &Node| weights[node.name()];
    let variation = (plain.clone().with_node_weights(weight).unwrap())
        .with(PointMutator::replace(gp_ops::Part::Action), 1.0)
        .with(BranchMutator::Delete, 1.0)
        .with_operator_weights(|name| f64::from(name != "delete"));
    let (parent, mut random) = (tree("sequence { c }"), Random::new(1));
    let child = |_| variation.vary_once(&parent, &parent, &mut random).unwrap();
    let children = Vec::from_iter((0..2000).map(child));
    let count = |name| children.iter().filter(|c| c.node(1).unwrap().name() == name).count();
    assert!(count("a") == 0 && count("b").abs_diff(1500) < 70, "{}", count("b"));

    let refusal = |weight| plain.clone().with_node_weights(|_| weight).unwrap_err().to_string();
    assert!(refusal(0.0).contains("no action") && refusal(f64::NAN).contains("`a` must weigh"));
}
