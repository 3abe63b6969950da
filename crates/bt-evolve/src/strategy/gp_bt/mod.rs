//! GP-BT, after Colledanchise, Parasuraman and Ögren: a tree grows by one rule at a time, where play
//! shows that it needs one.
//!
//! Between two generations comes a lesson, which steps one episode and finds a rule. The generation then
//! plays each way of taking that rule in, in every case, since a rule can also do harm elsewhere.

mod actions;
mod clause;
mod growth;
mod learned;
mod lesson;
mod vocabulary;

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use gp_ops::Random;
use serde_json::value::RawValue;

use crate::eval::{Request, ScoreSheet};
use crate::experiment::{Experiment, Problem, refuse_limits};
use crate::protocol::Error;
use crate::strategy::mutation::check_mutators;
use crate::strategy::{Ending, Kind, Setup, Sizing, Stage, Strategy, Work, from_json, to_json};
use growth::Growth;
use learned::Frame;
use vocabulary::Vocabulary;

pub(super) const KIND: Kind = Kind {
    state: ("growth", 1),
    check,
    // It always grows from the safe subtree.
    start: |setup, _, _| {
        let frame = frame(setup)?;
        Ok(Box::new(GpBt { growth: Growth::new(setup, &frame), frame }))
    },
    restore: |setup, source| {
        let frame = frame(setup)?;
        let growth = from_json(setup, source, |growth: &Growth| {
            growth.fits(setup, &frame).then(|| growth.trees())
        })?;
        Ok(Box::new(GpBt { frame, growth }))
    },
    // Size is left to the pruning.
    sizing: Sizing::Ignored,
    ending: Ending::PrunedAndConfirmed,
};

fn check(experiment: &Experiment) -> Result<(), Problem> {
    check_mutators(experiment)?;
    refuse_limits(experiment)?;
    let refuse = |key, problem| Err(Problem::new(&["evolution", key], problem));
    if experiment.description().stepper().is_none() {
        let problem = "`gp-bt` needs a game that can be stepped, saved and restored: see `Description::stepped`";
        refuse("preset", problem)
    } else if experiment.other_roles().next().is_some() {
        refuse("preset", "`gp-bt` cannot be used where other roles run trees")
    } else if experiment.starts().len() > 1 {
        refuse("start", "must be one tree file for `gp-bt`, which takes it as the safe subtree")
    } else {
        Ok(())
    }
}

fn frame(setup: &Setup) -> Result<Frame, Diagnostic> {
    Ok(Frame::new(setup.experiment.start(), Vocabulary::new(&setup.gate)?))
}

#[derive(Debug)]
struct GpBt {
    frame: Frame,
    growth: Growth,
}

impl Strategy for GpBt {
    fn work(&self, setup: &Setup, _: Random, _: u64) -> Work {
        Work::Batch(Request::even(
            self.growth.playing().cloned().collect(),
            setup.evolution().plays,
        ))
    }

    fn stage(&self) -> Stage {
        Stage::Growing
    }

    fn advance(
        &mut self,
        setup: &Setup,
        sheet: &ScoreSheet,
        random: &mut Random,
    ) -> Result<(), Error> {
        self.growth = self.growth.next(setup, &self.frame, sheet, random)?;
        Ok(())
    }

    fn best(&self, _: &Setup) -> Vec<&Tree> {
        vec![self.growth.best()]
    }

    fn forget_scores(&mut self, _: &Setup) {
        self.growth.forget_scores();
    }

    fn save(&self) -> Box<RawValue> {
        to_json(&self.growth)
    }

    fn steps_outside_trials(&self) -> u64 {
        self.growth.lesson_steps
    }

    fn is_finished(&self) -> bool {
        self.growth.is_over
    }
}
