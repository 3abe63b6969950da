//! The conditions and actions of the hero's tree.

use bt_lab::evolve::chromosome::runtime::{Game, Status};
use bt_lab::evolve::chromosome::{Call, Diagnostic};

use crate::game::{FRAMES_A_SECOND, Sense};
use crate::{Attempt, Buttons};

/// One of the hero's conditions or actions.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// A condition that tests this bit of [`Attempt::senses`].
    Sense(u64),
    /// An action that holds a button down for as long as it runs.
    Hold(fn(&mut Buttons)),
}

pub(crate) fn bind(call: Call<'_>) -> Result<Op, Diagnostic> {
    let cell = || Ok::<_, Diagnostic>([call.integer("x")? as i32, call.integer("y")? as i32]);
    Ok(match call.name() {
        "enemy" => Op::Sense(Sense::Enemy(cell()?).bit()),
        "obstacle" => Op::Sense(Sense::Obstacle(cell()?).bit()),
        "can_jump" => Op::Sense(Sense::CanJump.bit()),
        "can_shoot" => Op::Sense(Sense::CanShoot.bit()),
        "left" => Op::Hold(|buttons| buttons.left = true),
        "right" => Op::Hold(|buttons| buttons.right = true),
        "jump" => Op::Hold(|buttons| buttons.jump = true),
        "crouch" => Op::Hold(|buttons| buttons.crouch = true),
        "shoot" => Op::Hold(|buttons| buttons.shoot = true),
        other => return Err(Diagnostic::error(format!("the hero has no node `{other}`"))),
    })
}

impl Game for Attempt {
    type Node = Op;
    type Memory = ();

    fn now(&self) -> u64 {
        u64::from(self.frame) * 1_000_000 / u64::from(FRAMES_A_SECOND)
    }

    /// The game is deterministic, so a random selector gets the same numbers in every attempt.
    fn random(&mut self) -> u32 {
        bt_lab::evolve::operators::Random::new(self.frame.into()).bits() as u32
    }

    fn check(&mut self, condition: &Op) -> bool {
        matches!(condition, Op::Sense(bit) if self.senses() & bit != 0)
    }

    fn tick(&mut self, action: &Op, (): &mut ()) -> Status {
        if let Op::Hold(press) = action {
            press(&mut self.pressed);
        }
        Status::Running
    }
}
