//! Simplifying by trials.

use bt_evolve::fitness::{Curve, Term};
use bt_evolve::{Pruning, Reason};

use crate::common::{finish, load, tree};

fn pruned(tree: &str, least_nodes: f64) -> Pruning {
    let (mut experiment, mine) = load(&["evolution.final_trials=30"]);
    let short = Curve::new([[0.0, least_nodes], [least_nodes, 0.0]]).unwrap();
    let too_small = Term::new("size", -5.0).with_curve(short);
    experiment.set_fitness(experiment.fitness().clone().with_term("too_small", too_small));
    let mut pruning = Pruning::new(experiment, tree.parse().unwrap()).unwrap();
    finish(&mut pruning, &mine);
    pruning
}

#[test]
fn what_makes_no_difference_goes_and_what_does_stays() {
    let pruning = pruned("sequence { nap; sequence { dig; invert { sing } }; dig }", 1.0);
    let [before, after] = pruning.scores().unwrap();
    assert_eq!(after.tree(), &tree("sequence { dig; dig }"));
    assert!((after.mean() - before.mean() - 4.0).abs() < 1e-9);
    let reasons = Vec::from_iter(pruning.steps().map(|(reason, _)| reason));
    assert_eq!(reasons, [Reason::Exact, Reason::NoDifference, Reason::NoDifference]);
}

#[test]
fn idle_nodes_that_the_fitness_pays_for_stay_and_are_marked() {
    let padded = "sequence { dig; nap; dig }";
    let pruning = pruned(padded, 4.0);
    let [_, after] = pruning.scores().unwrap();
    assert_eq!((after.tree(), pruning.padding()), (&tree(padded), vec![2]));
}

#[test]
fn a_tree_is_never_cut_below_the_size_that_pays_best() {
    let pruning = pruned("sequence { nap; nap; nap; nap; dig }", 3.0);
    let [_, after] = pruning.scores().unwrap();
    assert_eq!(after.tree(), &tree("selector { dig; selector }"));
    assert_eq!(pruning.padding(), [0, 2]);
}

#[test]
fn a_tree_that_is_too_small_is_not_made_larger() {
    assert_eq!(pruned("dig", 4.0).scores().unwrap()[1].tree(), &tree("dig"));
}
