//! Confirms the Pareto front of the objectives on seeds that the search has not seen.

use bt_chromosome::Tree;

use super::state::State;
use crate::eval::{Evaluation, Plan, Score};
use crate::stats::{Moments, Seeds, pareto};
use crate::strategy::Setup;

/// The most trees of a front.
const MAX_TREES: usize = 10;

/// The share of a confirmation's trials that go to the front. The rest are for the winner.
const SHARE: (u64, u64) = (2, 3);

/// Fewer candidates play if they would get fewer seeds than this.
const LEAST_SEEDS: usize = 6;

/// The front's seeds are numbered from here, so that the winner is confirmed on others.
const FIRST_SEED: usize = 1 << 24;

/// A tree is on the front only if it is this many standard errors better than each other one in some objective.
const DISTINCT: f64 = 1.0;

/// The trials in which the start tree and the candidates play the same seeds, or `None` if the search has no objectives or
/// no `allowance` for them. In a deterministic world the search has already measured its trees exactly.
pub(super) fn trials(state: &State, allowance: u64, first_id: u64) -> Option<Evaluation> {
    let (setup, mut trees) = (state.main(), candidates(state));
    let seeds = (allowance * SHARE.0 / SHARE.1) as usize / setup.cases();
    trees.truncate((seeds / LEAST_SEEDS).saturating_sub(1));
    if trees.is_empty() || setup.is_deterministic() {
        return None;
    }
    trees.insert(0, setup.starts[0].clone());
    let plan = Plan {
        seeds: FIRST_SEED..FIRST_SEED + seeds / trees.len(),
        set: Seeds::Confirming,
        ..Plan::training(&setup.experiment, 0)
    };
    Some(setup.evaluation(trees, plan).starting_at(first_id))
}

/// The search's own front in its final form.
pub(super) fn candidates(state: &State) -> Vec<Tree> {
    state.findings(0).front.into_iter().map(|tree| state.main().finish(tree)).collect()
}

/// Picks the front from finished [`trials`], and returns it with the highest score first. Of two trees that chance could
/// make beat each other, only one is kept.
pub(super) fn confirmed(setup: &Setup, trials: &Evaluation) -> Vec<Tree> {
    let scores = trials.scores();
    let is_ahead = |one: &Score, other: &Score| {
        costs(setup, one).into_iter().zip(costs(setup, other)).any(|(own, others)| {
            let error = |costs: Moments| costs.standard_error().unwrap_or(0.0);
            let lead = others.mean().zip(own.mean()).map_or(0.0, |(others, own)| others - own);
            lead > DISTINCT * libm::hypot(error(own), error(others))
        })
    };
    let mut front = Vec::<&Score>::new();
    for new in among(setup, scores, &scores[0]) {
        if front.iter().all(|old| is_ahead(new, old)) {
            front.retain(|old| is_ahead(old, new));
            front.push(new);
        }
    }
    front.truncate(MAX_TREES);
    front.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
    front.into_iter().map(|score| score.tree().clone()).collect()
}

/// The trees that keep the limits and that no other such tree beats, ordered so that the first few are evenly spread.
pub(super) fn among<'a>(setup: &Setup, scores: &'a [Score], start: &Score) -> Vec<&'a Score> {
    let is_eligible = |score: &&Score| score.mean().is_finite() && score.keeps_limits(start);
    let eligible = Vec::from_iter(scores.iter().filter(is_eligible));
    let point = |score: &&Score| {
        costs(setup, score).iter().map(|one| one.mean().unwrap_or(f64::NAN)).collect()
    };
    let points = Vec::from_iter(eligible.iter().map(point));
    let front = pareto::spread(&points, pareto::front(&points));
    front.into_iter().map(|index| eligible[index]).collect()
}

/// A tree's cost in each objective, with one value for each trial.
pub(super) fn costs(setup: &Setup, score: &Score) -> Vec<Moments> {
    let objectives = setup.criteria.objectives().iter();
    objectives.map(|one| one.costs(score.tree().size(), |at| score.measures[at].1)).collect()
}
