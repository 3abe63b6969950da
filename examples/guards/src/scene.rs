//! The state of one game, and the order in which a frame updates it.

use bt_lab::evolve::Watch;
use bt_lab::evolve::chromosome::runtime::Agent;
use bt_lab::evolve::operators::Random;
use glam::Vec2;

use crate::behavior::{Op, Turn};
use crate::guard::Guard;
use crate::intruder::Intruder;
use crate::level::Level;
use crate::tokens::Tokens;

pub(crate) const ROLE: &str = "guard";
pub(crate) const FRAMES_A_SECOND: u32 = 20;
pub(crate) const FRAME_S: f32 = 1.0 / FRAMES_A_SECOND as f32;

/// A request to play an animation and a sound, as a real engine would receive it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cue {
    pub guard: usize,
    pub animation: &'static str,
    pub sound: Option<&'static str>,
}

/// The state of a game that the trees read and change.
#[derive(Debug)]
pub(crate) struct Stage<'l> {
    pub level: &'l Level,
    pub frame: u32,
    pub guards: Vec<Guard>,
    pub intruder: Intruder,
    pub tokens: Tokens,
    /// The animations and sounds started in this frame.
    pub cues: Vec<Cue>,
    pub random: Random,
}

#[derive(Debug)]
pub(crate) struct Scene<'l> {
    pub stage: Stage<'l>,
    pub agents: Vec<Agent<Op, u32>>,
}

impl<'l> Scene<'l> {
    /// Starts a game. `agents` needs one agent for each of the level's guards.
    pub(crate) fn new(level: &'l Level, agents: Vec<Agent<Op, u32>>, seed: u64) -> Self {
        let stage = Stage {
            level,
            frame: 0,
            guards: level.settings.guards.iter().map(Guard::new).collect(),
            intruder: Intruder::new(level, Random::stream(seed, &[1])),
            tokens: Tokens::new(level.settings.tokens),
            cues: Vec::new(),
            random: Random::stream(seed, &[2]),
        };
        Self { stage, agents }
    }

    pub(crate) fn step(&mut self, watch: &mut Watch) {
        let Self { stage, agents } = self;
        stage.cues.clear();
        stage.intruder.act(stage.level, &stage.guards);
        if let Some(index) = stage.intruder.victim.filter(|&victim| stage.hurt(victim)) {
            watch.interrupt((ROLE, index), &mut agents[index], &mut Turn { stage, index });
        }
        stage.sense();
        for (index, agent) in agents.iter_mut().enumerate() {
            if stage.guards[index].staggered_frames == 0 {
                watch.tick((ROLE, index), agent, &mut Turn { stage, index });
            }
        }
        stage.tokens.deal(&mut stage.random);
        stage.move_guards();
        stage.frame += 1;
    }
}

impl Stage<'_> {
    pub(crate) fn has_line_of_sight(&self) -> bool {
        self.level.has_line_of_sight(self.frame / FRAMES_A_SECOND)
    }

    /// Applies a shot to a guard, and returns whether the guard flinches.
    fn hurt(&mut self, guard: usize) -> bool {
        let Level { settings, map, .. } = self.level;
        let from = self.intruder.place;
        let flinches = self.guards[guard].take_hit(from, settings.flinches, map, &mut self.random);
        if flinches {
            self.cues.push(Cue { guard, animation: "flinch", sound: Some("Argh!") });
        }
        flinches
    }

    /// Updates the guards' sight and hearing. A guard that does not fight senses nothing, so no
    /// tree can make it attack.
    fn sense(&mut self) {
        let walls = self.has_line_of_sight().then_some(&self.level.map);
        for (guard, path) in self.guards.iter_mut().zip(&self.level.settings.guards) {
            if path.fights {
                guard.sense(self.intruder.place, self.intruder.noise, walls);
            }
        }
    }

    fn move_guards(&mut self) {
        for index in 0..self.guards.len() {
            let others = self.guards.iter().enumerate().filter(|(other, _)| *other != index);
            let push = |(other, guard)| {
                self.guards[index].separation(guard, if other < index { Vec2::X } else { -Vec2::X })
            };
            let push = others.map(push).sum();
            self.guards[index].advance(&self.level.map, push);
        }
    }
}
