//! The conditions and actions of a guard's tree.

use std::f32::consts::TAU;

use bt_lab::evolve::chromosome::runtime::{Exit, Game, Status};
use bt_lab::evolve::chromosome::{Call, Diagnostic};
use glam::Vec2;

use crate::guard::Guard;
use crate::scene::{Cue, FRAME_S, FRAMES_A_SECOND, Stage};

const WALK_SPEED: f32 = 1.5;
const RUN_SPEED: f32 = 3.4;

/// A chase succeeds within this distance of the intruder.
const CLOSE_M: f32 = 1.2;
/// An attack fails if the intruder is further away than this.
pub(crate) const REACH_M: f32 = 2.2;
const WIND_UP_FRAMES: u32 = 10;
const ARRIVED_M: f32 = 0.2;
const LOOK_FRAMES: u32 = 2 * FRAMES_A_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    KnowsIntruder,
    HeardNoise,
    Patrol,
    Chase,
    Attack,
    Investigate,
    LookAround,
}

pub(crate) fn bind(call: Call<'_>) -> Result<Op, Diagnostic> {
    Ok(match call.name() {
        "knows_intruder" => Op::KnowsIntruder,
        "heard_noise" => Op::HeardNoise,
        "patrol" => Op::Patrol,
        "chase" => Op::Chase,
        "attack" => Op::Attack,
        "investigate" => Op::Investigate,
        "look_around" => Op::LookAround,
        other => return Err(Diagnostic::error(format!("a guard cannot `{other}`"))),
    })
}

/// The part of the game that one guard's tree can use during one tick.
pub(crate) struct Turn<'a, 'l> {
    pub stage: &'a mut Stage<'l>,
    pub index: usize,
}

impl Game for Turn<'_, '_> {
    type Node = Op;
    /// The frames that an action has spent idling, winding up or turning.
    type Memory = u32;

    fn now(&self) -> u64 {
        u64::from(self.stage.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    fn random(&mut self) -> u32 {
        self.stage.random.bits() as u32
    }

    fn check(&mut self, condition: &Op) -> bool {
        match condition {
            Op::KnowsIntruder => self.guard().intruder.is_some(),
            _ => self.guard().noise.is_some(),
        }
    }

    /// Starts sounds and animations. Doing it here plays them once, however long the action runs.
    fn enter(&mut self, action: &Op, _: &mut u32) {
        let (animation, sound) = match action {
            Op::Chase => ("run", (!self.is_within(REACH_M)).then_some("Halt!")),
            Op::Attack => ("on guard", None),
            Op::Investigate => ("run", Some("Who's there?")),
            Op::LookAround => ("peer", Some("Hm.")),
            _ => ("walk", None),
        };
        self.stage.cues.push(Cue { guard: self.index, animation, sound });
    }

    fn tick(&mut self, action: &Op, frames: &mut u32) -> Status {
        let status = match action {
            Op::Chase => self.chase(),
            Op::Attack => self.attack(frames),
            Op::Investigate => self.investigate(),
            Op::LookAround => Some(self.look_around(frames)),
            _ => Some(self.patrol(frames)),
        };
        status.unwrap_or(Status::Failure)
    }

    /// Returns the attack token. Every attack ends here exactly once, whether it hits, is aborted
    /// or is interrupted, so no token can be lost.
    fn exit(&mut self, action: &Op, _: &mut u32, _: Exit) {
        if *action == Op::Attack {
            self.stage.tokens.give_back(self.index);
        }
    }
}

impl Turn<'_, '_> {
    fn guard(&mut self) -> &mut Guard {
        &mut self.stage.guards[self.index]
    }

    /// Sends the guard toward `goal`, and returns whether it is already within `near` of it.
    fn go(&mut self, goal: Vec2, speed: f32, near: f32) -> bool {
        let place = self.guard().place;
        let is_there = place.distance(goal) <= near && self.stage.level.map.is_clear(place, goal);
        self.guard().errand = if is_there { None } else { Some((goal, speed)) };
        is_there
    }

    fn patrol(&mut self, idled: &mut u32) -> Status {
        let (path, passed) = (&self.stage.level.settings.guards[self.index], self.guard().passed);
        *idled += u32::from(self.go(path.place(passed), WALK_SPEED, ARRIVED_M));
        if *idled as f32 * FRAME_S <= path.idle_seconds(passed) || path.ends_at(passed) {
            return Status::Running;
        }
        self.guard().passed += 1;
        Status::Success
    }

    /// This and the next two actions return `None` if they have no target, which counts as failure.
    fn chase(&mut self) -> Option<Status> {
        let (goal, _) = self.guard().intruder?;
        self.go(goal, RUN_SPEED, CLOSE_M);
        let is_close = self.is_within(CLOSE_M);
        if !is_close && self.guard().errand.is_none() {
            // The guard has reached the last known position, and the intruder is not there.
            self.look_around(&mut 0);
        }
        Some(if is_close { Status::Success } else { Status::Running })
    }

    fn attack(&mut self, wound_up: &mut u32) -> Option<Status> {
        self.guard().intruder?;
        if !self.is_within(REACH_M) {
            return None;
        }
        let intruder = self.stage.intruder.place;
        let way = intruder - self.guard().place;
        self.guard().turn_toward(way);
        self.go(intruder, WALK_SPEED, CLOSE_M);
        *wound_up = if self.stage.tokens.ask(self.index) { *wound_up + 1 } else { 0 };
        if *wound_up == 1 {
            let strike = Cue { guard: self.index, animation: "strike", sound: Some("Hah!") };
            self.stage.cues.push(strike);
        }
        if *wound_up < WIND_UP_FRAMES {
            return Some(Status::Running);
        }
        self.guard().hits += 1;
        Some(Status::Success)
    }

    fn investigate(&mut self) -> Option<Status> {
        let goal = self.guard().noise?;
        if !self.go(goal, RUN_SPEED, ARRIVED_M) {
            return Some(Status::Running);
        }
        self.guard().noise = None;
        Some(Status::Success)
    }

    fn look_around(&mut self, turned: &mut u32) -> Status {
        let guard = self.guard();
        guard.turn_toward(Vec2::from_angle(TAU / LOOK_FRAMES as f32).rotate(guard.facing));
        *turned += 1;
        if *turned < LOOK_FRAMES { Status::Running } else { Status::Success }
    }

    fn is_within(&self, distance: f32) -> bool {
        let (place, intruder) = (self.stage.guards[self.index].place, self.stage.intruder.place);
        place.distance(intruder) <= distance && self.stage.level.map.is_clear(place, intruder)
    }
}
