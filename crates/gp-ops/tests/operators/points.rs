//! The children that each point mutator and crossover can make from a small tree.

use bt_chromosome::{Library, Tree};
use gp_ops::Part::{Action, Composite, Decorator, Service};
use gp_ops::{Crossover, Deviation, Limits, PointMutator, Random, Variation};

use crate::{DRAWS, check_children, children, tree};

fn library() -> Library {
    "key k; key l
     action a; action b; action new; service scan; service listen
     action shoot { integer shots default=1; boolean aim default=#false; key at k l default=k }
     mapped { new; sequence; force_success; service listen interval=1 }"
        .parse()
        .unwrap()
}

fn generating(templates: &str) -> Library {
    format!("{}generated {{ {templates} }}", library()).parse().unwrap()
}

#[track_caller]
fn check(mutator: PointMutator, parent: &str, expected: &[&str]) {
    check_children(library(), mutator, [parent, "a"], expected);
}

#[test]
fn replacing_keeps_the_children() {
    let parent = "selector { invert { a }; b }";
    let new_actions = ["selector { invert { new }; b }", "selector { invert { a }; new }"];
    check(PointMutator::replace(Action), parent, &new_actions);
    check(PointMutator::replace(Decorator), parent, &["selector { force_success { a }; b }"]);
    check(PointMutator::replace(Composite), parent, &["sequence { invert { a }; b }"]);
    let served = "service scan interval=2 { a }";
    check(PointMutator::replace(Service), served, &["service listen interval=1 { a }"]);
}

#[test]
fn a_removed_node_takes_its_decorators_along_and_leaves_its_children() {
    let made = ["selector { b }", "selector { invert { a } }"];
    check(PointMutator::remove(Action), "selector { invert { a }; b }", &made);
    let nested = "selector { invert { sequence { a; a } }; b }";
    check(PointMutator::remove(Composite), nested, &["selector { a; a; b }"]);
    check(PointMutator::remove(Composite), "invert { selector { a } }", &[]);
    check(PointMutator::remove(Action), "invert { a }", &[]);
}

#[test]
fn a_removed_decorator_or_service_leaves_its_child() {
    let parent = "invert { service scan interval=2 { a } }";
    check(PointMutator::remove(Decorator), parent, &["service scan interval=2 { a }"]);
    check(PointMutator::remove(Service), parent, &["invert { a }"]);
}

#[test]
fn additions_append() {
    let parent = "selector { invert { a } }";
    check(PointMutator::append(Action), parent, &["selector { invert { a }; new }"]);
    check(PointMutator::append(Composite), parent, &["selector { invert { a }; sequence }"]);
    let decorate = |part| PointMutator::add(Decorator, part);
    check(decorate(Action), parent, &["selector { invert { force_success { a } } }"]);
    check(decorate(Composite), parent, &["force_success { selector { invert { a } } }"]);
    check(PointMutator::add(Service, Action), "a", &["service listen interval=1 { a }"]);
}

#[test]
fn a_lone_leaf_can_grow() {
    check(PointMutator::append(Action), "a", &["sequence { a; new }"]);
}

#[test]
fn a_coin_picks_mapped_or_generated() {
    let library = generating("wait { float seconds min=1 max=2 }; shoot { boolean aim }");
    let shares = children(library, PointMutator::replace(Action), "a", "a");
    assert!((shares[&tree("new")] - 0.5).abs() < 0.03);
}

#[test]
fn perturbing_changes_one_value_of_one_generated_node() {
    check_children(
        generating("shoot { integer shots min=1 max=3; boolean aim; key at k l }"),
        PointMutator::perturb(Action, Deviation::default()),
        ["sequence { shoot shots=3 aim=#true at=k; shoot shots=9 }", "a"],
        &[
            "sequence { shoot shots=3 aim=#true at=k; shoot shots=9 }",
            "sequence { shoot shots=2 aim=#true at=k; shoot shots=9 }",
            "sequence { shoot shots=3 aim=#false at=k; shoot shots=9 }",
            "sequence { shoot shots=3 aim=#true at=l; shoot shots=9 }",
        ],
    );
}

#[test]
fn a_number_moves_by_a_share_of_its_value_or_of_its_range() {
    for (deviation, expected) in [(Deviation::OfValue(0.1), 4.0), (Deviation::OfRange(0.1), 10.0)] {
        let library = generating("wait { float seconds min=0 max=100 }");
        let shares = children(library, PointMutator::perturb(Action, deviation), "wait 40", "a");
        let step = |child: &Tree| child.root().arguments()[0].as_float().unwrap() - 40.0;
        let variance: f64 = shares.iter().map(|(child, share)| share * step(child).powi(2)).sum();
        assert!((variance.sqrt() / expected - 1.0).abs() < 0.05, "{deviation:?}: {variance}");
    }
}

#[test]
fn two_nodes_of_one_name_are_perturbed_apart() {
    let library = generating("wait { float seconds min=0.1 max=10 }");
    let mutator = PointMutator::perturb(Action, Deviation::default());
    let shares = children(library, mutator, "sequence { wait 0.5; wait 1 }", "a");
    assert!(shares.len() > 20);
    for child in shares.keys() {
        let waits = child.root().children();
        assert!(waits[0] == *tree("wait 0.5").root() || waits[1] == *tree("wait 1").root());
    }
}

#[test]
fn depth_uniform_crossover_gives_each_level_the_same_chance() {
    let mate = "invert { selector { invert { sequence { b; b; b; b; b; b } } } }";
    let shares = children(library(), Crossover::DepthUniform, "selector { a }", mate);
    assert_eq!(shares.len(), 3, "neither root is picked");
    assert!((shares[&tree("selector { b }")] - 0.5).abs() < 0.03);
}

#[test]
fn koza_crossover_picks_a_leaf_one_time_in_ten() {
    let shares =
        children(library(), Crossover::Koza, "selector { a }", "selector { b; b; sequence { b } }");
    assert_eq!(shares.len(), 2);
    assert!((shares[&tree("selector { b }")] - 0.1).abs() < 0.02);
}

#[test]
fn each_operator_acts_by_its_own_probability() {
    let variation = Variation::new(library(), Limits::new(50, 10))
        .unwrap()
        .with(PointMutator::append(Action), 0.2)
        .with(PointMutator::replace(Composite), 0.5);
    let (parent, both, mut random) = (tree("selector"), tree("sequence { new }"), Random::new(1));
    let count =
        (0..DRAWS).filter(|_| variation.vary(&parent, &parent, &mut random) == both).count();
    assert!((count as f64 / DRAWS as f64 - 0.1).abs() < 0.02);
}

#[test]
fn a_library_without_leaves_fails_at_set_up() {
    let error = Variation::new("mapped { selector; invert }".parse().unwrap(), Limits::new(9, 9));
    assert!(error.unwrap_err().message().contains("no action"));
}
