//! What the nearest cases vote for, and how corrections change that.

use std::iter::repeat_n;

use bt_imitate::{Attribute, CaseBase, Error, Learner, MAX_ATTRIBUTES, MAX_NEIGHBOURS, Mode};
use proptest::prelude::*;

use crate::{cases, grid};

fn vote(cases: &CaseBase, situation: &[f64]) -> usize {
    bt_imitate::Policy::new(cases).choose(situation).unwrap()
}

/// The rules of the vote, with no index. Whole values and square weights keep its distances exact.
fn vote_by_scan(cases: &CaseBase, situation: &[f64]) -> usize {
    let distance = |other: &[f64]| -> f64 {
        let pairs = situation.iter().zip(other).map(|(a, b)| a.clamp(0.0, 16.0) - b);
        pairs.zip(cases.attributes()).map(|(gap, attribute)| gap * gap * attribute.weight()).sum()
    };
    let mut all = Vec::from_iter(cases.iter().map(|(other, action)| (distance(other), action)));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let votes = cases.neighbours().min(all.len());
    let edge = all[votes - 1].0;
    all.retain(|case| case.0 <= edge);
    let inside = all.iter().filter(|case| case.0 < edge).count();
    let parts = |distance| if distance < edge { all.len() - inside } else { votes - inside };
    let standing = |action: usize| {
        let distances = all.iter().filter(|case| case.1 == action).map(|case| case.0);
        (distances.clone().map(parts).sum::<usize>(), -distances.fold(f64::INFINITY, f64::min))
    };
    (0..3).rev().max_by(|&a, &b| standing(a).partial_cmp(&standing(b)).unwrap()).unwrap()
}

/// With few different values there are many duplicates and ties.
fn rows() -> impl Strategy<Value = Vec<([f64; 3], usize)>> {
    (1..=16).prop_flat_map(|most: i32| {
        let situation = prop::array::uniform3((0..=most).prop_map(f64::from));
        prop::collection::vec((situation, 0..3_usize), 1..400)
    })
}

fn situation() -> impl Strategy<Value = [f64; 3]> {
    prop::array::uniform3((-2..19).prop_map(f64::from))
}

proptest! {
    #[test]
    fn index_answers_as_a_scan_does(
        rows in rows(),
        queries in prop::collection::vec(situation(), 20),
        neighbours in prop_oneof![1..30_usize, Just(MAX_NEIGHBOURS)],
        weight in prop::sample::select(&[0.0, 0.25, 1.0, 4.0]),
    ) {
        let mut cases = cases(rows);
        cases.set_neighbours(neighbours).unwrap();
        cases.set_weight("x1", weight).unwrap();
        let policy = bt_imitate::Policy::new(&cases);
        for query in queries {
            prop_assert_eq!(policy.choose(&query), Ok(vote_by_scan(&cases, &query)));
        }
    }

    #[test]
    fn order_of_recording_plays_no_part(
        (rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())),
        query in situation(),
    ) {
        prop_assert_eq!(vote(&cases(rows), &query), vote(&cases(shuffled), &query));
    }

    #[test]
    fn one_correction_holds_from_then_on(rows in rows(), query in situation(), order in 0..3_usize) {
        let mut learner = Learner::new(cases(rows), Mode::Execution);
        learner.set_order(Some(order));
        prop_assert_eq!(learner.choose(&query), Ok(order));
        learner.set_order(None);
        prop_assert_eq!(learner.choose(&query), Ok(order));
    }
}

#[test]
fn ten_nearest_outvote_the_very_nearest() {
    let rows =
        repeat_n(([1.0], 0), 4).chain(repeat_n(([3.0], 1), 6)).chain(repeat_n(([9.0], 0), 99));
    let mut cases = cases(rows);
    assert_eq!(vote(&cases, &[0.0]), 1);
    cases.set_neighbours(7).unwrap();
    assert_eq!(vote(&cases, &[0.0]), 0);
}

