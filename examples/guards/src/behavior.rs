//! The conditions and actions of a guard's tree.

use std::f32::consts::TAU;

use bt_derive::nodes;
use bt_derive::runtime::{Game, Status};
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

/// The part of the game that one guard's tree can use during one tick.
pub(crate) struct Turn<'a, 'l> {
    pub stage: &'a mut Stage<'l>,
    pub index: usize,
}

/// An action returns `None` if it has no target, which counts as failure.
#[nodes(pub(crate) Op, keys(intruder, noise), primitives = include_str!("../data/primitives.kdl"))]
impl Game for Turn<'_, '_> {
    /// The frames that an action has spent idling, winding up or turning.
    type Memory = u32;

    fn now(&self) -> u64 {
        u64::from(self.stage.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    fn random(&mut self) -> u32 {
        self.stage.random.bits() as u32
    }

    /// Has it seen the intruder in the last three seconds?
    #[condition(tests(intruder))]
    fn knows_intruder(&mut self) -> bool {
        self.guard().intruder.is_some()
    }

    /// Is there a noise that it has not looked into?
    #[condition(tests(noise))]
    fn heard_noise(&mut self) -> bool {
        self.guard().noise.is_some()
    }

    /// Walks to the next point of its path, and idles there.
    #[action]
    fn patrol(&mut self, idled: &mut u32) -> Status {
        let (path, passed) = (&self.stage.level.settings.guards[self.index], self.guard().passed);
        *idled += u32::from(self.go(path.place(passed), WALK_SPEED, ARRIVED_M));
        if *idled as f32 * FRAME_S <= path.idle_seconds(passed) || path.ends_at(passed) {
            return Status::Running;
        }
        self.guard().passed += 1;
        Status::Success
    }

    #[enter(patrol)]
    fn start_walking(&mut self) {
        self.cue("walk", None);
    }

    /// Runs to the intruder, and succeeds within reach of him.
    #[action(reads(intruder))]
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

    #[enter(chase)]
    fn shout(&mut self) {
        self.cue("run", (!self.is_within(REACH_M)).then_some("Halt!"));
    }

    /// Asks for a token, winds up and strikes. It fails once he is out of reach.
    #[action(reads(intruder))]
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
            self.cue("strike", Some("Hah!"));
        }
        if *wound_up < WIND_UP_FRAMES {
            return Some(Status::Running);
        }
        self.guard().hits += 1;
        Some(Status::Success)
    }

    #[enter(attack)]
    fn draw_sword(&mut self) {
        self.cue("on guard", None);
    }

    /// Every attack ends here exactly once, whether it hits, is aborted or is interrupted, so no token can be lost.
    #[exit(attack)]
    fn return_token(&mut self) {
        self.stage.tokens.give_back(self.index);
    }

    /// Runs to the noise.
    #[action(reads(noise), clears(noise))]
    fn investigate(&mut self) -> Option<Status> {
        let goal = self.guard().noise?;
        if !self.go(goal, RUN_SPEED, ARRIVED_M) {
            return Some(Status::Running);
        }
        self.guard().noise = None;
        Some(Status::Success)
    }

    #[enter(investigate)]
    fn call_out(&mut self) {
        self.cue("run", Some("Who's there?"));
    }

    /// Turns once on the spot.
    #[action]
    fn look_around(&mut self, turned: &mut u32) -> Status {
        let guard = self.guard();
        guard.turn_toward(Vec2::from_angle(TAU / LOOK_FRAMES as f32).rotate(guard.facing));
        *turned += 1;
        if *turned < LOOK_FRAMES { Status::Running } else { Status::Success }
    }

    #[enter(look_around)]
    fn peer(&mut self) {
        self.cue("peer", Some("Hm."));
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

    /// Starts an animation and a sound. An action does this when it is entered, so they play once however long it runs.
    fn cue(&mut self, animation: &'static str, sound: Option<&'static str>) {
        self.stage.cues.push(Cue { guard: self.index, animation, sound });
    }

    fn is_within(&self, distance: f32) -> bool {
        let (place, intruder) = (self.stage.guards[self.index].place, self.stage.intruder.place);
        place.distance(intruder) <= distance && self.stage.level.map.is_clear(place, intruder)
    }
}
