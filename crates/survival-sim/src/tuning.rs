//! The rules converted to the units that a step uses: whole steps, metres per step (a *stride*) and
//! cosines.

use glam::Vec2;

use crate::Rules;
use crate::space::fan::{POINTS, Ring};

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    pub trial_steps: u32,
    pub step_micros: u64,
    pub body_radius: f32,
    pub still_stride: f32,
    pub search_radius: f32,
    pub search_steps: u32,
    pub attack_range: f32,
    pub zombie: ZombieTuning,
    pub human: HumanTuning,
    pub chase: ChaseTuning,
}

#[derive(Clone, Debug)]
pub(crate) struct ZombieTuning {
    pub walk_stride: f32,
    pub sprint_stride: f32,
    /// The cosine and sine of the largest angle that a zombie can turn in one step.
    pub turn: Vec2,
    pub sense_steps: u32,
    pub sense_range: f32,
    pub sight_range: f32,
    pub sight_cos: f32,
    pub sure_sight_range: f32,
    pub hearing_range: f32,
    pub muffled_hearing_range: f32,
    pub memory_steps: u32,
    pub melee_steps: u32,
    pub melee_range: f32,
    pub melee_cos: f32,
    pub patrol_radius: f32,
    pub stuck_steps: u32,
    pub stuck_distance: f32,
    /// The steps between two checks for a straight line to a moving goal.
    pub look_steps: u32,
    /// The steps between two path searches for a moving goal.
    pub search_steps: u32,
    /// The most steps that a zombie repeats its stride without checking its route. It is half of
    /// `stuck_steps`, so that progress is recorded before a move counts as stuck.
    pub cruise_steps: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct HumanTuning {
    pub respawn_steps: u32,
    pub walk_stride: f32,
    pub sprint_stride: f32,
    pub sight_range: f32,
    /// Stamina is counted in whole units, so that it runs out on an exact step.
    pub full_stamina: u64,
    pub stamina_drain: u64,
    pub stamina_refill: u64,
    pub recovered_stamina: u64,
    pub think_steps: u32,
    pub choice_radius: f32,
    pub directions: Ring,
    pub far_weight: f32,
    pub heading_weight: f32,
    pub hidden_weight: f32,
    pub good_share: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct ChaseTuning {
    pub start_steps: u32,
    pub start_range: f32,
    pub start_cos: f32,
    pub end_steps: u32,
    pub end_range: f32,
    pub end_cos: f32,
    pub lapse_steps: u32,
    pub series_steps: u32,
    pub again_from: u32,
}

const LOOK_SECONDS: f64 = 0.3;
const SEARCH_SECONDS: f64 = 0.8;

/// The unit vector at an angle.
pub(crate) fn direction(degrees: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    Vec2::new(cos as f32, sin as f32)
}

pub(crate) fn cos(degrees: f64) -> f32 {
    direction(degrees).x
}

#[derive(Clone, Copy)]
struct Step(f64);

impl Step {
    fn count(self, seconds: f64) -> u32 {
        (seconds / self.0).round() as u32
    }

    fn period(self, seconds: f64) -> u32 {
        self.count(seconds).max(1)
    }

    fn stride(self, speed: f64) -> f32 {
        (speed * self.0) as f32
    }
}

impl Tuning {
    pub(crate) fn new(rules: &Rules) -> Self {
        let step = Step(rules.step_seconds);
        Self {
            trial_steps: step.period(rules.trial_seconds),
            step_micros: (rules.step_seconds * 1e6).round() as u64,
            body_radius: rules.body_radius as f32,
            still_stride: step.stride(rules.still_speed),
            search_radius: rules.search_radius as f32,
            search_steps: step.count(rules.search_seconds),
            attack_range: rules.attack_range as f32,
            zombie: ZombieTuning::new(&rules.zombie, step),
            human: HumanTuning::new(&rules.human, step),
            chase: ChaseTuning::new(&rules.chase, step),
        }
    }
}

impl ZombieTuning {
    fn new(rules: &crate::ZombieRules, step: Step) -> Self {
        let hearing = rules.hearing_range.max(rules.muffled_hearing_range);
        Self {
            walk_stride: step.stride(rules.walk_speed),
            sprint_stride: step.stride(rules.sprint_speed),
            turn: direction((rules.turn_speed * step.0).min(180.0)),
            sense_steps: step.period(rules.sense_seconds),
            sense_range: rules.sight_range.max(hearing) as f32,
            sight_range: rules.sight_range as f32,
            sight_cos: cos(rules.sight_half_angle),
            sure_sight_range: rules.sure_sight_range as f32,
            hearing_range: rules.hearing_range as f32,
            muffled_hearing_range: rules.muffled_hearing_range as f32,
            memory_steps: step.period(rules.memory_seconds),
            melee_steps: step.period(rules.melee_seconds),
            melee_range: rules.melee_range as f32,
            melee_cos: cos(rules.melee_half_angle),
            patrol_radius: rules.patrol_radius as f32,
            stuck_steps: step.period(rules.stuck_seconds),
            stuck_distance: rules.stuck_distance as f32,
            look_steps: step.period(LOOK_SECONDS),
            search_steps: step.period(SEARCH_SECONDS),
            cruise_steps: step.count(rules.stuck_seconds) / 2,
        }
    }
}

impl HumanTuning {
    fn new(rules: &crate::HumanRules, step: Step) -> Self {
        let lasts = u64::from(step.period(rules.stamina_seconds));
        let fills = u64::from(step.period(rules.refill_seconds));
        Self {
            respawn_steps: step.period(rules.respawn_seconds),
            walk_stride: step.stride(rules.walk_speed),
            sprint_stride: step.stride(rules.sprint_speed),
            sight_range: rules.sight_range as f32,
            full_stamina: lasts * fills,
            stamina_drain: fills,
            stamina_refill: lasts,
            recovered_stamina: ((lasts * fills) as f64 * rules.recovered_share) as u64,
            think_steps: step.period(rules.think_seconds),
            choice_radius: rules.choice_radius as f32,
            directions: Ring::new(|i| direction(360.0 * i as f64 / POINTS as f64)),
            far_weight: rules.far_weight as f32,
            heading_weight: rules.heading_weight as f32,
            hidden_weight: rules.hidden_weight as f32,
            good_share: rules.good_share as f32,
        }
    }
}

impl ChaseTuning {
    fn new(rules: &crate::ChaseRules, step: Step) -> Self {
        Self {
            start_steps: step.period(rules.start_seconds),
            start_range: rules.start_range as f32,
            start_cos: cos(rules.start_angle),
            end_steps: step.period(rules.end_seconds),
            end_range: rules.end_range as f32,
            end_cos: cos(rules.end_angle),
            lapse_steps: step.count(rules.lapse_seconds),
            series_steps: step.count(rules.series_seconds),
            again_from: rules.again_from.ceil() as u32,
        }
    }
}
