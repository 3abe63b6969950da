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

/// What one human needs from the trial to play one step.
pub(crate) struct Turn<'a> {
    pub arena: &'a Arena,
    pub crowd: &'a mut Crowd,
    pub chance: &'a mut Chance,
    /// The index of the human's body in the crowd.
    pub index: usize,
    pub step: u32,
}

impl Turn<'_> {
    fn body(&mut self) -> &mut Body {
        &mut self.crowd.bodies[self.index]
    }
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

    /// Plays one step of the script.
    pub(crate) fn act(&mut self, turn: &mut Turn<'_>) {
        let rules = &turn.arena.tuning.human;
        if self.is_due(turn) {
            self.goal = self.choose(turn, Weights::scripted(rules));
        }
        if turn.body().alive {
            self.go(rules, turn.body(), self.threat.is_some());
        }
    }

    /// Plays one step in the direction that a player has chosen.
    #[cold]
    pub(crate) fn obey(&mut self, (direction, sprints): (Vec2, bool), turn: &mut Turn<'_>) {
        self.look_if_due(turn);
        let rules = &turn.arena.tuning.human;
        let goal = turn.body().place.at + direction * rules.sprint_stride;
        self.goal = if direction == Vec2::ZERO { None } else { Some(goal) };
        if turn.body().alive {
            self.go(rules, turn.body(), sprints && self.goal.is_some());
        }
    }

    /// Returns the fraction of stamina that is left.
    pub(crate) fn stamina(&self, arena: &Arena) -> f64 {
        self.stamina as f64 / arena.tuning.human.full_stamina as f64
    }

    /// Returns whether it is time to look around and choose again. A dead human respawns at that
    /// time.
    #[inline]
    fn is_due(&mut self, turn: &mut Turn<'_>) -> bool {
        let arena = turn.arena;
        if turn.step != self.next_turn {
            return false;
        }
        if !turn.body().alive {
            *turn.body() = Body::new(&arena.mesh, arena.mesh.random_place(turn.chance));
            *self = Self { life: self.life, ..Self::new(arena, turn.step, turn.chance) };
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

    /// Looks for zombies if it is time to, without choosing a place.
    fn look_if_due(&mut self, turn: &mut Turn<'_>) {
        if self.is_due(turn) {
            let at = turn.body().place.at;
            self.threat = Flight::new(turn.arena, turn.crowd, at, 1.0, self.bookmark).threat();
        }
    }

    /// Looks for zombies, and picks a place to go to.
    fn choose(&mut self, turn: &mut Turn<'_>, weights: Weights) -> Option<Vec2> {
        let (arena, at) = (turn.arena, turn.body().place.at);
        // If no place on the ring can be reached, as in a tight corner, try a smaller ring.
        [1.0, 0.5, 0.25, 0.125].into_iter().find_map(|share| {
            let radius = arena.tuning.human.choice_radius * share;
            let flight = Flight::new(arena, turn.crowd, at, radius, self.bookmark);
            self.threat = flight.threat();
            flight.choose(self.heading, weights, turn.chance)
        })
    }
}
