//! Precomputes the geometry of a map for one set of rules.

use bt_chromosome::Diagnostic;
use glam::Vec2;

use crate::space::fan::Surroundings;
use crate::space::{Mesh, Place, Rect, Sight, Signposts};
use crate::tuning::Tuning;
use crate::{Map, Rules};

/// A [`Map`] prepared for a set of [`Rules`], with its navigation mesh and line-of-sight tables.
/// Build it once and play any number of trials in it. It is immutable, so threads can share it. Its
/// size is linear in the number of obstacles.
///
/// The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Arena {
    pub(crate) rules: Rules,
    pub(crate) tuning: Tuning,
    pub(crate) bounds: Rect,
    #[cfg(feature = "evolve")]
    pub(crate) obstacles: Vec<Rect>,
    pub(crate) mesh: Mesh,
    pub(crate) signposts: Signposts,
    pub(crate) sight: Sight,
    pub(crate) surroundings: Surroundings,
    pub(crate) waypoints: Vec<Place>,
    zombies: usize,
}

impl Arena {
    /// Prepares a map. Fails if a rule is out of range, if the map has no room for a body, or if a
    /// waypoint is blocked.
    pub fn new(map: &Map, rules: &Rules) -> Result<Self, Diagnostic> {
        rules.check().map_err(|bad| Diagnostic::error(format!("`{}` {}", bad.key, bad.problem)))?;
        let tuning = Tuning::new(rules);
        let radius = tuning.body_radius;
        let bounds = Rect { min: Vec2::ZERO, max: map.size };
        let blocked: Vec<Rect> = map.obstacles.iter().map(|rect| rect.grown(radius)).collect();
        let mesh = Mesh::new(bounds.grown(-radius), &blocked).ok_or_else(|| {
            Diagnostic::error(format!("the map has no free space for a body of radius {radius}"))
                .at(map.location.clone())
        })?;
        let waypoints = map.waypoints.iter().map(|(at, location)| {
            mesh.locate(*at).ok_or_else(|| {
                Diagnostic::error("no body can stand on this waypoint")
                    .at(location.clone())
                    .with_help(format!("keep it {radius} clear of obstacles and the map's edge"))
            })
        });
        let human_reach = tuning.human.sight_range.max(tuning.human.choice_radius + radius);
        Ok(Self {
            waypoints: waypoints.collect::<Result<_, _>>()?,
            signposts: Signposts::new(&mesh, map.size),
            sight: Sight::new(bounds, &map.obstacles),
            surroundings: Surroundings::new(bounds, &map.obstacles, human_reach),
            zombies: rules.zombies.unwrap_or(map.zombies),
            rules: rules.clone(),
            #[cfg(feature = "evolve")]
            obstacles: map.obstacles.clone(),
            tuning,
            bounds,
            mesh,
        })
    }

    /// Returns the number of zombies: the one in the rules if they give one, and otherwise the
    /// map's.
    pub fn zombies(&self) -> usize {
        self.zombies
    }

    /// Returns the number of steps in a trial.
    pub fn steps(&self) -> u32 {
        self.tuning.trial_steps
    }

    pub(crate) fn seconds(&self, steps: u32) -> f64 {
        (u64::from(steps) * self.tuning.step_micros) as f64 / 1e6
    }
}
