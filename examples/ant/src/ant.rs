//! The game: an ant on a trail, and what its tree can ask and do.

use bt_lab::evolve::chromosome::runtime::{Game, Status};

use crate::trail::Trail;

/// The game's own type for its nodes.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    FoodAhead,
    Move,
    /// So many quarter turns to the right.
    Turn(usize),
}

/// All that changes in a game.
#[derive(Clone, Debug)]
pub struct Ant {
    pub(crate) trail: Trail,
    pub(crate) place: [usize; 2],
    /// In quarter turns from the east toward the south.
    pub(crate) heading: usize,
    pub(crate) steps: u32,
    /// The ticks since its last step.
    pub(crate) idle: u32,
}

impl Ant {
    /// At the top left, facing east.
    pub(crate) fn new(mut trail: Trail) -> Self {
        trail.eat([0, 0]);
        Self { trail, place: [0, 0], heading: 0, steps: 0, idle: 1 }
    }

    fn ahead(&self) -> [usize; 2] {
        let (axis, mut place) = (self.heading % 2, self.place);
        let last = self.trail.size[axis] - 1;
        place[axis] = match (self.heading < 2, place[axis]) {
            (true, at) if at == last => 0,
            (true, at) => at + 1,
            (false, at) => at.checked_sub(1).unwrap_or(last),
        };
        place
    }
}

impl Game for Ant {
    type Node = Op;
    /// Whether an action has taken its step.
    type Memory = bool;

    /// A step takes a tenth of a second.
    fn now(&self) -> u64 {
        100_000 * u64::from(self.steps)
    }

    /// The game has no chance in it.
    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, _food_ahead: &Op) -> bool {
        self.trail.has_food(self.ahead())
    }

    /// An action takes its step in one tick and succeeds in the next, so no tick has two steps.
    fn tick(&mut self, action: &Op, has_acted: &mut bool) -> Status {
        if std::mem::replace(has_acted, true) {
            return Status::Success;
        } else if self.idle == 0 {
            // A parallel node has already taken this tick's step.
            *has_acted = false;
            return Status::Running;
        }
        match action {
            Op::Turn(quarters) => self.heading = (self.heading + quarters) % 4,
            _ => self.place = self.ahead(),
        }
        self.trail.eat(self.place);
        (self.steps, self.idle) = (self.steps + 1, 0);
        Status::Running
    }
}
