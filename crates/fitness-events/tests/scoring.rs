//! Events, curves and scores with known answers.

use fitness_events::{Curve, Error, Fitness, Ledger, Measures, Roster, TREE_SIZE, Term};

#[test]
fn a_name_is_registered_once() {
    let mut measures = Measures::new();
    let keys = ["a", "b", "a"].map(|name| measures.register(name));
    assert_eq!(keys.map(|key| key.index()), [0, 1, 0]);
}

#[test]
fn events_touch_one_measure_of_one_agent_and_allocate_nothing() {
    let mut measures = Measures::new();
    let (hits, health) = (measures.register("hits"), measures.register("health"));
    let mut ledger = Ledger::new(&measures, 2);
    let allocations = allocation_counter::measure(|| {
        for value in [2.0, 3.0] {
            ledger.add(1, hits, value);
            ledger.set(1, health, value);
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(Vec::from_iter(ledger.records()), [[0.0, 0.0], [5.0, 3.0]]);
    ledger.clear();
    assert_eq!(ledger.get(1, hits), 0.0);
}

#[test]
fn a_respawned_agent_keeps_its_record() {
    let mut measures = Measures::new();
    let hits = measures.register("hits");
    let (mut ledger, mut roster) = (Ledger::new(&measures, 2), Roster::new(2));
    let allocations = allocation_counter::measure(|| {
        roster.spawn(100);
        for body in 0..3 {
            ledger.add(roster.spawn(body).unwrap(), hits, 1.0);
            assert_eq!(roster.spawn(200), None, "both agents have a body");
            roster.despawn(&body);
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!((ledger.get(0, hits), ledger.get(1, hits)), (0.0, 3.0));
}

#[test]
fn a_curve_is_straight_between_its_points_and_level_outside() {
    let curve = Curve::new([[0.0, 6.0], [6.0, 0.0], [8.0, 1.0]]).unwrap();
    let outputs = [-5.0, 0.0, 4.0, 6.0, 7.0, 8.0, 99.0].map(|input| curve.at(input));
    assert_eq!(outputs, [6.0, 6.0, 2.0, 0.0, 0.5, 1.0, 1.0]);
    assert!(curve.at(f64::NAN).is_nan());
}

#[test]
fn a_curve_needs_rising_finite_points() {
    for points in
        [vec![[0.0, 0.0]], vec![[1.0, 0.0], [1.0, 2.0]], vec![[0.0, 0.0], [1.0, f64::NAN]]]
    {
        assert_eq!(Curve::new(points), Err(Error::BadCurve));
    }
}

fn fitness() -> Fitness {
    Fitness::new()
        .with_term("hits", Term::new("hits", 10.0))
        .with_term("bloat", Term::new(TREE_SIZE, -2.0))
}

#[test]
fn a_score_is_the_sum_of_its_terms() {
    let scorer = fitness().scorer(&["unused", "hits"].into_iter().collect()).unwrap();
    let points: Vec<_> = scorer.terms().zip(scorer.points(&[7.0, 3.0], 4)).collect();
    assert_eq!(points, [("hits", 30.0), ("bloat", -8.0)]);
    assert_eq!(scorer.score(&[7.0, 3.0], 4), 22.0);
}

#[test]
fn the_combiner_can_be_replaced() {
    let worst = |points: &[f64]| points.iter().copied().fold(f64::INFINITY, f64::min);
    let scorer = fitness().with_combiner(worst).scorer(&["hits"].into_iter().collect()).unwrap();
    assert_eq!(scorer.score(&[3.0], 4), -8.0);
}

#[test]
fn a_term_must_have_a_known_measure_and_a_finite_weight() {
    let unknown = Error::UnknownMeasure { term: "hits".into(), measure: "hits".into() };
    assert_eq!(fitness().scorer(&Measures::new()).unwrap_err(), unknown);
    let endless = Fitness::new().with_term("bloat", Term::new(TREE_SIZE, f64::INFINITY));
    assert_eq!(endless.scorer(&Measures::new()).unwrap_err(), Error::BadWeight("bloat".into()));
}

#[test]
fn a_band_costs_nothing_inside_and_its_penalty_for_each_width_outside() {
    let goal = Term::within("escaped", [0.5, 0.75]).unwrap();
    assert_eq!(
        [0.0, 0.5, 0.6, 0.75, 1.0].map(|x| goal.points(x)),
        [-2000.0, 0.0, 0.0, 0.0, -1000.0]
    );
    assert_eq!(goal.clone().with_penalty(8.0).points(0.375), -4.0);
    assert!(goal.points(f64::NAN).is_nan());
    for band in [[1.0, 1.0], [2.0, 1.0], [0.0, f64::INFINITY], [f64::NAN, 1.0]] {
        assert_eq!(Term::within("escaped", band), Err(Error::BadBand));
    }
}

#[test]
fn a_measure_of_the_trial_is_in_every_record() {
    let mut measures = Measures::new();
    let (damage, shared) = (measures.register("damage"), measures.register_for_trial("scares"));
    let mut ledger = Ledger::new(&measures, 2);
    ledger.add(1, damage, 5.0);
    ledger.set_for_trial(shared, 2.0);
    ledger.add_for_trial(shared, 1.0);
    assert_eq!(Vec::from_iter(ledger.records()), [[0.0, 3.0], [5.0, 3.0]]);
    assert!(measures.is_of_trial(shared) && !measures.is_of_trial(damage));
}
