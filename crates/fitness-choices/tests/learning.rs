//! A scripted designer answers, and the learned function is compared with the script's.

use fitness_choices::{Behavior, Better, Choice, Taste};
use fitness_events::{Fitness, Measures, Term};

const NAMES: [&str; 6] = ["speed", "damage", "noise", "jumps", "idle", "constant"];

/// Thirty behaviors whose measures run from 0 to 30 in different orders.
fn behaviors() -> Vec<Behavior> {
    let record = |n: u32| [1, 12, 7, 18, 27, 0].map(|step| f64::from(n * step % 31));
    (1..31).map(|n| Behavior::new(&Measures::from_iter(NAMES), [&record(n)[..]])).collect()
}

/// Asks some questions. Every `slip`-th answer is wrong.
fn taught(hidden: &Fitness, questions: usize, slip: usize) -> Taste {
    let (behaviors, mut choices) = (behaviors(), Vec::new());
    for number in 1..=questions {
        let [left, right] = Taste::learn(&behaviors, &choices).next_pair().unwrap();
        let is_left = (behaviors[left].score(hidden) > behaviors[right].score(hidden))
            != (number % slip == 0);
        choices.push(Choice {
            left,
            right,
            better: if is_left { Better::Left } else { Better::Right },
        });
    }
    Taste::learn(&behaviors, &choices)
}

fn words(taste: &Taste) -> Vec<String> {
    taste.preferences().iter().map(ToString::to_string).collect()
}

#[test]
fn two_weights_are_found_although_some_answers_are_wrong() {
    let hidden = Fitness::new()
        .with_term("a", Term::new("damage", 2.0))
        .with_term("b", Term::new("noise", -1.0));
    let taste = taught(&hidden, 24, 8);
    assert_eq!(words(&taste)[..2], ["More `damage` is better.", "Less `noise` is better."]);
    assert!(taste.preferences()[0].certainty > 0.7, "{:?}", taste.preferences());
    assert!(taste.certainty() > taught(&hidden, 3, 8).certainty() + 0.1);
}

#[test]
fn a_liking_for_the_middle_becomes_a_band() {
    let hidden = Fitness::new().with_term("a", Term::within("speed", [12.0, 18.0]).unwrap());
    let taste = taught(&hidden, 24, usize::MAX);
    let term = &taste.preferences()[0].term;
    let [low, high] = term.band().unwrap();
    assert!(term.measure() == "speed" && (low..=high).contains(&15.0), "{:?}", words(&taste));
}

#[test]
fn nothing_is_claimed_without_a_preference() {
    let tie = Choice { left: 0, right: 1, better: Better::Neither };
    let stray = Choice { left: 0, right: 99, better: Better::Left };
    let taste = Taste::learn(&behaviors(), &[tie, stray]);
    assert_eq!((taste.fitness().terms().len(), taste.certainty()), (0, 0.5));
}

#[test]
fn no_pair_is_asked_twice_and_none_that_does_not_differ() {
    let all = behaviors();
    let choice = Choice { left: 1, right: 0, better: Better::Left };
    assert_eq!(Taste::learn(&all[..2], &[choice]).next_pair(), None);
    assert_eq!(Taste::learn(&[all[0].clone(), all[0].clone()], &[]).next_pair(), None);
    assert_eq!(Taste::learn(&[], &[choice]).next_pair(), None);
}

#[test]
fn a_behavior_keeps_the_mean_of_a_rare_event_and_the_spread_that_a_band_sees() {
    let records =
        Vec::from_iter((0..100).map(|n| [f64::from(n == 7), f64::from(n % 2 * 10), f64::NAN]));
    let behavior = Behavior::new(
        &Measures::from_iter(["rare", "split", "broken"]),
        records.iter().map(|record| &record[..]),
    );
    let band = Fitness::new().with_term("a", Term::within("split", [4.0, 6.0]).unwrap());
    assert_eq!([behavior.mean("rare"), behavior.mean("broken")], [Some(0.01), None]);
    assert_eq!(behavior.score(&band), -2000.0);
}
