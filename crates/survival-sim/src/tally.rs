//! What is measured about each zombie.

use fitness_events::{Ledger, Measures};

use crate::Arena;
use crate::body::{Body, Crowd};
use crate::chase::{Chase, Pursuit};
use crate::space::within_range;
use crate::zombie::Mind;

/// Times are counted in steps, and turned into seconds only at the end, so that they are exact.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    distance: f64,
    still_steps: u32,
    chasing_steps: u32,
    searching_steps: u32,
    blows: u32,
    kills: u32,
    chase: Chase,
}

const MEASURES: [&str; 9] = [
    "alive",
    "never_moved",
    "distance",
    "standing_still",
    "chasing",
    "damage",
    "searching",
    "chasing_again",
    "kills",
];

/// What a [ledger](crate::Simulation::ledger) holds about each zombie.
///
/// | Measure | Is |
/// | --- | --- |
/// | `alive` | 1 |
/// | `never_moved` | 1 until the first movement |
/// | `distance` | metres gone |
/// | `standing_still`, `chasing`, `searching` | seconds spent so |
/// | `damage` | points dealt |
/// | `chasing_again` | chases of one human that came too often |
/// | `kills` | last blows |
pub fn measures() -> Measures {
    MEASURES.into_iter().collect()
}

impl Tally {
    pub(crate) fn new(arena: &Arena) -> Self {
        Self {
            distance: 0.0,
            still_steps: 0,
            chasing_steps: 0,
            searching_steps: 0,
            blows: 0,
            kills: 0,
            chase: Chase::new(&arena.tuning.chase, arena.rules.humans),
        }
    }

    pub(crate) fn strike(&mut self, killed: bool) {
        self.blows += 1;
        self.kills += u32::from(killed);
    }

    fn values(&self, arena: &Arena, steps: u32) -> [f64; MEASURES.len()] {
        let seconds = |steps: u32| (u64::from(steps) * arena.tuning.step_micros) as f64 / 1e6;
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
        ]
    }
}

/// Counts the step that each zombie has just made, and lets stale targets fade.
#[inline(never)]
pub(crate) fn count_step(arena: &Arena, minds: &mut [Mind], crowd: &Crowd, step: u32) {
    let humans = crowd.humans();
    for (mind, body) in minds.iter_mut().zip(&crowd.bodies) {
        count(arena, mind, body, humans, step);
        mind.fade(arena.tuning.zombie.memory_steps, step);
    }
}

#[inline]
fn count(arena: &Arena, mind: &mut Mind, body: &Body, humans: &[Body], step: u32) {
    let (rules, tally, at) = (&arena.tuning, &mut mind.tally, body.place.at);
    let stride = body.moved.length();
    let is_still = stride < rules.still_stride;
    tally.distance += f64::from(stride);
    tally.still_steps += u32::from(is_still);

    let pursuit = mind.enemy.map(|human| Pursuit {
        human,
        offset: humans[human].place.at - at,
        motion: (!is_still).then_some(body.moved),
    });
    tally.chasing_steps += u32::from(tally.chase.update(&rules.chase, pursuit, step));

    if mind.enemy.is_none()
        && step.wrapping_sub(mind.sensed_at) < rules.search_steps
        && mind.last_known.is_some_and(|place| within_range(place.at - at, rules.search_radius))
    {
        tally.searching_steps += 1;
    }
}

pub(crate) fn ledger(arena: &Arena, minds: &[Mind], steps: u32) -> Ledger {
    let mut measures = Measures::new();
    let keys = MEASURES.map(|name| measures.register(name));
    let mut ledger = Ledger::new(&measures, minds.len());
    for (zombie, mind) in minds.iter().enumerate() {
        for (key, value) in keys.into_iter().zip(mind.tally.values(arena, steps)) {
            ledger.set(zombie, key, value);
        }
    }
    ledger
}
