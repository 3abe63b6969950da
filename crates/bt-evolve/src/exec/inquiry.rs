//! Finds out who is at fault in a trial that has failed every time: the game, or which of the trees.
//!
//! The *control* is the same trial with the start trees. If that fails too, the game is at fault. If it fails only
//! against the trial's own opponents, those are at fault, and their start trees take their places. Otherwise the trees
//! that shared the trial are halved until each one that fails alone is found. The trial is then played again with
//! the start tree in their places, so that the other trees keep their scores. Every verdict rests on trials that have
//! had all their retries, so a game that fails by chance changes none.

use std::ops::Range;

use bt_chromosome::Tree;
use bt_world::{Cast, Failure, Outcome, Trial};

use crate::protocol::AskTell;

/// A trial, and how it has failed.
pub(super) type Fault = (Trial, Failure);

pub(super) enum Step {
    /// This trial is to be played, and retried if `is_decisive`.
    Play { trial: Trial, is_decisive: bool },
    /// The failure is final.
    Fail(Fault),
    /// The trees at fault have no score in this outcome.
    Forfeit(Outcome, Vec<Fault>),
}

pub(super) struct Inquiry {
    failed: Fault,
    /// The control and its outcome. Without them, the first fault is final.
    control: Option<(Outcome, Trial)>,
    /// A fault for each opponent, if the start tree fails against them too.
    opponents: Vec<Fault>,
    question: Question,
    /// The ranges of the first cast's trees that are still to be tried.
    suspects: Vec<Range<usize>>,
    /// Each tree that has failed alone, by its index.
    culprits: Vec<(usize, Fault)>,
}

/// What the trial that is being played is to show.
enum Question {
    Control,
    Opponents,
    WithoutOpponents,
    Suspects(Range<usize>),
    WithoutCulprits,
}

impl Inquiry {
    /// `source` gives the start trees, if the run may go on without a tree.
    pub(super) fn begin(failed: Fault, source: Option<&dyn AskTell>) -> (Self, Step) {
        let control = source.and_then(|source| control(&failed.0, source));
        let (opponents, suspects, culprits) = Default::default();
        let question = Question::Control;
        let mut inquiry = Self { failed, control: None, opponents, question, suspects, culprits };
        let step = match control {
            Some(trial) if trees(trial.casts()) == trees(inquiry.failed.0.casts()) => {
                Step::Fail(inquiry.failed.clone())
            }
            Some(trial) => Step::Play { trial, is_decisive: true },
            None => inquiry.suspect_all(),
        };
        (inquiry, step)
    }

    /// Takes the result of the trial that the last step has asked for.
    pub(super) fn go_on(&mut self, trial: Trial, played: Result<Outcome, Failure>) -> Step {
        match (&self.question, played) {
            (Question::Control, Err(failure)) => Step::Fail((trial, failure)),
            (Question::Control, Ok(outcome)) => {
                let against_opponents = self.failed.0.clone().with_cast(trial.casts()[0].clone());
                let is_the_same = trees(against_opponents.casts()) == trees(trial.casts());
                self.control = Some((outcome, trial));
                if is_the_same {
                    return self.suspect_all();
                }
                self.question = Question::Opponents;
                Step::Play { trial: against_opponents, is_decisive: true }
            }
            (Question::Opponents, Ok(_)) => self.suspect_all(),
            (Question::Opponents, Err(failure)) => self.replace_opponents(&trial, &failure),
            (Question::WithoutOpponents, Ok(outcome)) => Step::Forfeit(
                outcome.forfeited(self.cast().role(), |_| false),
                std::mem::take(&mut self.opponents),
            ),
            (Question::WithoutOpponents, Err(failure)) => {
                self.failed = (trial, failure);
                self.suspect_all()
            }
            (Question::Suspects(_), Ok(_)) => self.next_step(),
            (Question::Suspects(trees), Err(failure)) => {
                self.accuse(trees.clone(), (trial, failure))
            }
            (Question::WithoutCulprits, Ok(outcome)) => {
                let seats = self.cast().tree_indices();
                let outcome = outcome.forfeited(self.cast().role(), |agent| {
                    seats.get(agent).is_some_and(|&tree| self.is_culprit(tree))
                });
                Step::Forfeit(outcome, self.faults())
            }
            (Question::WithoutCulprits, Err(_)) => self.give_up(),
        }
    }

