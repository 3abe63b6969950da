//! What zombies see and hear. It happens outside their trees.

use glam::Vec2;

use crate::Arena;
use crate::body::Crowd;
use crate::chance::Chance;
use crate::space::{Buckets, within_angle, within_range};
use crate::zombie::Mind;

#[derive(Clone, Debug)]
pub(crate) struct Perception {
    humans: Buckets,
}

impl Perception {
    pub(crate) fn new(arena: &Arena) -> Self {
        let range = arena.tuning.zombie.sense_range;
        Self { humans: Buckets::new(arena.bounds.size(), arena.rules.humans, range) }
    }

    pub(crate) fn update(
        &mut self,
        arena: &Arena,
        crowd: &Crowd,
        minds: &mut [Mind],
        chance: &mut Chance,
        step: u32,
    ) {
        let (rules, humans) = (&arena.tuning.zombie, crowd.humans());
        self.humans.clear();
        for (index, human) in humans.iter().enumerate().filter(|(_, human)| human.alive) {
            self.humans.insert(index, human.place.at);
        }
        // Zombies take turns. Their order means nothing, since they spawn at random.
        for zombie in
            ((step % rules.sense_steps) as usize..minds.len()).step_by(rules.sense_steps as usize)
        {
            let (mind, at) = (&mut minds[zombie], crowd.bodies[zombie].place.at);
            let mut nearest = (rules.sense_range * rules.sense_range, None);
            self.humans.neighbours(at, |human| {
                let offset = humans[human].place.at - at;
                if offset.length_squared() <= nearest.0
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

/// Whether a zombie `at` a point senses a human at an offset from it.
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
