//! Finds nearby bodies by sweep and prune: the bodies are kept sorted along the longer side of the
//! field.
//!
//! Bodies move little in a step, so keeping them sorted is nearly free. The cost per body grows
//! with the square root of their number. At the paper's density, a grid would be faster only with
//! thousands of bodies.

use glam::{Vec2, Vec2Swizzles};

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The position, with the axis of the order first.
    at: Vec2,
    body: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    entries: Vec<Entry>,
    is_tall: bool,
}

impl Sweep {
    pub(crate) fn new(field: Vec2, positions: impl Iterator<Item = Vec2>) -> Self {
        let is_tall = field.y > field.x;
        let entry = |(body, at)| Entry { at: turned(at, is_tall), body };
        let mut entries: Vec<Entry> = positions.enumerate().map(entry).collect();
        entries.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        Self { entries, is_tall }
    }

    /// Reads each body's new position and restores the order. Meanwhile it visits each pair of
    /// bodies that is closer than `distance` along both axes.
    #[inline(always)]
    pub(crate) fn update<B>(
        &mut self,
        bodies: &mut [B],
        position: impl Fn(&B) -> Vec2,
        distance: f32,
        mut visit: impl FnMut(&mut [B], usize, usize),
    ) {
        let (entries, mut furthest) = (&mut self.entries[..], f32::MIN);
        for place in 0..entries.len() {
            let body = entries[place].body;
            let at = turned(position(&bodies[body]), self.is_tall);
            entries[place].at = at;
            for other in
                entries[..place].iter().rev().take_while(|other| other.at.x > at.x - distance)
            {
                if (other.at.y - at.y).abs() < distance && other.at.x < at.x + distance {
                    visit(bodies, other.body, body);
                }
            }
            if at.x >= furthest {
                furthest = at.x;
            } else {
                sink_last(&mut entries[..=place]);
            }
        }
    }

    /// Visits each body that is within a distance of a point along both axes. The search starts from
    /// `bookmark`, which a caller keeps for its next search nearby.
    #[inline(always)]
    pub(crate) fn near(
        &self,
        at: Vec2,
        distance: f32,
        bookmark: &mut usize,
        mut visit: impl FnMut(usize),
    ) {
        let at = turned(at, self.is_tall);
        let is_before = |entry: &Entry| entry.at.x < at.x - distance;
        let mut first = *bookmark;
        while self.entries.get(first.wrapping_sub(1)).is_some_and(|entry| !is_before(entry)) {
            first -= 1;
        }
        while self.entries.get(first).is_some_and(is_before) {
            first += 1;
        }
        *bookmark = first;
        for entry in &self.entries[first..] {
            if entry.at.x > at.x + distance {
                break;
            }
            if (entry.at.y - at.y).abs() <= distance {
                visit(entry.body);
            }
        }
    }
}

/// Moves the last entry back to its place among the others, which are sorted.
#[inline]
fn sink_last(entries: &mut [Entry]) {
    for place in (1..entries.len()).rev() {
        if entries[place - 1].at.x <= entries[place].at.x {
            break;
        }
        entries.swap(place - 1, place);
    }
}

#[inline]
fn turned(at: Vec2, is_tall: bool) -> Vec2 {
    if is_tall { at.yx() } else { at }
}
