//! Games of the scripted teachers, and how well the robot learns from one.

use std::ops::Range;
use std::sync::Arc;

use bt_lab::imitate::{CaseBase, Error, Learner, Mode, Policy, RuleLimits, Rules, similarity};

use crate::battle::Battle;
use crate::robot::{self, Mind, Play};
use crate::situation::{Behavior, no_cases};
use crate::teacher::{Style, Teacher};

/// The most nodes of an explicit tree.
pub const MAX_NODES: usize = 25;

/// The cases of one game in which a scripted teacher trains the robot.
pub fn record(style: Style, seed: u64) -> CaseBase {
    let mut play = Play::new(Battle::new(style, seed), Learner::new(no_cases(), Mode::Training));
    let mut teacher = Teacher::new(&play.battle, seed);
    play_out(&mut play, |play| play.mind.set_order(Some(teacher.order(&play.battle) as usize)));
    play.mind.into_cases()
}

/// Returns the robot's action in each frame.
fn play_out<M: Mind>(
    play: &mut Play<M>,
    mut before: impl FnMut(&mut Play<M>),
) -> Vec<Option<usize>> {
    let (mut agent, mut actions) = (robot::agent(), Vec::new());
    loop {
        before(play);
        agent.tick(play);
        actions.push(play.battle.robot.behavior.map(|own| own as usize));
        if play.battle.step().is_some() {
            return actions;
        }
    }
}

/// How the robot does in games that it has not seen, as means over them.
#[derive(Clone, Debug)]
pub struct Exam {
    /// Of its actions when it plays alone, to the teacher's in a game of the same seed.
    pub similarity: f64,
    /// The same for the commonest action of its training, taken for as long as the teacher's game lasts.
    pub baseline: f64,
    /// The size of the explicit tree.
    pub nodes: usize,
    /// The share of the teacher's situations in which that tree takes the teacher's action.
    pub agreement: f64,
    /// The share of each action in the teacher's games.
    pub shares: [f64; 4],
}

impl Exam {
    /// Tests a robot that knows some cases on the games of some seeds.
    pub fn new(cases: &CaseBase, style: Style, tests: Range<u64>) -> Result<Self, Error> {
        let (strategy, rules) =
            (Arc::new(Policy::new(cases)), Rules::learn(cases, RuleLimits::new(MAX_NODES))?);
        let count = |cases: &CaseBase, action| cases.iter().filter(|own| own.1 == action).count();
        let commonest = (0..Behavior::ALL.len()).max_by_key(|&action| count(cases, action));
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
