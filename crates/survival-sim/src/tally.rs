//! Computes the measures of each zombie and of the whole trial.

use fitness_events::{Ledger, Measures};

use crate::Arena;
use crate::body::{Body, Crowd};
use crate::chase::{Chase, Pursuit};
use crate::human::Human;
use crate::space::within_range;
use crate::zombie::Mind;

/// The counters behind one zombie's measures. Times are counted in steps and converted to seconds
/// only at the end, so that they are exact.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    distance: f64,
    still_steps: u32,
    chasing_steps: u32,
    searching_steps: u32,
    loitering_steps: u32,
    pub losses: u32,
    blows: u32,
    kills: u32,
    pub chase: Chase,
}

const MEASURES: [&str; 11] = [
    "alive",
    "never_moved",
    "distance",
    "standing_still",
    "chasing",
    "damage",
    "searching",
    "chasing_again",
    "kills",
    "losses",
    "loitering",
];

const TRIAL_MEASURES: [&str; 4] = ["survival_time", "escaped", "near_misses", "most_attackers"];

/// Returns the measures that a [ledger](crate::Simulation::ledger) holds for each zombie.
///
/// | Measure | Meaning |
/// | --- | --- |
/// | `alive` | Always 1 |
/// | `never_moved` | 1 if the zombie has never moved, and otherwise 0 |
/// | `distance` | Metres travelled |
/// | `standing_still`, `chasing`, `searching` | Seconds spent in that state |
/// | `damage` | Damage dealt |
/// | `chasing_again` | Repeated chases of the same human, as [`ChaseRules`](crate::ChaseRules) defines them |
/// | `kills` | Killing blows |
/// | `losses` | Targets that the zombie lost track of |
/// | `loitering` | Seconds spent near the last known position after the time for searching has run out |
///
/// These measures belong to the whole trial, and describe how hard it is for the humans:
///
/// | Measure | Meaning |
/// | --- | --- |
/// | `survival_time` | The mean length of a life in seconds, including lives cut short by the end of the trial |
/// | `escaped` | The fraction of finished chases that the human survived, or 1 if there were none |
/// | `near_misses` | The times that an attacker came close and left without landing a blow |
/// | `most_attackers` | The most attackers that one human had at the same time |
pub fn measures() -> Measures {
    let mut measures: Measures = MEASURES.into_iter().collect();
    for name in TRIAL_MEASURES {
        measures.register_for_trial(name);
    }
    measures
}

impl Tally {
    pub(crate) fn new(arena: &Arena) -> Self {
        Self { chase: Chase::new(&arena.tuning.chase, arena.rules.humans), ..Self::default() }
    }

    pub(crate) fn strike(&mut self, killed: bool) {
        self.blows += 1;
        self.kills += u32::from(killed);
    }

    fn values(&self, arena: &Arena, steps: u32) -> [f64; MEASURES.len()] {
        let seconds = |steps| arena.seconds(steps);
        [
            1.0,
            f64::from(self.still_steps == steps),
            self.distance,
            seconds(self.still_steps),
            seconds(self.chasing_steps),
            f64::from(self.blows) * arena.rules.zombie.melee_damage,
            seconds(self.searching_steps),
            self.chase.again.into(),
            self.kills.into(),
            self.losses.into(),
            seconds(self.loitering_steps),
        ]
    }
}

/// Adds the step that each zombie has just made to its counters, and drops targets that have died or that it has not
/// sensed for too long.
#[inline(never)]
pub(crate) fn count_step(arena: &Arena, minds: &mut [Mind], crowd: &Crowd, step: u32) {
    let humans = crowd.humans();
    for (mind, body) in minds.iter_mut().zip(&crowd.bodies) {
        count(arena, mind, body, humans, step);
    }
}

#[inline]
fn count(arena: &Arena, mind: &mut Mind, body: &Body, humans: &[Body], step: u32) {
    let (rules, tally, at) = (&arena.tuning, &mut mind.tally, body.place.at);
    let stride = body.moved.length();
    let is_still = stride < rules.still_stride;
    tally.distance += f64::from(stride);
    tally.still_steps += u32::from(is_still);

    if let Some(human) = mind.enemy.take_if(|human| !humans[*human].alive) {
        mind.last_known = None;
        tally.chase.note_death(human);
    }
    if let Some(human) = mind.enemy {
        let motion = if is_still { None } else { Some(body.moved) };
        let pursuit = Pursuit { human, offset: humans[human].place.at - at, motion };
        tally.chasing_steps += u32::from(tally.chase.pursue(&rules.chase, pursuit, step));
        return mind.fade(rules.zombie.memory_steps, step);
    }
    tally.chase.aim_at(&rules.chase, None, step);
    if mind.last_known.is_some_and(|place| within_range(place.at - at, rules.search_radius)) {
        let is_in_time = step.wrapping_sub(mind.sensed_at) < rules.search_steps;
        *if is_in_time { &mut tally.searching_steps } else { &mut tally.loitering_steps } += 1;
    }
}

fn trial_values(arena: &Arena, minds: &[Mind], humans: &[Human]) -> [f64; TRIAL_MEASURES.len()] {
    let chases = |count: fn(&Chase) -> u32| {
        minds.iter().map(|mind| f64::from(count(&mind.tally.chase))).sum::<f64>()
    };
    let lives = || humans.iter().map(|human| human.life);
    let alive: f64 = lives().map(|life| arena.seconds(life.alive_steps)).sum();
    [
        alive / lives().map(|life| f64::from(1 + life.respawns)).sum::<f64>().max(1.0),
        1.0 - chases(|chase| chase.deadly) / chases(|chase| chase.ended).max(1.0),
        lives().fold(0.0, |sum, life| sum + f64::from(life.near_misses)),
        lives().map(|life| life.most_attackers).max().unwrap_or(0).into(),
    ]
}

pub(crate) fn ledger(arena: &Arena, minds: &[Mind], humans: &[Human], steps: u32) -> Ledger {
    let mut measures = measures();
    let keys = MEASURES.map(|name| measures.register(name));
    let mut ledger = Ledger::new(&measures, minds.len());
    for (zombie, mind) in minds.iter().enumerate() {
        for (key, value) in keys.into_iter().zip(mind.tally.values(arena, steps)) {
            ledger.set(zombie, key, value);
        }
    }
    for (name, value) in TRIAL_MEASURES.into_iter().zip(trial_values(arena, minds, humans)) {
        ledger.set_for_trial(measures.register(name), value);
    }
    ledger
}
