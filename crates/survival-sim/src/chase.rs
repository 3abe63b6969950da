//! Detects when a zombie is chasing a human, and when it chases the same human too often.

use glam::Vec2;

use crate::space::{within_angle, within_range};
use crate::tuning::ChaseTuning;

#[derive(Clone, Debug, Default)]
pub(crate) struct Chase {
    target: Option<usize>,
    is_on: bool,
    /// The number of steps for which a chase has been about to start, or about to end.
    changing: u32,
    /// The number of steps for which that start or end has been interrupted.
    lapsed: u32,
    series: Vec<Series>,
    /// The number of chases that count toward the measure `chasing_again`.
    pub again: u32,
    /// The number of chases that have ended.
    pub ended: u32,
    /// The number of chases that ended with the human's death.
    pub deadly: u32,
}

/// Chases of one human that followed each other closely.
#[derive(Clone, Copy, Debug)]
struct Series {
    human: usize,
    chases: u32,
    last_end: u32,
}

/// A zombie's target in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pursuit {
    pub human: usize,
    pub offset: Vec2,
    /// The zombie's actual movement, or `None` if it stood still.
    pub motion: Option<Vec2>,
}

impl Chase {
    pub(crate) fn new(rules: &ChaseTuning, humans: usize) -> Self {
        // No more chases than this can have ended recently enough to matter.
        let recent = humans.min((rules.series_steps / rules.start_steps) as usize + 2);
        Self { series: Vec::with_capacity(recent), ..Self::default() }
    }

    /// Records a human's death. Call this before the step is processed.
    pub(crate) fn note_death(&mut self, human: usize) {
        self.deadly += u32::from(self.is_on && self.target == Some(human));
    }

    /// Ends a chase of anybody else.
    #[inline]
    pub(crate) fn aim_at(&mut self, rules: &ChaseTuning, target: Option<usize>, step: u32) {
        if target != self.target {
            self.set(rules, false, step);
            self.target = target;
        }
    }

    /// Processes one step with a target, and returns whether the zombie was chasing during it.
    #[inline]
    pub(crate) fn pursue(&mut self, rules: &ChaseTuning, pursuit: Pursuit, step: u32) -> bool {
        let Pursuit { human, offset, motion } = pursuit;
        self.aim_at(rules, Some(human), step);
        let follows = |range, cos| {
            within_range(offset, range)
                && motion.is_some_and(|motion| within_angle(motion, offset, cos))
        };
        let (wants_change, needed) = if self.is_on {
            (!follows(rules.end_range, rules.end_cos), rules.end_steps)
        } else {
            (follows(rules.start_range, rules.start_cos), rules.start_steps)
        };
        let was_on = self.is_on;
        if wants_change {
            (self.changing, self.lapsed) = (self.changing + self.lapsed + 1, 0);
            if self.changing >= needed {
                self.set(rules, !was_on, step);
            }
        } else if self.changing > 0 {
            self.lapsed += 1;
            if self.lapsed > rules.lapse_steps {
                (self.changing, self.lapsed) = (0, 0);
            }
        }
        was_on
    }

    #[cold]
    fn set(&mut self, rules: &ChaseTuning, is_on: bool, step: u32) {
        (self.changing, self.lapsed) = (0, 0);
        let (Some(human), true) = (self.target, self.is_on != is_on) else { return };
        self.is_on = is_on;
        if is_on {
            self.series.retain(|series| step - series.last_end <= rules.series_steps);
        }
        let index =
            self.series.iter().position(|series| series.human == human).unwrap_or_else(|| {
                self.series.push(Series { human, chases: 0, last_end: step });
                self.series.len() - 1
            });
        let series = &mut self.series[index];
        if is_on {
            series.chases += 1;
            self.again += u32::from(series.chases >= rules.again_from);
        } else {
            series.last_end = step;
            self.ended += 1;
        }
    }
}
