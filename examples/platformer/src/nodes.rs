//! The conditions and actions of the hero's tree. `x` counts tiles to the right of the one that holds its feet, and
//! `y` tiles up. Each action holds its button down for as long as it runs, and never ends by itself.

use bt_derive::nodes;
use bt_derive::runtime::{Game, Status};

use crate::Attempt;
use crate::game::{FRAMES_A_SECOND, Sense};

#[nodes(pub Op, primitives = include_str!("../data/primitives.kdl"))]
impl Game for Attempt {
    fn now(&self) -> u64 {
        u64::from(self.frame) * 1_000_000 / u64::from(FRAMES_A_SECOND)
    }

    /// The game is deterministic, so a random selector gets the same numbers in every attempt.
    fn random(&mut self) -> u32 {
        bt_lab::evolve::operators::Random::new(self.frame.into()).bits() as u32
    }

    /// Is an enemy in this cell of the field?
    #[condition]
    fn enemy(&mut self, #[param(-2..=2)] x: i32, #[param(-2..=2)] y: i32) -> bool {
        self.notices(Sense::Enemy([x, y]))
    }

    /// Is this cell of the field solid?
    #[condition]
    fn obstacle(&mut self, #[param(-2..=2)] x: i32, #[param(-2..=2)] y: i32) -> bool {
        self.notices(Sense::Obstacle([x, y]))
    }

    /// Is the hero on the ground?
    #[condition]
    fn can_jump(&mut self) -> bool {
        self.notices(Sense::CanJump)
    }

    /// Is the sling loaded?
    #[condition]
    fn can_shoot(&mut self) -> bool {
        self.notices(Sense::CanShoot)
    }

    /// Runs to the left.
    #[action]
    fn left(&mut self) -> Status {
        self.pressed.left = true;
        Status::Running
    }

    /// Runs to the right.
    #[action]
    fn right(&mut self) -> Status {
        self.pressed.right = true;
        Status::Running
    }

    /// Jumps, and the higher the longer it lasts.
    #[action]
    fn jump(&mut self) -> Status {
        self.pressed.jump = true;
        Status::Running
    }

    /// Ducks, and slides to a stop.
    #[action]
    fn crouch(&mut self) -> Status {
        self.pressed.crouch = true;
        Status::Running
    }

    /// Slings a stone ahead.
    #[action]
    fn shoot(&mut self) -> Status {
        self.pressed.shoot = true;
        Status::Running
    }
}

impl Attempt {
    fn notices(&mut self, sense: Sense) -> bool {
        self.senses() & sense.bit() != 0
    }
}
