//! The trials on fresh seeds that end a search.

use bt_chromosome::Tree;

use super::front;
use super::state::State;
use super::summary::{Cell, Champion, FrontPoint, Hall};
use crate::eval::{Batch, Evaluation, Plan, REPEATS, Score};
use crate::experiment::Experiment;
use crate::strategy::Setup;

/// The most champions of one role that play against the champions of the others.
const CHAMPIONS: usize = 6;

/// There are many matches between champions, so each gets this many times fewer trials than a cell
/// of a map does.
const MATCHES_FOR_A_CELL: usize = 3;

/// In a world that claims to be deterministic, the winner plays up to this many more trials. If
/// chance only rarely matters in the game, two trials alone would often agree.
const WINNERS_REPEATS: usize = 10;

#[derive(Debug)]
pub(super) struct Scoring {
    pub batch: Batch,
    /// The part of the batch with the winner, the start trees, the references and the smaller trees.
    trees: usize,
    /// The part of the batch with the trees of the front, on the same seeds.
    front: usize,
    /// The part of the batch with the elites of the map, and the cell of each.
    elites: usize,
    places: Vec<Vec<usize>>,
    /// One tournament for each role, if several roles evolve.
    tournaments: Vec<Tournament>,
}

#[derive(Debug)]
struct Tournament {
    champions: Vec<(usize, Tree)>,
    /// For each set of opponents: the latest era, and the part of the batch.
    matches: Vec<(usize, usize)>,
}

impl Scoring {
    pub(super) fn new(
        state: &State,
        winner: Tree,
        cells: Vec<(Vec<usize>, Tree)>,
        front: Vec<Tree>,
        first_id: u64,
    ) -> Self {
        let (setup, experiment) = (state.main(), &state.main().experiment);
        let references = experiment.references().map(|(_, tree)| tree);
        let smaller =
            state.findings(0).smaller.into_iter().filter(|tree| tree.size() < winner.size());
        let trees =
            [&winner].into_iter().chain(experiment.starts()).chain(references).chain(smaller);
        let mut batch = Batch::new(first_id);
        let plan = Plan::new(experiment, experiment.final_seeds());
        // If the repeats differ, the search starts its closing again.
        let scored = Vec::from_iter(trees.cloned());
        let has_no_score = |tree: &Tree| !scored.contains(tree);
        let front = Vec::from_iter(front.into_iter().filter(has_no_score));
        let [trees, front] = [scored, front]
            .map(|trees| batch.add(setup.evaluation(trees, plan.clone()).repeating(REPEATS)));

        let (places, elites) = cells.into_iter().unzip();
        let plan = Plan::training(experiment, experiment.report_seeds());
        let elites = batch.add(setup.evaluation(elites, plan));

        let times = WINNERS_REPEATS / setup.cases();
        if times >= REPEATS {
            let plan = Plan::training(experiment, 0);
            batch.add(setup.evaluation(vec![winner], plan).repeating(times));
        }

        let roles = 0..if experiment.coevolves() { state.setups.len() } else { 0 };
        let champions_by_role =
            Vec::from_iter(roles.clone().map(|role| sample_champions(state.champions(role))));
        let tournaments = roles
            .map(|role| Tournament::new(state, &champions_by_role, role, &mut batch))
            .collect();
        Self { batch, trees, front, elites, places, tournaments }
    }

    /// Whether it is over, and has found that the world is not deterministic as it claims.
    pub(super) fn has_refuted_claim(&self) -> bool {
        self.batch.is_over() && self.batch.parts().any(Evaluation::has_refuted_claim)
    }

    pub(super) fn scores(&self) -> &[Score] {
        self.batch[self.trees].scores()
    }

