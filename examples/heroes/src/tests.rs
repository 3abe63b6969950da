//! Tests of how the five numbers of a personality change a hero's behavior.

use bt_lab::evolve::chromosome::{Document, Tree};
use bt_lab::evolve::{Driver, Evaluation, Experiment, Score, Search};

use crate::Kingdom;

/// Scores recruits of two personalities, on the same 100 seeds.
fn play(personalities: [&str; 2]) -> [Score; 2] {
    let recruit = |numbers| {
        let text = include_str!("../data/heroes.kdl")
            .replace("subtree hero\n", &format!("subtree hero {numbers}\n"));
        text.parse::<Document>().unwrap().link().unwrap()
    };
    let (experiment, world) = Experiment::load::<Kingdom>(None, &[]).unwrap();
    let mut evaluation = Evaluation::new(&experiment, personalities.map(recruit).into()).unwrap();
    Driver::new(0).unwrap().run(&world, &mut evaluation).unwrap();
    [0, 1].map(|index| evaluation.scores()[index].clone())
}

fn measured(scores: &[Score; 2], measure: &str) -> [f64; 2] {
    scores.each_ref().map(|score| score.measure(measure).unwrap())
}

#[test]
fn timid_hero_flees_more_than_a_bold_one_and_dies_less() {
    let scores = play(["courage=0.2", "courage=0.9"]);
    let ([timid, bold], deaths) = (measured(&scores, "flights"), measured(&scores, "deaths"));
    assert!(timid > 3.0 * bold && deaths[0] < deaths[1], "{timid} {bold} {deaths:?}");
}

#[test]
fn scared_hero_drinks_a_potion_if_it_is_wounded_and_else_flees() {
    let scores = play(["courage=0.2", "courage=0.8"]);
    let ([timid, bold], flights) = (measured(&scores, "potions"), measured(&scores, "flights"));
    assert!(timid < 0.05 && bold > 0.3 && flights[1] > 0.0, "{timid} {bold} {flights:?}");
}

#[test]
fn each_appetite_adds_to_the_time_in_its_behavior() {
    for (appetite, behavior) in [
        ("aggression", "attack"),
        ("greed", "treasure"),
        ("vanity", "shopping"),
        ("curiosity", "wandering"),
    ] {
        let scores = play([&format!("{appetite}=0.05"), &format!("{appetite}=1")]);
        let [little, much] = measured(&scores, behavior);
        assert!(much > 2.0 * little, "{appetite}: {little} {much}");
    }
}

#[test]
fn evolution_reaches_toward_the_goal_by_changing_only_numbers() {
    let (experiment, world) =
        Experiment::load::<Kingdom>(None, &["evolution.trials=600".to_owned()]).unwrap();
    let mut search = Search::new(experiment).unwrap();
    Driver::new(0).unwrap().run(&world, &mut search).unwrap();
    let summary = search.summary().unwrap();
    let (best, start) = (summary.best(), summary.start());
    assert!(best.mean() > start.mean() + 4.0 * best.stderr().unwrap(), "{best:?}");
    let shape = |tree: &Tree| tree.to_string().replace(|sign| "0123456789.".contains(sign), "");
    assert_eq!(shape(best.tree()), shape(start.tree()));
}
