//! Updates what zombies see and hear. This happens automatically, outside their trees.

use glam::Vec2;

use crate::Arena;
use crate::body::Crowd;
use crate::chance::Chance;
use crate::space::{Sweep, within_angle, within_range};
use crate::zombie::Mind;

#[derive(Clone, Debug)]
pub(crate) struct Perception {
    humans: Sweep,
}

impl Perception {
    pub(crate) fn new(arena: &Arena, crowd: &Crowd) -> Self {
        let humans = crowd.humans().iter().map(|human| human.place.at);
        Self { humans: Sweep::new(arena.bounds.size(), humans) }
    }

    pub(crate) fn update(
        &mut self,
        arena: &Arena,
        crowd: &mut Crowd,
        minds: &mut [Mind],
        chance: &mut Chance,
        step: u32,
    ) {
        let rules = &arena.tuning.zombie;
        let (bodies, humans) = crowd.bodies.split_at_mut(minds.len());
        self.humans.update(humans, |human| human.place.at);
        // Each step updates only some of the zombies. Spawn positions are random, so no index has
        // an advantage.
        for zombie in
            ((step % rules.sense_steps) as usize..minds.len()).step_by(rules.sense_steps as usize)
        {
            let (mind, at) = (&mut minds[zombie], bodies[zombie].place.at);
            let mut nearest = (rules.sense_range * rules.sense_range, None);
            self.humans.near(at, rules.sense_range, &mut mind.bookmark, |human| {
                let offset = humans[human].place.at - at;
                if offset.length_squared() <= nearest.0
                    && humans[human].alive
                    && senses(arena, at, mind.facing, offset, chance)
                {
                    nearest = (offset.length_squared(), Some(human));
                }
            });
            if let Some(human) = nearest.1 {
                mind.sense(human, humans[human].place, step);
            }
        }
    }
}

/// Returns whether a zombie at the position `at` sees or hears a human at `offset` from it.
#[inline(never)]
fn senses(arena: &Arena, at: Vec2, facing: Vec2, offset: Vec2, chance: &mut Chance) -> bool {
    let rules = &arena.tuning.zombie;
    if within_range(offset, rules.muffled_hearing_range) {
        return true;
    }
    let in_the_open = within_range(offset, rules.hearing_range)
        || (within_range(offset, rules.sight_range)
            && within_angle(facing, offset, rules.sight_cos)
            && chance.unit() * offset.length() < rules.sure_sight_range);
    in_the_open && arena.sight.is_clear(at, at + offset)
}
