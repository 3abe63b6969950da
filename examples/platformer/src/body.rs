//! Boxes that move and collide with tiles. All lengths are integers, so a game plays the same on
//! every machine.

use crate::Level;

/// The side of a tile. Speeds are in these units per frame, and y points up.
pub(crate) const TILE: i32 = 256;

pub(crate) fn tile(length: i32) -> i32 {
    length.div_euclid(TILE)
}

/// A box that is at most one tile wide. `x` and `y` are the middle of its bottom edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub x: i32,
    pub y: i32,
    pub half_width: i32,
    pub height: i32,
}

impl Body {
    /// Creates a body that stands in the middle of a tile.
    pub(crate) fn new([column, row]: [i32; 2], half_width: i32, height: i32) -> Self {
        Self { x: column * TILE + TILE / 2, y: row * TILE, half_width, height }
    }

    /// The tile that it counts as being in.
    pub(crate) fn cell(self) -> [i32; 2] {
        [tile(self.x), tile(self.y + TILE / 2)]
    }

    pub(crate) fn top(self) -> i32 {
        self.y + self.height
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        (self.x - other.x).abs() < self.half_width + other.half_width
            && self.y < other.top()
            && other.y < self.top()
    }

    pub(crate) fn is_blocked(self, level: &Level) -> bool {
        let (bottom, top) = (tile(self.y), tile(self.top() - 1));
        let sides = [self.x - self.half_width, self.x + self.half_width - 1];
        sides.iter().any(|&x| level.strip([tile(x), bottom], top - bottom + 1) != 0)
    }

    /// Moves sideways by less than a tile, or up to a wall. Returns whether the way was free.
    pub(crate) fn slide(&mut self, by: i32, level: &Level) -> bool {
        self.x += by;
        let is_free = !self.is_blocked(level);
        if !is_free && by > 0 {
            self.x = tile(self.x + self.half_width - 1) * TILE - self.half_width;
        } else if !is_free {
            self.x = (tile(self.x - self.half_width) + 1) * TILE + self.half_width;
        }
        is_free
    }

    /// Like [`slide`](Self::slide), but moves up, or down if `by` is negative.
    pub(crate) fn rise(&mut self, by: i32, level: &Level) -> bool {
        self.y += by;
        let is_free = !self.is_blocked(level);
        if !is_free && by > 0 {
            self.y = tile(self.top() - 1) * TILE - self.height;
        } else if !is_free {
            self.y = (tile(self.y) + 1) * TILE;
        }
        is_free
    }
}
