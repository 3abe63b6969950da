//! The rules converted to the units that a step uses: whole steps, metres per step (a *stride*) and
//! cosines.

use glam::Vec2;

use crate::space::fan::{POINTS, Ring};
use crate::{ChaseRules, HumanRules, Rules, ZombieRules};

/// Declares a struct together with its constructor, so that each field stands next to its formula.
macro_rules! derived {
    ($name:ident($($argument:ident: $input:ty),*) {
        $($(#[$doc:meta])* $field:ident: $type:ty = $value:expr,)*
    }) => {
        #[derive(Clone, Debug)]
        pub(crate) struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $name {
            fn from_rules($($argument: $input),*) -> Self {
                Self { $($field: $value,)* }
            }
        }
    };
}

derived!(Tuning(rules: &Rules, step: Step) {
    trial_steps: u32 = step.period(rules.trial_seconds),
    step_micros: u64 = (rules.step_seconds * 1e6).round() as u64,
    body_radius: f32 = rules.body_radius as f32,
    still_stride: f32 = step.stride(rules.still_speed),
    search_radius: f32 = rules.search_radius as f32,
    search_steps: u32 = step.count(rules.search_seconds),
    attack_range: f32 = rules.attack_range as f32,
    zombie: ZombieTuning = ZombieTuning::from_rules(&rules.zombie, step),
    human: HumanTuning = HumanTuning::from_rules(&rules.human, step),
    chase: ChaseTuning = ChaseTuning::from_rules(&rules.chase, step),
});

derived!(ZombieTuning(rules: &ZombieRules, step: Step) {
    walk_stride: f32 = step.stride(rules.walk_speed),
    sprint_stride: f32 = step.stride(rules.sprint_speed),
    /// The cosine and sine of the largest angle that a zombie can turn in one step.
    turn: Vec2 = direction((rules.turn_speed * step.0).min(180.0)),
    sense_steps: u32 = step.period(rules.sense_seconds),
    sense_range: f32 =
        rules.sight_range.max(rules.hearing_range).max(rules.muffled_hearing_range) as f32,
    sight_range: f32 = rules.sight_range as f32,
    sight_cos: f32 = cos(rules.sight_half_angle),
    sure_sight_range: f32 = rules.sure_sight_range as f32,
    hearing_range: f32 = rules.hearing_range as f32,
    muffled_hearing_range: f32 = rules.muffled_hearing_range as f32,
    memory_steps: u32 = step.period(rules.memory_seconds),
    melee_steps: u32 = step.period(rules.melee_seconds),
    melee_range: f32 = rules.melee_range as f32,
    melee_cos: f32 = cos(rules.melee_half_angle),
    patrol_radius: f32 = rules.patrol_radius as f32,
    stuck_steps: u32 = step.period(rules.stuck_seconds),
    stuck_distance: f32 = rules.stuck_distance as f32,
    /// The steps between two checks for a straight line to a moving goal.
    look_steps: u32 = step.period(LOOK_SECONDS),
    /// The steps between two path searches for a moving goal.
    search_steps: u32 = step.period(SEARCH_SECONDS),
    /// The most steps that a zombie repeats its stride without checking its route. It is half of
    /// `stuck_steps`, so that progress is recorded before a move counts as stuck.
    cruise_steps: u32 = step.count(rules.stuck_seconds) / 2,
});

derived!(HumanTuning(rules: &HumanRules, step: Step) {
    respawn_steps: u32 = step.period(rules.respawn_seconds),
    walk_stride: f32 = step.stride(rules.walk_speed),
    sprint_stride: f32 = step.stride(rules.sprint_speed),
    sight_range: f32 = rules.sight_range as f32,
    /// Stamina is counted in whole units, so that it runs out on an exact step.
    full_stamina: u64 = full_stamina(rules, step),
    stamina_drain: u64 = step.period(rules.refill_seconds).into(),
    stamina_refill: u64 = step.period(rules.stamina_seconds).into(),
    recovered_stamina: u64 = (full_stamina(rules, step) as f64 * rules.recovered_share) as u64,
    think_steps: u32 = step.period(rules.think_seconds),
    choice_radius: f32 = rules.choice_radius as f32,
    directions: Ring = Ring::new(|i| direction(360.0 * i as f64 / POINTS as f64)),
    far_weight: f32 = rules.far_weight as f32,
    heading_weight: f32 = rules.heading_weight as f32,
    hidden_weight: f32 = rules.hidden_weight as f32,
    good_share: f32 = rules.good_share as f32,
});

derived!(ChaseTuning(rules: &ChaseRules, step: Step) {
    start_steps: u32 = step.period(rules.start_seconds),
    start_range: f32 = rules.start_range as f32,
    start_cos: f32 = cos(rules.start_angle),
    end_steps: u32 = step.period(rules.end_seconds),
    end_range: f32 = rules.end_range as f32,
    end_cos: f32 = cos(rules.end_angle),
    lapse_steps: u32 = step.count(rules.lapse_seconds),
    series_steps: u32 = step.count(rules.series_seconds),
    again_from: u32 = rules.again_from.ceil() as u32,
});

impl Tuning {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self::from_rules(rules, Step(rules.step_seconds))
    }
}

fn full_stamina(rules: &HumanRules, step: Step) -> u64 {
    u64::from(step.period(rules.stamina_seconds)) * u64::from(step.period(rules.refill_seconds))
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

/// The length of a step in seconds.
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
