//! Finding the bodies near a point, by keeping them sorted along the longer side of the field.
//!
//! Bodies move little in a step, so the order is nearly free to keep. The cost for each body grows
//! with the square root of their number, but at the paper's density it takes thousands of bodies
//! before that adds up to what a grid costs from the start.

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

    /// Takes each body's new position.
    #[inline]
    pub(crate) fn update(&mut self, position: impl Fn(usize) -> Vec2) {
        let (entries, mut furthest) = (&mut self.entries[..], f32::MIN);
        for mut place in 0..entries.len() {
            let body = entries[place].body;
            let at = turned(position(body), self.is_tall);
            if at.x >= furthest {
                (furthest, entries[place].at) = (at.x, at);
                continue;
            }
            while place > 0 && entries[place - 1].at.x > at.x {
                entries[place] = entries[place - 1];
                place -= 1;
            }
            entries[place] = Entry { at, body };
        }
    }

    /// Visits each pair of bodies that are closer than a distance along both axes.
    #[inline]
    pub(crate) fn pairs(&self, distance: f32, mut visit: impl FnMut(usize, usize)) {
        let mut rest = &self.entries[..];
        while let [one, others @ ..] = rest {
            for other in others.iter().take_while(|other| other.at.x < one.at.x + distance) {
                if (other.at.y - one.at.y).abs() < distance {
                    visit(one.body, other.body);
                }
            }
            rest = others;
        }
    }

    /// Visits each body that is within a distance of a point along both axes.
    #[inline]
    pub(crate) fn near(&self, at: Vec2, distance: f32, mut visit: impl FnMut(usize)) {
        let at = turned(at, self.is_tall);
        let first = self.entries.partition_point(|entry| entry.at.x < at.x - distance);
        for entry in self.entries[first..].iter().take_while(|entry| entry.at.x <= at.x + distance)
        {
            if (entry.at.y - at.y).abs() <= distance {
                visit(entry.body);
            }
        }
    }
}

#[inline]
fn turned(at: Vec2, is_tall: bool) -> Vec2 {
    if is_tall { at.yx() } else { at }
}
