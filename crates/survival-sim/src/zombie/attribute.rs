//! The numbers that describe a zombie's situation, for threshold conditions and for learning from
//! demonstration.

use super::{Mind, Scene};
use crate::body::Body;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Attribute {
    /// The distance to its target, in metres.
    EnemyDistance,
    /// The seconds since it last sensed a human.
    SinceSensed,
}

impl Attribute {
    /// Returns the attribute's maximum. This is also its value when there is nothing to measure.
    pub(crate) fn most(self) -> f32 {
        match self {
            Self::EnemyDistance => 15.0,
            Self::SinceSensed => 30.0,
        }
    }

    pub(crate) fn of(self, mind: &Mind, body: &Body, scene: &Scene<'_>) -> f32 {
        let value = match self {
            Self::EnemyDistance => {
                mind.enemy.map(|human| scene.humans[human].place.at.distance(body.place.at))
            }
            Self::SinceSensed => {
                mind.last_known.map(|_| scene.arena.seconds(scene.step - mind.sensed_at) as f32)
            }
        };
        value.map_or(self.most(), |value| value.min(self.most()))
    }
}
