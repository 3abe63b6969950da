//! The trials that pick the winner of a search.
//!
//! A search's best trees are partly its luckiest, and may only have done well among others. So they and the
//! start trees play the same new seeds, with every agent running the tree. A start tree wins unless it is
//! beaten there.

mod contest;
mod demand;
mod entrant;

use bt_chromosome::Tree;

use super::budget::Cost;
use super::setup::Setup;
use super::state::State;
use crate::Evaluation;
use crate::batch::Batch;
use crate::evaluation::Plan;
use crate::experiment::Opposition;
use crate::seeds::Seeds;
use contest::Contest;
pub(super) use contest::Verdict;
pub(super) use demand::Demand;

/// The warning for a [starved](Verdict::is_starved) confirmation.
pub(super) const STARVED: &str = "the budget left too few trials to compare the best trees with the \
    start tree, which therefore stays; raise `evolution.trials`";

/// The trials that one tree plays for one seed. Where several roles evolve it meets two sets of opponents.
fn trials_per_seed(setups: &[Setup]) -> u64 {
    (setups[0].experiment.description().open_cases().count() * setups.len().min(2)) as u64
}

/// Roughly from the lowest score that a side's search has seen to the highest.
fn stakes(state: &State, side: usize) -> f64 {
    let rows = || state.history.iter().filter(|row| row.role == side);
    let lowest = rows().map(|row| row.mean - 3.0 * row.deviation).fold(f64::INFINITY, f64::min);
    rows().map(|row| row.best - lowest).fold(0.0, f64::max)
}

/// The rounds of the confirmation of one role.
#[derive(Debug)]
pub(super) struct Rounds {
    contest: Contest,
    /// The other roles' start trees, and where those evolve, their last champions.
    oppositions: Vec<Opposition>,
    /// The seeds that are still to be shared out among the trees, and the rounds to do that in.
    seeds_left: usize,
    rounds_left: usize,
    /// The entrants of this round. Each has a part of the batch for each set of opponents.
    playing: Vec<usize>,
    pub batch: Batch,
    /// That of the earlier rounds.
    spent: Cost,
}

impl Rounds {
    /// It has no trials until it has been [advanced](Self::advance).
    pub(super) fn new(
        (setups, state, side): (&[Setup], &State, usize),
        candidates: Vec<Tree>,
        trials: u64,
        first_id: u64,
    ) -> Self {
        let setup = &setups[side];
        let mut oppositions = vec![setup.experiment.opposition()];
        if setups.len() > 1 {
            oppositions.push(state.last_champions(setups, side));
        }
        let seeds = usize::try_from(trials / trials_per_seed(setups)).unwrap_or(usize::MAX);
        let contest = Contest::new(
            setup,
            candidates,
            state.cells(setups, side),
            (seeds, stakes(state, side)),
        );
        Self {
            rounds_left: contest.rounds(),
            contest,
            oppositions,
            seeds_left: seeds,
            playing: Vec::new(),
            batch: Batch::new(first_id),
            spent: Cost::default(),
        }
    }

    /// What has been played so far.
    pub(super) fn cost(&self) -> Cost {
        let trials = self.batch.progress().0 as u64;
        self.spent + Cost { trials, agent_steps: self.batch.agent_steps() }
    }

    /// Once a round's trials are in, begins the next round, or gives the verdict.
    pub(super) fn advance(&mut self, setup: &Setup) -> Option<Verdict> {
        while self.batch.is_over() {
            self.end_round();
            if self.rounds_left == 0 {
                return Some(self.contest.verdict(setup));
            }
            self.begin_round(setup);
        }
        None
    }

    fn end_round(&mut self) {
        let sets = self.oppositions.len();
        for (place, &entrant) in self.playing.iter().enumerate() {
            let scores = (0..sets).map(|set| self.batch[place * sets + set].scores()[0].clone());
            self.contest.entrants[entrant].scores = scores.collect();
        }
        if !std::mem::take(&mut self.playing).is_empty() {
            self.contest.narrow();
        }
        (self.spent, self.batch) = (self.cost(), Batch::new(self.batch.next_id()));
    }

    /// Brings all that play on to the same number of seeds, with this round's share of those that are left.
    fn begin_round(&mut self, setup: &Setup) {
        let Setup { experiment, scorer, .. } = setup;
        let (playing, entrants) = (self.contest.playing(setup), &self.contest.entrants);
        let seeds_to_reach = |goal: usize| -> usize {
            playing.iter().map(|&own| goal.saturating_sub(entrants[own].seeds())).sum()
        };
        let (share, most) = match experiment.description().is_deterministic() {
            true => (self.seeds_left, 1),
            false => (self.seeds_left / self.rounds_left, usize::MAX),
        };
        let affordable =
            (1..=most).take_while(|&goal| !playing.is_empty() && seeds_to_reach(goal) <= share);
        let goal = affordable.last().unwrap_or(0);
        self.seeds_left -= seeds_to_reach(goal);
        self.rounds_left -= 1;
        self.playing = playing.into_iter().filter(|&own| entrants[own].seeds() < goal).collect();
        for entrant in self.playing.iter().map(|&own| &entrants[own]) {
            for (set, opposition) in self.oppositions.iter().enumerate() {
                let plan = Plan {
                    seeds: entrant.seeds()..goal,
                    set: Seeds::Confirming,
                    opposition: opposition.clone(),
                    ..Plan::open(experiment, 0)
                };
                let trials = Evaluation::of(experiment, scorer, vec![entrant.tree.clone()], plan);
                self.batch.add(match entrant.scores.get(set) {
                    Some(earlier) => trials.continuing(earlier.clone()),
                    None => trials,
                });
            }
        }
    }
}
