//! From choices between bred trees to an evolved tree.

use bt_evolve::chromosome::Source;
use bt_evolve::fitness::Term;
use bt_evolve::{Better, Breeding, Choice, Choices, Experiment, World};

use crate::common::*;

fn bred(experiment: &Experiment, world: &impl World) -> Choices {
    let (mut choices, mut breeding) =
        (Choices::default(), Breeding::new(experiment, &[], 800).unwrap());
    assert!(finish(&mut breeding, world).len() <= 800);
    assert!(choices.add_trees(breeding.specimens()) >= 12);
    assert_eq!(choices.add_trees(breeding.specimens()), 0);
    choices
}

fn read(text: &str) -> Result<Choices, bt_evolve::chromosome::Diagnostic> {
    Choices::from_json(&Source::new("choices.json", text))
}

#[test]
fn a_scripted_designer_who_likes_rest_gets_a_tree_that_rests_within_the_limit() {
    let world = risky_mine(1, true);
    let fitness = weights(&[("gold", 5.0)]).with_term("rest", Term::at_most("rest", 6.0).unwrap());
    let mut experiment =
        Experiment::new(world.describe(), tree("sequence { dig _lock=branch }"), fitness);
    let mut choices = bred(&experiment, &world);
    assert!(choices.trees().iter().all(|one| one.tree().root().has_locks()));
    for _ in 0..12 {
        let pair @ [left, right] = choices.taste().next_pair().unwrap();
        let trials = choices.trials(&experiment, pair, 0).unwrap();
        assert!(trials[0].seed() == trials[1].seed() && trials[0].wants_replay());
        let [one, other] =
            trials.map(|trial| world.play(&trial).unwrap().records("miner").next().unwrap()[2]);
        let better = [Better::Right, Better::Neither, Better::Left]
            [(one.total_cmp(&other) as i8 + 1) as usize];
        choices.choose(Choice { left, right, better }).unwrap();
    }
    let stored = read(&choices.to_json()).unwrap();
    assert_eq!(stored.to_json(), choices.to_json());
    experiment.set_fitness(Choices::fitness(&stored.taste(), experiment.fitness()).unwrap());
    assert_eq!(
        Vec::from_iter(experiment.fitness().terms().map(|(name, _)| name).take(2)),
        ["rest", "rest_2"]
    );
    experiment.evolution_mut().trials = Some(600);
    assert_eq!(searched(experiment, &world).0.summary().unwrap().best().measure("rest"), Some(6.0));
}

#[test]
fn a_damaged_file_and_too_few_trials_get_their_cause() {
    let file = |choices: &str, tree: &str| {
        let tree = format!(r#"{{"tree": "{tree}", "measures": {{"gold": []}}, "oddness": []}}"#);
        format!(r#"{{"version": 1, "choices": [{choices}], "trees": [{tree}, {tree}]}}"#)
    };
    let choice = |right| format!(r#"{{"left": 0, "right": {right}, "better": "left"}}"#);
    assert!(read(&file(&choice(1), "dig")).unwrap().taste().next_pair().is_none());
    assert_mentions(read(&file(&choice(2), "dig")).unwrap_err(), &["choice 1 is not between two"]);
    assert_mentions(
        read(&file("", "dig {")).unwrap_err(),
        &["this is not a tree", "choices.json:1:"],
    );
    assert_mentions(read(r#"{"version": 2}"#).unwrap_err(), &["version 2"]);
    let experiment = load(&[]).0;
    assert_mentions(Breeding::new(&experiment, &[], 9).unwrap_err(), &["at least 16 trials"]);
    assert_mentions(
        Choices::fitness(&Choices::default().taste(), experiment.fitness()).unwrap_err(),
        &["nothing has been learned"],
    );
}
