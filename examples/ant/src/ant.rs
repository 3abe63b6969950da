//! The game itself: an ant on a trail, and the conditions and actions that its tree can use.

use bt_lab::evolve::chromosome::runtime::{Game, Status};

use crate::trail::Trail;

/// The ant's conditions and actions. `Meadow::bind` creates one for each of them in a tree.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// The condition `food_ahead`: whether the cell in front of the ant has a pellet.
    FoodAhead,
    /// The action `move`: step into the cell in front.
    Move,
    /// The actions `left` and `right`: turn right by this many quarter turns.
    Turn(usize),
}

/// The state of one game: the ant, and the pellets that are left.
#[derive(Clone, Debug)]
pub struct Ant {
    pub(crate) trail: Trail,
    /// The ant's cell, as `[x, y]`.
    pub(crate) place: [usize; 2],
    /// The direction that the ant faces: 0 is east, 1 south, 2 west and 3 north.
    pub(crate) heading: usize,
    /// The number of moves and turns so far.
    pub(crate) steps: u32,
    /// The number of ticks since the ant's last step. It is 0 if the ant has already stepped in
    /// this tick.
    pub(crate) idle: u32,
}

impl Ant {
    /// Starts a game with the ant at the top left, facing east.
    pub(crate) fn new(mut trail: Trail) -> Self {
        trail.eat([0, 0]);
        Self { trail, place: [0, 0], heading: 0, steps: 0, idle: 1 }
    }

    /// Returns the cell in front of the ant. The grid wraps around at its edges.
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

/// The tree engine calls these methods when it ticks the ant's tree.
impl Game for Ant {
    type Node = Op;
    /// Each running action remembers whether it has taken its step.
    type Memory = bool;

    /// Returns the game time in microseconds, for timers such as `wait`. A step takes a tenth of a
    /// second.
    fn now(&self) -> u64 {
        100_000 * u64::from(self.steps)
    }

    /// Only random selectors call this. The game is deterministic, so it returns a constant.
    fn random(&mut self) -> u32 {
        0
    }

    /// Evaluates a condition. `food_ahead` is the only one, so there is nothing to match on.
    fn check(&mut self, _food_ahead: &Op) -> bool {
        self.trail.has_food(self.ahead())
    }

    /// Runs an action. It takes its step in one tick and succeeds in the next, so that a sequence
    /// of actions cannot take two steps in one tick.
    fn tick(&mut self, action: &Op, has_acted: &mut bool) -> Status {
        if *has_acted {
            return Status::Success;
        }
        if self.idle == 0 {
            // Another child of a parallel node has already taken this tick's step, so wait.
            return Status::Running;
        }
        *has_acted = true;
        match action {
            Op::Turn(quarters) => self.heading = (self.heading + quarters) % 4,
            _ => self.place = self.ahead(),
        }
        self.trail.eat(self.place);
        (self.steps, self.idle) = (self.steps + 1, 0);
        Status::Running
    }
}
