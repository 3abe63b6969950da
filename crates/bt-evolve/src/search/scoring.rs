//! The trials on fresh seeds that end a search.

use bt_chromosome::Tree;

use super::setup::Setup;
use super::state::State;
use super::summary::{Cell, Champion, Hall};
use crate::batch::Batch;
use crate::evaluation::Plan;
use crate::{Evaluation, Score};

/// The most champions of one role that meet the others'.
const CHAMPIONS: usize = 6;

/// There are many such matches, so each gets this many times fewer trials than a cell.
const MATCHES_FOR_A_CELL: usize = 3;

/// In a world that claims to be deterministic, the winner plays up to so many more trials. If chance has
/// only a rare part in the game, two would often agree.
const WINNERS_REPEATS: usize = 10;

#[derive(Debug)]
pub(super) struct Scoring {
    /// First the winner, the start trees, the references and the smaller trees. Then the cells, and
    /// then the winner again if the world claims to be deterministic.
    pub batch: Batch,
    places: Vec<Vec<usize>>,
    /// For each side.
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
        setups: &[Setup],
        state: &State,
        (winner, cells): (Tree, Vec<(Vec<usize>, Tree)>),
        first_id: u64,
    ) -> Self {
        let (setup, strategy) = (&setups[0], &state.sides[0].strategy);
        let Setup { experiment, scorer, .. } = setup;
        let references = experiment.references().map(|(_, tree)| tree);
        let size = winner.size();
        let smaller = strategy.smaller(setup).into_iter().filter(|tree| tree.size() < size);
        let others = experiment.starts().iter().chain(references).chain(smaller);
        let trees = [winner.clone()].into_iter().chain(others.cloned()).collect();
        let mut batch = Batch::new(first_id);
        let plan = Plan::new(experiment, experiment.final_seeds());
        // If the check fails, the search starts its closing again.
        batch.add(Evaluation::of(experiment, scorer, trees, plan).checked(0));

        let (places, trees) = cells.into_iter().unzip();
        batch.add(Evaluation::of(
            experiment,
            scorer,
            trees,
            Plan::open(experiment, experiment.report_seeds()),
        ));

        let plan = Plan::open(experiment, 0);
        let times = WINNERS_REPEATS / plan.cases.len();
        batch.add(Evaluation::of(experiment, scorer, vec![winner], plan).repeated(times, 0));

        let sides = 0..if setups.len() > 1 { setups.len() } else { 0 };
        let halls = Vec::from_iter(sides.clone().map(|side| spread(state.champions(setups, side))));
        let tournaments =
            sides.map(|side| Tournament::new(setups, &halls, side, &mut batch)).collect();
        Self { batch, places, tournaments }
    }

    /// Whether it is over, and has found that the world is not deterministic as it claims.
    pub(super) fn has_refuted_claim(&self) -> bool {
        self.batch.is_over() && [0, 2].iter().any(|&part| self.batch[part].has_refuted_claim())
    }

    pub(super) fn scores(&self) -> &[Score] {
        self.batch[0].scores()
    }

    pub(super) fn cells(&self, setup: &Setup) -> Vec<Cell> {
        let cell = |(place, score): (&Vec<usize>, &Score)| {
            let values = setup.grid.values(score.tree().size(), |at| score.measures[at].1.mean());
            Cell {
                place: place.clone(),
                fresh_place: setup.grid.cell(&values),
                values,
                written: score.into(),
            }
        };
        self.places.iter().zip(self.batch[1].scores()).map(cell).collect()
    }

    pub(super) fn halls(&self, setups: &[Setup]) -> Vec<Hall> {
        let hall = |(Tournament { champions, matches }, setup): (&Tournament, &Setup)| {
            let champion = |(index, (era, tree)): (usize, &(usize, Tree))| Champion {
                era: *era,
                tree: tree.clone(),
                scores: matches
                    .iter()
                    .map(|&(_, part)| self.batch[part].scores()[index].clone())
                    .collect(),
            };
            Hall {
                role: setup.role().to_owned(),
                opponents: matches.iter().map(|(era, _)| *era).collect(),
                champions: champions.iter().enumerate().map(champion).collect(),
            }
        };
        self.tournaments.iter().zip(setups).map(hall).collect()
    }
}

impl Tournament {
    /// A side's champions meet the first champions of all others, then their second, and so on.
    fn new(setups: &[Setup], halls: &[Vec<(usize, Tree)>], side: usize, batch: &mut Batch) -> Self {
        let (Setup { experiment, scorer, .. }, champions) = (&setups[side], halls[side].clone());
        let others = halls.iter().enumerate().filter(|(other, _)| *other != side);
        let rounds = others.map(|(_, hall)| hall.len()).max().unwrap_or(0);
        let play = |round: usize| {
            let seeds = experiment.report_seeds().div_ceil(MATCHES_FOR_A_CELL);
            let (mut plan, mut latest) = (Plan::open(experiment, seeds), 0);
            for (role, tree) in &mut plan.opposition.0 {
                let hall = setups.iter().zip(halls).find(|(own, _)| own.role() == role.name());
                if let Some((era, champion)) = hall.and_then(|(_, h)| h.get(round).or(h.last())) {
                    (*tree, latest) = (champion.clone(), latest.max(*era));
                }
            }
            let trees = champions.iter().map(|(_, tree)| tree.clone()).collect();
            (latest, batch.add(Evaluation::of(experiment, scorer, trees, plan)))
        };
        let matches = (0..rounds).map(play).collect();
        Self { champions, matches }
    }
}

/// The first, the last, and a few evenly between, each with its era.
fn spread(all: Vec<Tree>) -> Vec<(usize, Tree)> {
    let count = all.len().min(CHAMPIONS);
    let eras = (0..count).map(|rank| rank * (all.len() - 1) / (count - 1).max(1));
    eras.map(|era| (era, all[era].clone())).collect()
}