    /// Only the first cast can have several trees.
    fn cast(&self) -> &Cast {
        &self.failed.0.casts()[0]
    }

    fn is_culprit(&self, tree: usize) -> bool {
        self.culprits.iter().any(|(culprit, _)| *culprit == tree)
    }

    /// Blames each cast that differs from the control's. A fault's trial has the blamed cast first.
    fn replace_opponents(&mut self, trial: &Trial, failure: &Failure) -> Step {
        let (_, control) = self.control.as_ref().expect("the control has been played");
        for (cast, start) in trial.casts().iter().zip(control.casts()) {
            if cast.trees() != start.trees() {
                let others = trial.casts().iter().filter(|other| other.role() != cast.role());
                let casts = [cast].into_iter().chain(others).cloned();
                let blamed = Trial::new(trial.id(), trial.seed(), trial.case(), casts);
                self.opponents.push((blamed, failure.clone()));
            }
        }
        self.question = Question::WithoutOpponents;
        Step::Play { trial: control.clone().with_cast(self.cast().clone()), is_decisive: true }
    }

    fn suspect_all(&mut self) -> Step {
        self.accuse(0..self.cast().trees().len(), self.failed.clone())
    }

    /// Notes that some trees have failed together.
    fn accuse(&mut self, trees: Range<usize>, fault: Fault) -> Step {
        if trees.len() > 1 {
            let middle = trees.start.midpoint(trees.end);
            self.suspects.extend([middle..trees.end, trees.start..middle]);
        } else if self.control.is_some() {
            self.culprits.push((trees.start, fault));
        } else {
            return Step::Fail(fault);
        }
        self.next_step()
    }

    fn next_step(&mut self) -> Step {
        let all = self.cast().trees().len();
        if let Some(suspects) = self.suspects.pop() {
            let trees = &self.cast().trees()[suspects.clone()];
            let trial = self.recast(|index| &trees[index % trees.len()]);
            let is_decisive = suspects.len() == 1;
            self.question = Question::Suspects(suspects);
            Step::Play { trial, is_decisive }
        } else if let Some((_, control)) = &self.control
            && (1..all).contains(&self.culprits.len())
        {
            let (start, trees) = (&control.casts()[0].trees()[0], self.cast().trees());
            let trial =
                self.recast(|index| if self.is_culprit(index) { start } else { &trees[index] });
            self.question = Question::WithoutCulprits;
            Step::Play { trial, is_decisive: true }
        } else {
            self.give_up()
        }
    }

    /// The failed trial, with another tree for each index of the first cast's.
    fn recast<'a>(&self, tree: impl Fn(usize) -> &'a Tree) -> Trial {
        let agents = self.cast().tree_indices().iter().map(|&index| tree(index));
        self.failed.0.clone().with_cast(Cast::new(self.cast().role(), agents))
    }

    /// Ends an inquiry that can save the score of none of the trial's trees.
    fn give_up(&mut self) -> Step {
        match self.control.take() {
            Some((outcome, _)) => {
                Step::Forfeit(outcome.forfeited(self.cast().role(), |_| true), self.faults())
            }
            None => Step::Fail(self.failed.clone()),
        }
    }

    /// If no tree has failed alone, all are at fault together.
    fn faults(&self) -> Vec<Fault> {
        let alone = Vec::from_iter(self.culprits.iter().map(|(_, fault)| fault.clone()));
        let own = if alone.is_empty() { vec![self.failed.clone()] } else { alone };
        [self.opponents.clone(), own].concat()
    }
}

fn trees(casts: &[Cast]) -> Vec<&[Tree]> {
    casts.iter().map(Cast::trees).collect()
}

/// The trial with the start tree of each role that has one, if the first role has.
fn control(trial: &Trial, source: &dyn AskTell) -> Option<Trial> {
    let with_start = |cast: &Cast| {
        let start = source.start_tree(cast.role())?;
        Some(Cast::new(cast.role(), std::iter::repeat_n(&start, cast.tree_indices().len())))
    };
    with_start(trial.casts().first()?)?;
    Some(trial.casts().iter().filter_map(with_start).fold(trial.clone(), Trial::with_cast))
}
