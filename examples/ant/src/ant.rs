//! The game itself: an ant on a trail, and the conditions and actions that its tree can use.

use bt_derive::nodes;
use bt_derive::runtime::{Game, Status};

use crate::trail::Trail;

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

    /// An action takes its step in one tick and succeeds in the next, so that a sequence of actions cannot take two
    /// steps in one tick.
    fn step_once(&mut self, has_acted: &mut bool, step: impl FnOnce(&mut Self)) -> Status {
        if *has_acted {
            return Status::Success;
        }
        // Otherwise another child of a parallel node has taken this tick's step, and this one waits.
        if self.idle > 0 {
            step(self);
            self.trail.eat(self.place);
            (*has_acted, self.steps, self.idle) = (true, self.steps + 1, 0);
        }
        Status::Running
    }
}

/// The classic problem has the bare condition. Without this list, evolution would put it in a guard.
const PRIMITIVES: &str = "mapped { sequence; selector; food_ahead; move; left; right }";

#[nodes(pub Op, primitives = PRIMITIVES)]
impl Game for Ant {
    /// Each running action remembers whether it has taken its step.
    type Memory = bool;

    /// Returns the game time in microseconds, for timers such as `wait`. A step takes a tenth of a
    /// second.
    fn now(&self) -> u64 {
        100_000 * u64::from(self.steps)
    }

    /// Only random nodes call this. The game is deterministic, so it returns a constant.
    fn random(&mut self) -> u32 {
        0
    }

    /// Is there a pellet in the next cell?
    #[condition]
    fn food_ahead(&self) -> bool {
        self.trail.has_food(self.ahead())
    }

    /// Steps ahead, and eats what is there.
    #[action]
    fn r#move(&mut self, has_acted: &mut bool) -> Status {
        self.step_once(has_acted, |ant| ant.place = ant.ahead())
    }

    /// Turns left.
    #[action]
    fn left(&mut self, has_acted: &mut bool) -> Status {
        self.step_once(has_acted, |ant| ant.heading = (ant.heading + 3) % 4)
    }

    /// Turns right.
    #[action]
    fn right(&mut self, has_acted: &mut bool) -> Status {
        self.step_once(has_acted, |ant| ant.heading = (ant.heading + 1) % 4)
    }
}
