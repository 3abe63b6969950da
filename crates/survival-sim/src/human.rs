//! The scripted humans, who run away and never fight.

use glam::Vec2;

use crate::Arena;
use crate::body::{Body, Crowd};
use crate::chance::Chance;
use crate::flight::Flight;
use crate::tuning::HumanTuning;

#[derive(Clone, Debug)]
pub(crate) struct Human {
    pub health: f64,
    /// The step of its next choice of where to go; or, while it is dead, of its next life.
    pub next_turn: u32,
    pub heading: Vec2,
    goal: Option<Vec2>,
    pub alarmed: bool,
    stamina: u64,
    /// It has run out of stamina, and not yet recovered.
    spent: bool,
    /// Where its last search for zombies began.
    pub bookmark: usize,
}

impl Human {
    pub(crate) fn new(arena: &Arena, next_turn: u32, chance: &mut Chance) -> Self {
        Self {
            health: arena.rules.human.health,
            next_turn,
            heading: chance.direction(),
            goal: None,
            alarmed: false,
            stamina: arena.tuning.human.full_stamina,
            spent: false,
            bookmark: 0,
        }
    }

    /// Plays one step with the body of that index.
    pub(crate) fn act(
        &mut self,
        arena: &Arena,
        crowd: &mut Crowd,
        body: usize,
        chance: &mut Chance,
        step: u32,
    ) {
        let rules = &arena.tuning.human;
        if step == self.next_turn {
            if !crowd.bodies[body].alive {
                crowd.bodies[body] = Body::new(&arena.mesh, arena.mesh.random_place(chance));
                *self = Self::new(arena, step, chance);
            }
            self.next_turn += rules.think_steps;
            self.think(arena, crowd, crowd.bodies[body].place.at, chance);
        }
        let body = &mut crowd.bodies[body];
        if body.alive {
            let stride = self.stride(rules);
            if let Some(goal) = self.goal {
                body.step_toward(goal, stride, &mut self.heading);
            }
        }
    }

    /// How far it goes in this step, which uses or restores stamina.
    fn stride(&mut self, rules: &HumanTuning) -> f32 {
        if self.alarmed && !self.spent {
            self.stamina = self.stamina.saturating_sub(rules.stamina_drain);
            self.spent = self.stamina == 0;
            return rules.sprint_stride;
        }
        self.stamina = rules.full_stamina.min(self.stamina + rules.stamina_refill);
        self.spent &= self.stamina < rules.recovered_stamina;
        rules.walk_stride
    }

    fn think(&mut self, arena: &Arena, crowd: &Crowd, at: Vec2, chance: &mut Chance) {
        let rules = &arena.tuning.human;
        // In a nook from which no place can be reached, it looks closer by.
        self.goal = [1.0, 0.5, 0.25, 0.125].into_iter().find_map(|share| {
            let flight = Flight::new(arena, crowd, at, rules.choice_radius * share, self.bookmark);
            self.alarmed = flight.sees_zombie();
            flight.choose(self.heading, chance)
        });
    }
}
