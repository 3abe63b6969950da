//! A state machine that is learned greedily.
//!
//! A state is the values of all 52 conditions, and a rule gives the buttons for one state. The
//! first rule is also the default for states that have none. As with the trees, the safe subtree
//! has priority.

use std::collections::BTreeMap;

use bt_derive::{Nodes, Record};
use bt_lab::evolve::chromosome::runtime::{self, Agent, Status};
use bt_lab::evolve::fitness::Scorer;
use bt_lab::evolve::operators::Random;
use bt_lab::evolve::{Ending, Error};

use super::contest::{Entry, Runner};
use crate::nodes::Op;
use crate::{Attempt, Buttons};

/// A lesson rewinds a game by at most this many states.
const STATES_BACK: usize = 12;
/// A lesson gives its buttons to at most this many consecutive states.
const STATES_HELD: usize = 6;

/// The learner restarts after this many lessons in a row without an improvement.
const PATIENCE: usize = 100;

#[derive(Clone, Default)]
struct Machine {
    usual: Option<Buttons>,
    rules: BTreeMap<u64, Buttons>,
}

/// The result of one game.
#[derive(Clone, Copy)]
struct Verdict {
    reward: f64,
    is_won: bool,
}

struct Learner {
    safe: runtime::Tree<Op>,
    scorer: Scorer,
    frames: u64,
}

fn choices() -> impl Iterator<Item = Buttons> {
    let running = (0..12).map(|number| Buttons {
        right: number < 4,
        left: number >= 8,
        jump: number & 1 != 0,
        shoot: number & 2 != 0,
        crouch: false,
    });
    running.chain([Buttons { crouch: true, ..Buttons::default() }])
}

fn mean(results: &[Verdict], figure: impl Fn(&Verdict) -> f64) -> f64 {
    results.iter().map(figure).sum::<f64>() / results.len() as f64
}

pub(super) fn learn(runner: &Runner, budget: u64) -> Result<Entry, Error> {
    let Runner { experiment, world, .. } = runner;
    let scorer = experiment.fitness().scorer(experiment.description().role().measures());
    let scorer = scorer.expect("the experiment has been checked");
    let mut learner = Learner { safe: Op::compile(experiment.start())?, scorer, frames: 0 };
    let [levels, unseen] = [false, true].map(|is_held_out| world.attempts(is_held_out));
    let (mut best, curve) =
        learner.grow(&levels, budget, &mut Random::new(experiment.evolution().seed));
    let (won, rules) = (|game: &Verdict| f64::from(game.is_won), best.size());
    learner.frames = 0;
    let grown = learner.play_all(&best, &levels);
    learner.prune(&mut best, &levels, mean(&grown, |game| game.reward));
    Ok(Entry {
        curve,
        finished: mean(&grown, won),
        sizes: [rules, best.size()],
        pruning_frames: learner.frames,
        unseen: (!unseen.is_empty()).then(|| mean(&learner.play_all(&best, &unseen), won)),
        ..Entry::default()
    })
}

impl Machine {
    fn size(&self) -> usize {
        self.rules.len() + usize::from(self.usual.is_some())
    }

    fn buttons(&self, state: u64) -> Buttons {
        self.rules.get(&state).copied().or(self.usual).unwrap_or_default()
    }
}

impl Learner {
    /// Returns the best machine found within the budget, and each improvement of its reward.
    fn grow(
        &mut self,
        levels: &[Attempt],
        budget: u64,
        random: &mut Random,
    ) -> (Machine, Vec<(u64, f64)>) {
        let reward = |results: &[Verdict]| mean(results, |game| game.reward);
        let (mut best, mut curve) = (Machine::default(), Vec::new());
        let blank = (best.clone(), self.play_all(&best, levels));
        let ((mut machine, mut results), mut stalled) = (blank.clone(), 0);
        while self.frames < budget {
            let open = Vec::from_iter(levels.iter().zip(&results).filter(|(_, game)| !game.is_won));
            let Some((level, _)) = random.pick(&open) else { break };
            stalled += 1;
            if let Some(proposal) = self.lesson(&machine, level, random) {
                let shown = self.play_all(&proposal, levels);
                if reward(&shown) > reward(&results) {
                    (machine, results, stalled) = (proposal, shown, 0);
                }
            }
            if self.frames <= budget && curve.last().is_none_or(|(_, top)| reward(&results) > *top)
            {
                curve.push((self.frames, reward(&results)));
                best = machine.clone();
            }
            if stalled >= PATIENCE {
                ((machine, results), stalled) = (blank.clone(), 0);
            }
        }
        (best, curve)
    }

    /// Rewinds a game to one of its last states, and tries each choice of buttons there. Returns
    /// the best machine that results, if any is an improvement.
    fn lesson(
        &mut self,
        machine: &Machine,
        level: &Attempt,
        random: &mut Random,
    ) -> Option<Machine> {
        let mut saves: Vec<Attempt> = Vec::new();
        let mut to_beat = self.play(level.clone(), |attempt| {
            if saves.last().is_none_or(|last| last.senses() != attempt.senses()) {
                saves.push(attempt.clone());
            }
            machine.buttons(attempt.senses())
        });
        let save = random.pick(&saves[saves.len().saturating_sub(STATES_BACK)..])?;
        let (held, mut best) = (1 + random.index(STATES_HELD)?, None);
        for buttons in choices() {
            let (mut proposal, mut states) = (machine.clone(), Vec::new());
            proposal.usual.get_or_insert(buttons);
            let result = self.play(save.clone(), |attempt| {
                let state = attempt.senses();
                if machine.usual.is_some() && states.len() < held && !states.contains(&state) {
                    states.push(state);
                    proposal.rules.insert(state, buttons);
                }
                proposal.buttons(state)
            });
            if result.reward > to_beat.reward {
                (to_beat, best) = (result, Some(proposal));
            }
        }
        best
    }

    fn prune(&mut self, machine: &mut Machine, levels: &[Attempt], mut reward: f64) {
        for (state, buttons) in machine.rules.clone() {
            machine.rules.remove(&state);
            let without = mean(&self.play_all(machine, levels), |game| game.reward);
            if without < reward {
                machine.rules.insert(state, buttons);
            }
            reward = reward.max(without);
        }
    }

    fn play_all(&mut self, machine: &Machine, levels: &[Attempt]) -> Vec<Verdict> {
        let play = |level: &Attempt| self.play(level.clone(), |now| machine.buttons(now.senses()));
        levels.iter().map(play).collect()
    }

    fn play(
        &mut self,
        mut attempt: Attempt,
        mut choose: impl FnMut(&Attempt) -> Buttons,
    ) -> Verdict {
        let mut safe = Agent::new(&self.safe);
        loop {
            let is_free = safe.tick(&mut attempt) == Status::Failure;
            let pressed = std::mem::take(&mut attempt.pressed);
            let buttons = if is_free { choose(&attempt) } else { pressed };
            self.frames += 1;
            if let Some(ending) = attempt.step(buttons) {
                let reward = self.scorer.score(&attempt.standing().values(), 0);
                return Verdict { reward, is_won: ending == Ending::Won };
            }
        }
    }
}
