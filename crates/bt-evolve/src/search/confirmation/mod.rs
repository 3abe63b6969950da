//! The confirmation: the trials that pick the winner of a search.
//!
//! A search's best trees are partly its luckiest, and may have done well only in trials that they
//! shared with other trees. So they and the start trees play the same new seeds, with every agent
//! running the same tree. A start tree wins unless it is beaten there.

mod contest;
mod demand;
mod entrant;
mod standings;

use std::sync::Arc;

use bt_chromosome::Tree;

use super::state::State;
use crate::eval::{Batch, Cost, Plan};
use crate::experiment::Opponents;
use crate::stats::Seeds;
use crate::strategy::Setup;
use contest::Contest;
pub(super) use contest::Verdict;
pub(super) use demand::Demand;

/// The warning for a confirmation that had [too few seeds](Verdict::is_starved).
pub(super) const STARVED: &str = "the budget left too few trials to compare the best trees with the \
    start tree, which therefore stays; raise `evolution.trials`";

/// The trials that one tree plays for one seed. Where several roles evolve it meets two sets of opponents.
fn trials_per_seed(setups: &[Arc<Setup>]) -> u64 {
    (setups[0].cases() * setups.len().min(2)) as u64
}

/// Estimates the distance from the lowest score that a role's search has seen to the highest.
fn score_range(state: &State, role: usize) -> f64 {
    let rows = || state.progress.history.iter().filter(|row| row.role == role);
    let lowest = rows().map(|row| row.mean - 3.0 * row.deviation).fold(f64::INFINITY, f64::min);
    rows().map(|row| row.best - lowest).fold(0.0, f64::max)
}

/// The rounds of the confirmation of one role.
#[derive(Debug)]
pub(super) struct Rounds {
    contest: Contest,
    /// The other roles' start trees, and where those evolve, their last champions.
    opponent_sets: Vec<Opponents>,
    /// The seeds that are still to be shared out among the trees, and the rounds to do that in.
    seeds_left: usize,
    rounds_left: usize,
    /// The entrants of this round. Each has a part of the batch for each set of opponents.
    playing: Vec<usize>,
    pub batch: Batch,
    /// The cost of the earlier rounds.
    spent: Cost,
}

impl Rounds {
    /// Sets up a confirmation, which has no trials until it has been [advanced](Self::advance).
    pub(super) fn new(
        state: &State,
        role: usize,
        candidates: Vec<Tree>,
        trials: u64,
        first_id: u64,
    ) -> Self {
        let (setups, setup) = (&state.setups, &state.setups[role]);
        let mut opponent_sets = vec![setup.experiment.opponents()];
        if setups.len() > 1 {
            opponent_sets.push(state.last_champions(role));
        }
        let seeds = usize::try_from(trials / trials_per_seed(setups)).unwrap_or(usize::MAX);
        let cells = state.findings(role).cells.into_iter();
        let cells = cells.map(|(place, tree)| (place.to_vec(), setup.finish(tree))).collect();
        let fewest = 1 + usize::from(state.progress.roles[role].inherited.is_some());
        let contest =
            Contest::new(setup, (candidates, fewest), cells, (seeds, score_range(state, role)));
        Self {
            rounds_left: contest.rounds(),
            contest,
            opponent_sets,
            seeds_left: seeds,
            playing: Vec::new(),
            batch: Batch::new(first_id),
            spent: Cost::default(),
        }
    }

    /// What has been played so far.
    pub(super) fn cost(&self) -> Cost {
        self.spent + self.batch.cost()
    }

    /// Once a round's trials are in, begins the next round, or gives the verdict.
    pub(super) fn advance(&mut self, setup: &Setup) -> Option<Verdict> {
        while self.batch.is_over() {
            self.end_round(setup);
            if self.rounds_left == 0 {
                return Some(self.contest.verdict(setup));
            }
            self.begin_round(setup);
        }
        None
    }

    fn end_round(&mut self, setup: &Setup) {
        let sets = self.opponent_sets.len();
        for (place, &entrant) in self.playing.iter().enumerate() {
            let scores = (0..sets).map(|set| self.batch[place * sets + set].scores()[0].clone());
            self.contest.entrants[entrant].scores = scores.collect();
        }
        if !std::mem::take(&mut self.playing).is_empty() {
            self.contest.narrow(setup);
        }
        (self.spent, self.batch) = (self.cost(), Batch::new(self.batch.next_id()));
    }

    /// Brings all entrants that play on to the same number of seeds, using this round's share of
    /// the remaining seeds.
    fn begin_round(&mut self, setup: &Setup) {
        let (playing, entrants) = (self.contest.playing(setup), &self.contest.entrants);
        let seeds_to_reach = |goal: usize| -> usize {
            playing.iter().map(|&index| goal.saturating_sub(entrants[index].seeds())).sum()
        };
        let (share, most) = if setup.is_deterministic() {
            (self.seeds_left, 1)
        } else {
            (self.seeds_left / self.rounds_left, usize::MAX)
        };
        let affordable =
            (1..=most).take_while(|&goal| !playing.is_empty() && seeds_to_reach(goal) <= share);
        let goal = affordable.last().unwrap_or(0);
        self.seeds_left -= seeds_to_reach(goal);
        self.rounds_left -= 1;
        self.playing =
            playing.into_iter().filter(|&index| entrants[index].seeds() < goal).collect();
        for entrant in self.playing.iter().map(|&index| &entrants[index]) {
            for (set, opponents) in self.opponent_sets.iter().enumerate() {
                let plan = Plan {
                    seeds: entrant.seeds()..goal,
                    set: Seeds::Confirming,
                    opponents: opponents.clone(),
                    ..Plan::training(&setup.experiment, 0)
                };
                let trials = setup.evaluation(vec![entrant.tree.clone()], plan);
                self.batch.add(match entrant.scores.get(set) {
                    Some(earlier) => trials.continuing(earlier.clone()),
                    None => trials,
                });
            }
        }
    }
}