    /// The Pareto front on fresh seeds, in the order of the first objective's measure. The winner and the start trees may
    /// be on it too.
    pub(super) fn front(&self, setup: &Setup) -> Vec<FrontPoint> {
        let objectives = setup.criteria.objectives();
        if objectives.is_empty() {
            return Vec::new();
        }
        let scores =
            [&self.scores()[..=setup.starts.len()], self.batch[self.front].scores()].concat();
        let point = |score: &Score| {
            let costs = front::costs(setup, score).into_iter().zip(objectives);
            let values =
                Vec::from_iter(costs.map(|(costs, objective)| costs.scaled(objective.sign)));
            FrontPoint {
                number: 0,
                values: values.iter().filter_map(|values| Some(values.mean()? + 0.0)).collect(),
                stderrs: values
                    .iter()
                    .map(|values| values.standard_error().filter(|_| !score.is_exact()))
                    .collect(),
                scored: score.into(),
            }
        };
        let mut front =
            Vec::from_iter(front::among(setup, &scores, &scores[1]).into_iter().map(point));
        front.sort_by(|a, b| a.values[0].total_cmp(&b.values[0]));
        (1..).zip(front).map(|(number, point)| FrontPoint { number, ..point }).collect()
    }

    pub(super) fn cells(&self, setup: &Setup) -> Vec<Cell> {
        let cell = |(place, score): (&Vec<usize>, &Score)| {
            let values = setup.grid.values(score.tree().size(), |at| score.measures[at].1.mean());
            let fresh_place = setup.grid.cell(&values);
            Cell { place: place.clone(), fresh_place, values, scored: score.into() }
        };
        self.places.iter().zip(self.batch[self.elites].scores()).map(cell).collect()
    }

    pub(super) fn halls(&self, experiment: &Experiment) -> Vec<Hall> {
        let hall = |(Tournament { champions, matches }, role): (&Tournament, &str)| {
            let champion = |(index, (era, tree)): (usize, &(usize, Tree))| {
                let scores =
                    matches.iter().map(|&(_, part)| self.batch[part].scores()[index].clone());
                Champion { era: *era, tree: tree.clone(), scores: scores.collect() }
            };
            Hall {
                role: role.to_owned(),
                opponents: matches.iter().map(|(era, _)| *era).collect(),
                champions: champions.iter().enumerate().map(champion).collect(),
            }
        };
        self.tournaments.iter().zip(experiment.evolving_roles()).map(hall).collect()
    }
}

impl Tournament {
    /// A role's champions meet the first champions of all others, then their second, and so on.
    fn new(
        state: &State,
        champions_by_role: &[Vec<(usize, Tree)>],
        role: usize,
        batch: &mut Batch,
    ) -> Self {
        let (setup, champions) = (&state.setups[role], champions_by_role[role].clone());
        let others = champions_by_role.iter().enumerate().filter(|(other, _)| *other != role);
        let rounds = others.map(|(_, champions)| champions.len()).max().unwrap_or(0);
        let play = |round: usize| {
            let seeds = setup.experiment.report_seeds().div_ceil(MATCHES_FOR_A_CELL);
            let (mut plan, mut latest) = (Plan::training(&setup.experiment, seeds), 0);
            plan.opponents = plan.opponents.with_champions(|name| {
                let champions = &champions_by_role[state.role_index(name)?];
                let (era, champion) = champions.get(round).or(champions.last())?;
                latest = latest.max(*era);
                Some(champion.clone())
            });
            let trees = champions.iter().map(|(_, tree)| tree.clone()).collect();
            (latest, batch.add(setup.evaluation(trees, plan)))
        };
        let matches = (0..rounds).map(play).collect();
        Self { champions, matches }
    }
}

/// Picks the first champion, the last one and a few evenly between them, each with its era.
fn sample_champions(all: Vec<Tree>) -> Vec<(usize, Tree)> {
    let count = all.len().min(CHAMPIONS);
    let eras = (0..count).map(|rank| rank * (all.len() - 1) / (count - 1).max(1));
    eras.map(|era| (era, all[era].clone())).collect()
}
