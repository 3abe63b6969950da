//! How many trials a generation has, and what they are for.

use crate::strategy::Setup;
use crate::strategy::explore::Explorer;
use crate::strategy::explore::screening::is_crowd;
use crate::strategy::explore::trust::Use;
use crate::strategy::explore::window::Lengths;

/// The seeds that the start tree plays in the first generation, and the trials of its children there. A crowd needs
/// only one of each.
const OPENING_TRIALS: usize = 4;

/// A budget is used up only to within one generation, and workers fall idle at the end of each. So generations start
/// short and grow. Each pair is a divisor of the trials so far, and the most trials that this can give.
const GROWTH: [(usize, usize); 2] = [(4, 48), (24, 128)];
const LEAST_TRIALS: usize = 16;

/// Those limits are at least this many times the trials that can be pending at once.
const ROUNDS: usize = 4;

/// The trials of a generation are a multiple of this, which suits most numbers of workers.
const TRIALS_STEP: usize = 8;

/// One of this many trials goes to the incumbent's estimate.
const TRIALS_PER_ESTIMATE: usize = 12;

/// Where there is an archive, one of this many trials goes to its trees.
const TRIALS_PER_RETEST: usize = 6;

/// The traces are audited whenever the generations have doubled, and at least this often.
const GENERATIONS_PER_AUDIT: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// The trials for the screening and the race, for the archive, for an audit of the traces, and for the incumbent's estimate.
    pub racing: usize,
    pub retests: usize,
    pub audits: usize,
    pub estimating: usize,
}

impl Schedule {
    /// The schedule and the window of a generation in which the incumbent has no score yet. Each attempt that has
    /// `wasted` trials on invalid scores gives the children more.
    pub(super) fn opening(setup: &Setup, wasted: u64) -> (Self, Lengths) {
        let trials = if is_crowd(setup) { 1 } else { OPENING_TRIALS };
        let seeds =
            if setup.is_exact() { setup.cases() } else { trials.next_multiple_of(setup.cases()) };
        let schedule =
            Self { racing: seeds + trials + wasted as usize, retests: 0, audits: 0, estimating: 0 };
        (schedule, Lengths { least: seeds, most: seeds })
    }

    pub(super) fn next(setup: &Setup, explorer: &Explorer) -> (Self, Lengths) {
        let (played, cases) = (explorer.trials.min(1 << 24) as usize, setup.cases());
        let parallel = setup.evolution().parallel_trials;
        let grown =
            |(divisor, most): (usize, usize)| (played / divisor).min(most.max(ROUNDS * parallel));
        let trials = (GROWTH.into_iter().map(grown))
            .fold(LEAST_TRIALS, usize::max)
            .next_multiple_of(TRIALS_STEP)
            .min(2 * played)
            .max(4 * cases);
        let estimating = (trials / TRIALS_PER_ESTIMATE).max(2).next_multiple_of(cases);
        let estimating = if setup.is_exact() { 0 } else { estimating };
        let is_audit_due = explorer.generations.is_power_of_two()
            || explorer.generations.is_multiple_of(GENERATIONS_PER_AUDIT);
        let audits = usize::from(explorer.trust.level == Use::Scores && is_audit_due);
        let most_retests = if setup.is_exact() { cases } else { trials / TRIALS_PER_RETEST };
        let retests = explorer.archive.retests(setup, most_retests).len();
        (
            Self { racing: trials - retests - audits - estimating, retests, audits, estimating },
            Lengths::new(setup, explorer.trials),
        )
    }

    pub(super) fn trials(self) -> usize {
        self.racing + self.retests + self.audits + self.estimating
    }
}
