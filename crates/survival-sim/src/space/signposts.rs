//! Precomputed routes to a few landmarks, so that starting a long path needs no search.

use glam::Vec2;

use super::funnel::pull_tight;
use super::grid::Grid;
use super::{Mesh, Pathfinder, Place};

/// A goal further than this is approached by way of the landmark near it.
const FAR_M: f32 = 72.0;
const SPACING_M: f32 = 24.0;

/// The maximum total size of the route tables. A huge map gets fewer landmarks to stay below it.
const MAX_ENTRIES: usize = 2 << 20;

#[derive(Debug)]
pub(crate) struct Signposts {
    grid: Grid,
    /// For each cell, a landmark in it and the door that leads toward that landmark from each room.
    landmarks: Vec<Option<(Place, Vec<u32>)>>,
}

impl Signposts {
    pub(crate) fn new(mesh: &Mesh, size: Vec2) -> Self {
        let grid = Grid::new(size, SPACING_M, (MAX_ENTRIES / mesh.rooms.len()).max(1));
        let mut places: Vec<Option<Place>> = vec![None; grid.cells()];
        for (room, rect) in
            (0..).zip(mesh.rooms.iter().map(|room| room.rect)).filter(|_| size.length() > FAR_M)
        {
            let at = rect.min.midpoint(rect.max);
            places[grid.cell(at)].get_or_insert(Place { at, room });
        }
        let mut pathfinder = Pathfinder::new(mesh);
        let mut landmark = |place| (place, pathfinder.doors_toward(mesh, place));
        Self { grid, landmarks: places.into_iter().map(|place| place.map(&mut landmark)).collect() }
    }

    /// Fills `out` with the first corners toward a distant goal. Returns `false` if the goal is too
    /// close or no landmark leads there.
    pub(crate) fn lead(&self, mesh: &Mesh, from: Place, to: Vec2, out: &mut [Vec2]) -> bool {
        let Some((landmark, doors)) = &self.landmarks[self.grid.cell(to)] else { return false };
        let next_door = |room: u32| mesh.doors.get(doors[room as usize] as usize).copied();
        from.at.distance_squared(to) > FAR_M * FAR_M
            && mesh.connected(from, *landmark)
            && pull_tight(from, landmark.at, next_door, out) == out.len()
    }
}
