//! The intruder, who stands in for the player. He roams the level, sneaking or running, and shoots
//! at guards who come after him.

use bt_lab::evolve::operators::Random;
use glam::Vec2;

use crate::guard::Guard;
use crate::level::Level;
use crate::map::middle;
use crate::scene::FRAME_S;
use crate::senses::Noise;

const SNEAK_SPEED: f32 = 1.2;
const RUN_SPEED: f32 = 2.6;
const RUN_CHANCE: f64 = 0.4;
const SHOT_RANGE_M: f32 = 6.0;

#[derive(Debug)]
pub(crate) struct Intruder {
    pub place: Vec2,
    /// The noise that he makes in this frame.
    pub noise: Option<Noise>,
    /// The guard that he has shot in this frame.
    pub victim: Option<usize>,
    /// Without a goal he stands still.
    pub goal: Option<Vec2>,
    runs: bool,
    reload_s: f32,
    /// He has his own generator, so that his route does not depend on what the guards do.
    random: Random,
}

impl Intruder {
    pub(crate) fn new(level: &Level, mut random: Random) -> Self {
        let place = anywhere(level, &mut random);
        let (goal, reload_s) = (Some(place), level.settings.shot_seconds);
        Self { place, noise: None, victim: None, goal, runs: false, reload_s, random }
    }

    pub(crate) fn act(&mut self, level: &Level, guards: &[Guard]) {
        if self.goal.is_some_and(|goal| goal.distance(self.place) < 0.1) {
            self.goal = Some(anywhere(level, &mut self.random));
            self.runs = self.random.chance(RUN_CHANCE);
        }
        if let Some(goal) = self.goal {
            let stride = FRAME_S * if self.runs { RUN_SPEED } else { SNEAK_SPEED };
            let step = level.map.step_toward(self.place, goal, stride);
            level.map.slide(&mut self.place, step);
        }
        self.reload_s -= FRAME_S;
        self.victim = if self.reload_s <= 0.0 { self.aim(level, guards) } else { None };
        self.noise = self.victim.map(|_| Noise::Shot).or(self.runs.then_some(Noise::Running));
        if self.victim.is_some() {
            self.reload_s = level.settings.shot_seconds;
        }
    }

    fn aim(&self, level: &Level, guards: &[Guard]) -> Option<usize> {
        let distance = |&index: &usize| guards[index].place.distance(self.place);
        let is_target = |index: &usize| {
            let guard = &guards[*index];
            guard.intruder.is_some()
                && distance(index) <= SHOT_RANGE_M
                && level.map.is_clear(self.place, guard.place)
        };
        (0..guards.len()).filter(is_target).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn anywhere(level: &Level, random: &mut Random) -> Vec2 {
    middle(random.pick(&level.floor).copied().unwrap_or_default())
}
