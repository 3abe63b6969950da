//! Every search ends, and pays for its confirmation from whichever budget it has.

use bt_evolve::{Ask, AskTell, Generation, Outcome, Preset, Search, World};

use super::{evolve, experiment, found_better, game, game_of};
use crate::common::{count, searched};

fn digging() -> impl World {
    game(|tree, _, random| count(tree, "dig").min(3) as f64 + random.gaussian())
}

#[test]
fn a_budget_of_agent_steps_ends_and_says_so_if_the_game_stops_reporting_them() {
    for reported in [0, 250] {
        let mut experiment = experiment(&digging(), "nap", Preset::Explore, 1);
        (experiment.evolution_mut().trials, experiment.evolution_mut().agent_steps) =
            (None, Some(1_000_000));
        let mut search = Search::new(experiment).unwrap();
        while let Ask::Trial(trial) = search.ask() {
            let (outcome, number) = (digging().play(&trial).unwrap(), u64::from(trial.id()));
            assert!(number < 2000, "it does not end");
            let steps = Outcome::new((number < reported).into());
            let outcome = steps.with_records("miner", outcome.records("miner"));
            search.tell(trial.id(), Ok(outcome)).unwrap();
        }
        let summary = search.summary().unwrap();
        assert!(summary.warnings().any(|warning| warning.contains("no agent-steps")));
    }
}

#[test]
fn a_budget_of_agent_steps_pays_for_the_confirmation() {
    let mut experiment = experiment(&digging(), "nap", Preset::Explore, 1);
    let evolution = experiment.evolution_mut();
    (evolution.trials, evolution.agent_steps) = (None, Some(4000));
    (evolution.population, evolution.patience) = (Some(10), 1000);
    let summary = evolve(experiment, &digging());
    assert!(found_better(&summary) && summary.agent_steps() <= 4000, "{}", summary.agent_steps());
}

#[test]
fn fine_tuning_ends_in_a_deterministic_world_once_new_neighbours_are_scarce() {
    let world = game_of(1, true, |tree, _, _| count(tree, "dig").min(3) as f64);
    let mut experiment = experiment(&world, "sequence { dig; nap }", Preset::FineTune, 1_000_000);
    experiment.evolution_mut().max_changes = Some(3);
    let (search, _) = searched(experiment, &world);
    assert_eq!(count(&search.top()[0], "dig"), 3);
    let has_played = |pair: &&[Generation]| pair[1].trials > pair[0].trials;
    let history = search.history();
    assert!(5 * history.windows(2).filter(has_played).count() + 100 >= history.len());
    assert!(history.len() < 2000, "{}", history.len());
}
