//! Axis-aligned rectangles.

use glam::{Vec2, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    #[inline]
    pub(crate) fn around(centre: Vec2, reach: f32) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn area(self) -> f32 {
        self.size().element_product()
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns whether a point is inside the rectangle or on its edge.
    #[inline]
    pub(crate) fn contains(self, point: Vec2) -> bool {
        Vec4::from((self.min, point)).cmple(Vec4::from((point, self.max))).all()
    }

    /// Whether the two share more than an edge.
    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        Vec4::from((self.min, other.min)).cmplt(Vec4::from((other.max, self.max))).all()
    }

    #[inline]
    pub(crate) fn clamp(self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }
}
