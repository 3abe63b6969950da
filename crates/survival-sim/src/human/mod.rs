//! The humans, who run away and never fight. They follow a script, unless they are given trees.

mod brain;
mod flight;
pub(crate) mod life;

use glam::Vec2;

pub(crate) use brain::HumanBrain;
pub use brain::{HumanNode, compile_human};

use crate::Arena;
use crate::body::{Body, Crowd};
use crate::chance::Chance;
use crate::tuning::HumanTuning;
use flight::{Flight, Weights};
use life::Life;

#[derive(Clone, Debug)]
pub(crate) struct Human {
    pub health: f64,
    /// The step at which it next chooses where to go or, if it is dead, respawns.
    pub next_turn: u32,
    pub heading: Vec2,
    pub goal: Option<Vec2>,
    /// The distance to the nearest zombie that it saw when it last looked.
    pub threat: Option<f32>,
    stamina: u64,
    /// Whether it has run out of stamina and not yet recovered.
    is_exhausted: bool,
    /// The index in the sweep at which its last search for zombies began.
    pub bookmark: usize,
    pub life: Life,
}

impl Human {
    pub(crate) fn new(arena: &Arena, next_turn: u32, chance: &mut Chance) -> Self {
        Self {
            health: arena.rules.human.health,
            next_turn,
            heading: chance.direction(),
            goal: None,
            threat: None,
            stamina: arena.tuning.human.full_stamina,
            is_exhausted: false,
            bookmark: 0,
            life: Life::default(),
        }
    }

    /// Plays one step of the script. `body` is the index of this human's body.
    pub(crate) fn act(
        &mut self,
        arena: &Arena,
        crowd: &mut Crowd,
        body: usize,
        chance: &mut Chance,
        step: u32,
    ) {
        if self.takes_turn(arena, crowd, body, chance, step) {
            let weights = Weights::scripted(&arena.tuning.human);
            self.goal = self.choose(arena, crowd, crowd.bodies[body].place.at, weights, chance);
        }
        if crowd.bodies[body].alive {
            self.go(&arena.tuning.human, &mut crowd.bodies[body], self.threat.is_some());
        }
    }

    /// Plays one step in the direction that a player has chosen.
    #[cold]
    pub(crate) fn obey(
        &mut self,
        (direction, sprints): (Vec2, bool),
        arena: &Arena,
        crowd: &mut Crowd,
        body: usize,
        chance: &mut Chance,
        step: u32,
    ) {
        if self.takes_turn(arena, crowd, body, chance, step) {
            self.look(arena, crowd, crowd.bodies[body].place.at);
        }
        let (body, rules) = (&mut crowd.bodies[body], &arena.tuning.human);
        self.goal =
            (direction != Vec2::ZERO).then(|| body.place.at + direction * rules.sprint_stride);
        if body.alive {
            self.go(rules, body, sprints && self.goal.is_some());
        }
    }

    /// Returns the fraction of stamina that is left.
    pub(crate) fn stamina(&self, arena: &Arena) -> f64 {
        self.stamina as f64 / arena.tuning.human.full_stamina as f64
    }

    /// Returns whether it is time to look around and choose again. A dead human respawns at that
    /// time.
    #[inline]
    fn takes_turn(
        &mut self,
        arena: &Arena,
        crowd: &mut Crowd,
        body: usize,
        chance: &mut Chance,
        step: u32,
    ) -> bool {
        if step != self.next_turn {
            return false;
        }
        if !crowd.bodies[body].alive {
            crowd.bodies[body] = Body::new(&arena.mesh, arena.mesh.random_place(chance));
            *self = Self { life: self.life, ..Self::new(arena, step, chance) };
            self.life.respawns += 1;
        }
        self.next_turn += arena.tuning.human.think_steps;
        true
    }

    #[inline(always)]
    fn go(&mut self, rules: &HumanTuning, body: &mut Body, sprints: bool) {
        let stride = self.stride(rules, sprints);
        if let Some(goal) = self.goal {
            body.step_toward(goal, stride, &mut self.heading);
        }
    }

    /// Returns the distance to move in this step, and drains or refills stamina.
    #[inline(always)]
    fn stride(&mut self, rules: &HumanTuning, sprints: bool) -> f32 {
        if sprints && !self.is_exhausted {
            self.stamina = self.stamina.saturating_sub(rules.stamina_drain);
            self.is_exhausted = self.stamina == 0;
            return rules.sprint_stride;
        }
        self.stamina = rules.full_stamina.min(self.stamina + rules.stamina_refill);
        self.is_exhausted &= self.stamina < rules.recovered_stamina;
        rules.walk_stride
    }

    fn look(&mut self, arena: &Arena, crowd: &Crowd, at: Vec2) {
        self.threat = Flight::new(arena, crowd, at, 1.0, self.bookmark).threat();
    }

    /// Looks for zombies, and picks a place to go to.
    fn choose(
        &mut self,
        arena: &Arena,
        crowd: &Crowd,
        at: Vec2,
        weights: Weights,
        chance: &mut Chance,
    ) -> Option<Vec2> {
        // If no place on the ring can be reached, as in a tight corner, try a smaller ring.
        [1.0, 0.5, 0.25, 0.125].into_iter().find_map(|share| {
            let radius = arena.tuning.human.choice_radius * share;
            let flight = Flight::new(arena, crowd, at, radius, self.bookmark);
            self.threat = flight.threat();
            flight.choose(self.heading, weights, chance)
        })
    }
}
