//! Several populations in one world.

use std::collections::BTreeSet;

use bt_evolve::chromosome::Tree;
use bt_evolve::{Description, Experiment, Outcome, Preset, Role, Search, Trial, World};

use crate::common::{count, finish_with_stops, result, searched, tree, weights, world};

/// An arms race: a role wins by having one more of its own node than the other role has. Without
/// trees, the builder has one wall.
pub(crate) fn castle() -> impl World {
    let role = |name, agents, node: &str| {
        let library = format!("action {node}; mapped {{ sequence; {node} }}").parse().unwrap();
        Role::new(name, agents, library, ["wins"].into_iter().collect())
    };
    let game = Description::new(role("raider", 6, "ladder")).with_role(role("builder", 3, "wall"));
    world(game.deterministic(), |trial| {
        let ladders = strength(trial, "raider", "ladder");
        let walls = strength(trial, "builder", "wall");
        let wins = |strengths: &[usize], other: usize| {
            Vec::from_iter(strengths.iter().map(|&n| [(n as f64 - other as f64).min(1.0)]))
        };
        let outcome = Outcome::new(9).with_records("raider", wins(&ladders, walls[0]));
        Ok(outcome.with_records("builder", wins(&walls, ladders[0])))
    })
}

fn strength(trial: &Trial, role: &str, node: &str) -> Vec<usize> {
    trial.cast(role).map_or(vec![1], |cast| cast.agents().map(|tree| count(tree, node)).collect())
}

pub(crate) fn siege(preset: Preset) -> Experiment {
    let fitness = weights(&[("wins", 100.0), ("size", -1.0)]);
    let mut experiment =
        Experiment::new(castle().describe(), tree("sequence { ladder }"), fitness.clone());
    experiment.evolve_role("builder", tree("sequence { wall }"), fitness);
    let evolution = experiment.evolution_mut();
    *evolution = bt_evolve::Evolution::new(preset);
    evolution.generations = None;
    (evolution.trials, evolution.era_trials, evolution.patience) = (Some(1800), 300, 5);
    experiment
}

fn finished(experiment: Experiment) -> (Search, Vec<Trial>) {
    let (search, mut trials) = searched(experiment, &castle());
    trials.truncate(search.summary().unwrap().trials() as usize);
    (search, trials)
}

#[test]
fn each_side_outgrows_the_other_and_its_last_champion_beats_the_early_ones() {
    let (search, _) = finished(siege(Preset::Explore));
    for (role, node) in [("raider", "ladder"), ("builder", "wall")] {
        let counts = Vec::from_iter(search.champions(role).iter().map(|tree| count(tree, node)));
        assert!(counts.len() == 4 && counts.is_sorted() && counts[3] >= 4, "{role}: {counts:?}");
    }
    for hall in search.summary().unwrap().halls() {
        let rows = Vec::from_iter(hall.champions().iter().map(|champion| champion.scores()));
        assert!(rows[0].iter().all(|score| score.mean() < 0.0));
        assert!(rows[3][..2].iter().all(|score| score.mean() > 0.0), "{}", hall.role());
    }
}

#[test]
fn opponents_come_from_the_whole_hall_of_fame_and_from_nowhere_else() {
    let (search, trials) = finished(siege(Preset::Explore));
    let era = Vec::from_iter(search.history().chunk_by(|a, b| a.role == b.role))[4];
    let met = &trials[era[0].trials as usize..era[era.len() - 1].trials as usize];
    let texts = |trees: Vec<Tree>| BTreeSet::from_iter(trees.iter().map(Tree::to_string));
    let met = met.iter().flat_map(|trial| trial.cast("builder").unwrap().trees().to_vec());
    assert_eq!(texts(met.collect()), texts(search.champions("builder")[..3].to_vec()));
}

#[test]
fn a_resume_after_every_generation_changes_nothing() {
    for preset in [Preset::Explore, Preset::Paper] {
        let (whole, stopped) =
            (finished(siege(preset)).0, finish_with_stops(&siege(preset), &castle()));
        assert_eq!(result(&stopped), result(&whole));
        assert_eq!(stopped.champions("builder"), whole.champions("builder"));
    }
}

#[test]
fn a_fixed_role_runs_its_tree_in_every_trial() {
    let mut experiment = siege(Preset::Explore);
    experiment.fix_role("builder", tree("sequence { wall; wall }"));
    let (search, trials) = finished(experiment.clone());
    assert!(trials.iter().all(|trial| strength(trial, "builder", "wall") == [2; 3]));
    assert_eq!(count(&search.top()[0], "ladder"), 3);
    assert!(search.summary().unwrap().halls().is_empty());

    experiment.fix_role("bilder", Tree::default());
    assert!(Search::new(experiment).unwrap_err().to_string().contains("`builder`?"));
}
