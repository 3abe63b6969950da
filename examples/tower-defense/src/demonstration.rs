//! Records the scripted teachers' games, and measures how well the robot learns from one.

use std::ops::Range;
use std::sync::Arc;

use bt_derive::Choice;
use bt_lab::imitate::{CaseBase, Error, Learner, Mode, Policy, RuleLimits, Rules, similarity};

use crate::battle::Battle;
use crate::robot::{self, Mind, Play};
use crate::situation::{Behavior, no_cases};
use crate::teacher::{Style, Teacher};

/// The size limit of the explicit tree, which is learned from the cases to replace the
/// nearest-neighbor query.
pub const MAX_NODES: usize = 25;

/// Plays one game in which a scripted teacher gives the orders, and returns the recorded cases.
pub fn record(style: Style, seed: u64) -> CaseBase {
    let mut play = Play::new(Battle::new(style, seed), Learner::new(no_cases(), Mode::Training));
    let mut teacher = Teacher::new(&play.battle, seed);
    play_out(&mut play, |play| play.mind.set_order(Some(teacher.order(&play.battle) as usize)));
    play.mind.into_cases()
}

/// Plays a game to its end, calling `before` at the start of each frame. Returns the robot's action
/// in each frame.
fn play_out<M: Mind>(
    play: &mut Play<M>,
    mut before: impl FnMut(&mut Play<M>),
) -> Vec<Option<usize>> {
    let (mut agent, mut actions) = (robot::agent(), Vec::new());
    loop {
        before(play);
        agent.tick(play);
        actions.push(play.battle.robot.behavior.map(|behavior| behavior as usize));
        if play.battle.step().is_some() {
            return actions;
        }
    }
}

/// How well the robot imitates its teacher in games that it has not seen. The shares are means over
/// those games.
#[derive(Clone, Debug)]
pub struct Exam {
    /// The similarity between the robot's actions when it plays alone and the teacher's actions in
    /// a game with the same seed.
    pub similarity: f64,
    /// The similarity that a robot would reach by always taking the most common action of its
    /// training.
    pub baseline: f64,
    /// The number of nodes in the explicit tree.
    pub nodes: usize,
    /// The share of the teacher's situations in which that tree takes the teacher's action.
    pub agreement: f64,
    /// The share of each action in the teacher's games.
    pub shares: [f64; 4],
}

impl Exam {
    /// Tests a robot that has learned `cases`, on one game for each seed in `tests`.
    pub fn new(cases: &CaseBase, style: Style, tests: Range<u64>) -> Result<Self, Error> {
        let (strategy, rules) =
            (Arc::new(Policy::new(cases)), Rules::learn(cases, RuleLimits::new(MAX_NODES))?);
        let count = |cases: &CaseBase, action| cases.iter().filter(|case| case.1 == action).count();
        let commonest = (0..Behavior::WORDS.len()).max_by_key(|&action| count(cases, action));
        let (nodes, games) = (rules.tree().size(), tests.clone().count() as f64);
        let mut exam =
            Self { similarity: 0.0, baseline: 0.0, nodes, agreement: 0.0, shares: [0.0; 4] };
        for seed in tests {
            let shown = record(style, seed);
            let taught = Vec::from_iter(shown.iter().map(|(_, action)| Some(action)));
            let alone =
                play_out(&mut Play::new(Battle::new(style, seed), strategy.clone()), |_| ());
            exam.similarity += similarity(&taught, &alone) / games;
            exam.baseline += similarity(&taught, &vec![commonest; taught.len()]) / games;
            exam.agreement += rules.agreement(&shown).map_err(|_| Error::NoCases)? / games;
            for (action, share) in exam.shares.iter_mut().enumerate() {
                *share += count(&shown, action) as f64 / shown.len() as f64 / games;
            }
        }
        Ok(exam)
    }
}
