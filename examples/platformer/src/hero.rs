//! How the hero runs, jumps and ducks.

use crate::Level;
use crate::body::Body;

const HALF_WIDTH: i32 = 90;
const HEIGHT: i32 = 360;
const CROUCHED_HEIGHT: i32 = 180;

/// Five tiles a second, reached in 0.4 s on the ground.
const TOP_SPEED: i32 = 64;
const GRIP: i32 = 8;
const AIR_GRIP: i32 = 6;

/// A tap clears one tile, and a held button three.
const JUMP_SPEED: i32 = 152;
const GRAVITY: i32 = 32;
const GRAVITY_WHILE_HELD: i32 = 12;
const TOP_FALL_SPEED: i32 = 192;
const BOUNCE_SPEED: i32 = 110;

/// The buttons that are held down in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields need no explanation")]
pub struct Buttons {
    pub left: bool,
    pub right: bool,
    pub jump: bool,
    pub crouch: bool,
    pub shoot: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hero {
    pub body: Body,
    pub speed: [i32; 2],
    /// 1 to the right, and -1 to the left.
    pub facing: i32,
    pub is_on_ground: bool,
}

impl Hero {
    pub(crate) fn new(cell: [i32; 2]) -> Self {
        let body = Body::new(cell, HALF_WIDTH, HEIGHT);
        Self { body, speed: [0; 2], facing: 1, is_on_ground: true }
    }

    pub(crate) fn step(&mut self, buttons: Buttons, level: &Level) {
        let is_ducking = buttons.crouch && self.is_on_ground;
        let has_room =
            self.body.height == HEIGHT || !Body { height: HEIGHT, ..self.body }.is_blocked(level);
        self.body.height = if is_ducking || !has_room { CROUCHED_HEIGHT } else { HEIGHT };
        let way = i32::from(buttons.right) - i32::from(buttons.left);
        self.facing = if way == 0 { self.facing } else { way };
        self.run(if is_ducking { 0 } else { way }, level);
        self.fly(buttons.jump, level);
    }

    /// Moves horizontally. In the air there is no friction, so only a button changes the speed.
    fn run(&mut self, way: i32, level: &Level) {
        let grip = if self.is_on_ground { GRIP } else { AIR_GRIP * way.abs() };
        self.speed[0] += (way * TOP_SPEED - self.speed[0]).clamp(-grip, grip);
        if !self.body.slide(self.speed[0], level) {
            self.speed[0] = 0;
        }
    }

    fn fly(&mut self, is_held: bool, level: &Level) {
        let rise = if is_held && self.is_on_ground { JUMP_SPEED } else { self.speed[1] };
        let gravity = if is_held && rise > 0 { GRAVITY_WHILE_HELD } else { GRAVITY };
        let rise = (rise - gravity).max(-TOP_FALL_SPEED);
        let is_free = self.body.rise(rise, level);
        self.is_on_ground = !is_free && rise < 0;
        self.speed[1] = if is_free { rise } else { 0 };
    }

    pub(crate) fn bounce(&mut self) {
        (self.speed[1], self.is_on_ground) = (BOUNCE_SPEED, false);
    }
}
