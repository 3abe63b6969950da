//! What a search has learned about its limits.

use serde::{Deserialize, Serialize};

use crate::eval::{LimitCheck, Score};
use crate::experiment::Experiment;
use crate::stats::{Excess, SURE};

/// Among many trees, some seem to keep any limit by luck. So it takes this many standard errors to count.
const CLEAR: f64 = 3.0;

/// How the winner stands to the limits on fresh seeds, and what kept it from keeping them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LimitsOutcome {
    pub limits: Vec<LimitCheck>,
    /// Pairs of terms whose limits seem to exclude each other.
    pub conflicts: Vec<[String; 2]>,
    /// The terms with a limit that no tree was found to keep.
    pub never_kept: Vec<String>,
}

impl LimitsOutcome {
    /// `scores` begins with the winner and the start tree. `seen` has the excesses of other trees of the search.
    pub(super) fn new(
        experiment: &Experiment,
        scores: &[Score],
        mut seen: Vec<Vec<Excess>>,
    ) -> Self {
        let (winner, start) = (&scores[0], &scores[1]);
        let mut outcome = Self { limits: winner.limits(Some(start)), ..Self::default() };
        seen.extend(scores.iter().map(|score| score.excesses(start)));
        let terms = experiment.fitness().terms();
        let names = Vec::from_iter(
            terms.flat_map(|(name, term)| term.limits().map(move |_| name.to_owned())),
        );
        let is_broken =
            Vec::from_iter(winner.excesses(start).into_iter().map(|excess| !excess.is_kept()));
        for one in 0..names.len() {
            if is_broken[one] && !seen.iter().any(|tree| is_shown_kept(tree[one])) {
                outcome.never_kept.push(names[one].clone());
            }
            let is_at_stake =
                |&other: &usize| (is_broken[one] || is_broken[other]) && names[one] != names[other];
            let others = (one + 1..names.len()).filter(is_at_stake);
            for other in others.filter(|&other| exclude_each_other(&seen, one, other)) {
                outcome.conflicts.push([names[one].clone(), names[other].clone()]);
            }
        }
        outcome.conflicts.dedup();
        outcome
    }
}

fn is_shown_kept(excess: Excess) -> bool {
    excess.safety() >= CLEAR
}

/// Two limits seem to exclude each other if no tree keeps both, and the tree that does best on each breaks the other and
/// does clearly worse on it than can be done.
fn exclude_each_other(seen: &[Vec<Excess>], one: usize, other: usize) -> bool {
    // Trees that keep a limit all do equally well on it.
    let shortfall = |excess: Excess| (excess.mean + CLEAR * excess.error).max(0.0);
    let best_at = |[first, second]: [usize; 2]| {
        seen.iter().min_by(|a, b| {
            let by = |limit: usize| shortfall(a[limit]).total_cmp(&shortfall(b[limit]));
            by(first).then(by(second))
        })
    };
    let (Some(for_one), Some(for_other)) = (best_at([one, other]), best_at([other, one])) else {
        return false;
    };
    let gives_up = |own: Excess, best: Excess| {
        !own.is_kept() && own.mean - best.mean > SURE * libm::hypot(own.error, best.error)
    };
    !seen.iter().any(|tree| is_shown_kept(tree[one]) && is_shown_kept(tree[other]))
        && gives_up(for_one[other], for_other[other])
        && gives_up(for_other[one], for_one[one])
}
