//! The scripted humans, who run away and never fight.

use glam::Vec2;

use crate::Arena;
use crate::body::{Body, Crowd};
use crate::chance::Chance;
use crate::tuning::{HumanTuning, PLACES};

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
}

/// What a human knows of the zombies in sight.
struct Threat {
    nearest: Option<Vec2>,
    /// For each place that it could go to, the squared distance to the closest of them.
    closest: [f32; PLACES],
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
                crowd.bodies[body] = Body::new(arena.mesh.random_place(chance));
                *self = Self::new(arena, step, chance);
            }
            self.next_turn += rules.think_steps;
            self.think(arena, crowd, crowd.bodies[body].place.at, chance);
        }
        let body = &mut crowd.bodies[body];
        if body.alive {
            let stride = self.stride(rules);
            let heading = self.goal.and_then(|goal| body.step_toward(goal, stride));
            self.heading = heading.unwrap_or(self.heading);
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
        // In a nook from which no place can be seen, it looks closer by.
        self.goal = [1.0, 0.5, 0.25, 0.125].into_iter().find_map(|share| {
            let places =
                rules.directions.map(|direction| at + direction * (rules.choice_radius * share));
            let threat = look_around(arena, crowd, at, &places);
            self.alarmed = threat.nearest.is_some();
            let scores = self.score(arena, at, &places, &threat);
            pick_good(&scores, rules.good_share, chance).map(|pick| places[pick])
        });
    }

    /// Each test gives from 0 to its weight. A place without a clear way to it gets less than zero.
    fn score(
        &self,
        arena: &Arena,
        at: Vec2,
        places: &[Vec2; PLACES],
        threat: &Threat,
    ) -> [f32; PLACES] {
        let rules = &arena.tuning.human;
        let mut scores = [-1.0; PLACES];
        let distances = threat.closest.map(f32::sqrt);
        let mut most = f32::MIN_POSITIVE;
        for (i, &place) in places.iter().enumerate() {
            if arena.mesh.is_in_field(place) && arena.mesh.is_walkable(at, place) {
                scores[i] = rules.heading_weight
                    * (0.5 + 0.5 * self.heading.dot(rules.directions[i])).max(0.0);
                most = if distances[i] > most { distances[i] } else { most };
            }
        }
        let Some(zombie) = threat.nearest else { return scores };
        let far_weight = rules.far_weight / most;
        for (i, score) in scores.iter_mut().enumerate().filter(|(_, score)| **score >= 0.0) {
            let hidden = !arena.sight.is_clear(zombie, places[i]);
            *score += far_weight * distances[i] + if hidden { rules.hidden_weight } else { 0.0 };
        }
        scores
    }
}

fn look_around(arena: &Arena, crowd: &Crowd, at: Vec2, places: &[Vec2; PLACES]) -> Threat {
    let mut threat = Threat { nearest: None, closest: [f32::INFINITY; PLACES] };
    let mut least = f32::INFINITY;
    crowd.zombies_near(at, arena.tuning.human.sight_range, |_, offset| {
        let zombie = at + offset;
        if arena.sight.is_clear(at, zombie) {
            if offset.length_squared() < least {
                (least, threat.nearest) = (offset.length_squared(), Some(zombie));
            }
            for (closest, place) in threat.closest.iter_mut().zip(places) {
                let distance = place.distance_squared(zombie);
                *closest = if distance < *closest { distance } else { *closest };
            }
        }
    });
    threat
}

/// A random one of the scores that reach a share of the best.
fn pick_good(scores: &[f32; PLACES], share: f32, chance: &mut Chance) -> Option<usize> {
    let enough =
        share * scores.iter().fold(0.0, |best, &score| if score > best { score } else { best });
    let mut good = (0..PLACES).filter(|&i| scores[i] >= enough);
    let count = good.clone().count() as u32;
    good.nth(chance.below(count.max(1)) as usize)
}