#[test]
fn tie_goes_to_the_nearest_case_and_then_to_the_first_action() {
    let cases = cases([([2.0], 2), ([6.0], 1)]);
    assert_eq!([3.0, 4.0, 5.0].map(|x| vote(&cases, &[x])), [2, 1, 1]);
}

#[test]
fn weights_and_ranges_change_the_answer_without_recording_again() {
    let mut learner = Learner::new(cases([([0.0, 6.0], 0), ([4.0, 0.0], 1)]), Mode::Execution);
    assert_eq!(learner.choose(&[0.0, 0.0]), Ok(1));
    learner.cases_mut().set_weight("x0", 3.0).unwrap();
    assert_eq!(learner.choose(&[0.0, 0.0]), Ok(0));
    learner.cases_mut().set_range("x0", [0.0, 100.0]).unwrap();
    assert_eq!(learner.choose(&[0.0, 0.0]), Ok(1));
}

#[test]
fn query_allocates_nothing_even_at_the_limits() {
    let attributes = (0..MAX_ATTRIBUTES).map(|n| Attribute::new(&format!("x{n}"), [0.0, 999.0]));
    let mut cases = CaseBase::new(attributes, (0..256).map(|n| format!("a{n}"))).unwrap();
    cases.set_neighbours(MAX_NEIGHBOURS).unwrap();
    (0..999).for_each(|n| cases.record(&[n as f64; MAX_ATTRIBUTES], n % 256).unwrap());
    let mut learner = Learner::new(cases, Mode::Execution);
    learner.choose(&[0.0; MAX_ATTRIBUTES]).unwrap();
    let mut answer = None;
    let used =
        allocation_counter::measure(|| answer = learner.choose(&[300.0; MAX_ATTRIBUTES]).ok());
    assert_eq!((used.count_total, answer), (0, Some(300 - 256)));
}

#[test]
fn correction_removes_the_cases_that_caused_the_choice_and_no_others() {
    let rows = repeat_n(([4.0, 4.0], 0), 500).chain(repeat_n(([12.0, 12.0], 0), 20));
    let mut learner = Learner::new(cases(rows), Mode::Execution);
    assert_eq!(learner.correct(&[4.5, 4.0], 1), Ok(500));
    learner.set_order(Some(1));
    let corrected = learner.cases().clone();
    let expected = repeat_n(([12.0, 12.0], 0), 20).chain(repeat_n(([4.5, 4.0], 1), 6));
    assert_eq!(corrected, cases(expected));

    learner.choose(&[4.5, 4.0]).unwrap();
    assert_eq!(*learner.cases(), corrected, "an order that agrees with the vote teaches nothing");
}

#[test]
fn correction_in_a_new_situation_spares_the_cases_far_off() {
    let mut learner = Learner::new(cases(repeat_n(([0.0], 0), 20)), Mode::Execution);
    learner.set_order(Some(2));
    learner.choose(&[15.0]).unwrap();
    learner.set_order(None);
    assert_eq!([0.0, 15.0].map(|x| learner.choose(&[x])), [Ok(0), Ok(2)]);
}

#[test]
fn unsound_situations_and_orders_are_refused_and_not_recorded() {
    let mut learner = Learner::new(grid(|_, _| 0).without_cases(), Mode::Training);
    assert_eq!(learner.choose(&[1.0, 1.0]), Err(Error::NoOrder));
    for mode in [Mode::Training, Mode::Execution] {
        learner.set_mode(mode);
        learner.set_order(Some(0));
        assert!(matches!(learner.choose(&[1.0]), Err(Error::WrongLength { expected: 2, .. })));
        assert_eq!(learner.choose(&[1.0, f64::NAN]), Err(Error::NotFinite(1)));
        learner.set_order(Some(3));
        assert_eq!(learner.choose(&[1.0, 1.0]), Err(Error::NoSuchAction(3)));
    }
    learner.set_order(None);
    assert_eq!(learner.choose(&[1.0, 1.0]), Err(Error::NoCases));
}
