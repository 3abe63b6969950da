//! Patrol paths, and a guard's progress along one.

use glam::{IVec2, Vec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::map::{Map, middle};

/// What a guard does at the last point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Route {
    /// It goes on to the first.
    Loop,
    /// It goes back the way that it came.
    Backtrack,
    /// It stays, and returns there after a fight.
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Path {
    route: Route,
    /// A column, a row, and the seconds to idle there.
    points: Vec<(i32, i32, f32)>,
    /// A guard that does not fight is only decoration, and ignores the intruder.
    #[serde(default = "yes")]
    pub fights: bool,
}

fn yes() -> bool {
    true
}

impl Path {
    /// Checks the path against the map. An error message is worded to follow "gives guard N".
    pub(crate) fn check(&self, map: &Map) -> Result<(), String> {
        let &(x, y, _) = self.points.first().ok_or("no point")?;
        let start = ivec2(x, y);
        for &(x, y, idle) in &self.points {
            let cell = ivec2(x, y);
            if !map.is_floor(cell) {
                return Err(format!("the point {x}, {y}, which is not on the floor"));
            } else if cell != start && map.next_cell(cell, start).is_none() {
                return Err(format!("the point {x}, {y}, which it cannot reach"));
            } else if !(idle.is_finite() && idle >= 0.0) {
                return Err(format!("an idle time of {idle} seconds"));
            }
        }
        Ok(())
    }

    /// Returns the index of the point to go to once `passed` points have been passed.
    fn point(&self, passed: usize) -> usize {
        let last = self.points.len() - 1;
        match self.route {
            Route::Loop => passed % (last + 1),
            Route::Backtrack => last - last.abs_diff(passed % (2 * last).max(1)),
            Route::Stop => passed.min(last),
        }
    }

    pub(crate) fn cell(&self, passed: usize) -> IVec2 {
        let (x, y, _) = self.points[self.point(passed)];
        ivec2(x, y)
    }

    pub(crate) fn place(&self, passed: usize) -> Vec2 {
        middle(self.cell(passed))
    }

    pub(crate) fn idle_seconds(&self, passed: usize) -> f32 {
        self.points[self.point(passed)].2
    }

    /// Returns whether the guard stays at that point for good.
    pub(crate) fn ends_at(&self, passed: usize) -> bool {
        self.point(passed) == self.point(passed + 1)
    }
}
