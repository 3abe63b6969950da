//! What a replay can draw.

use serde::{Deserialize, Serialize};

/// A color by name. The viewer picks a shade of it that suits a light or a dark page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are what they say")]
pub enum Color {
    Gray,
    Blue,
    Green,
    Yellow,
    Orange,
    Red,
    Purple,
    Pink,
    Brown,
}

/// Something to draw in a replay. By default it is gray, and it moves and turns with its actor.
#[derive(Clone, Debug)]
pub struct Shape {
    form: Form<f32>,
    color: Color,
    at: Option<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Form<Length> {
    Disc { radius: Length },
    Ring { radius: Length },
    Dart { radius: Length },
    Rectangle { size: [Length; 2] },
    Outline { size: [Length; 2] },
    Cone { radius: Length, half_degrees: i32 },
    Line { offset: [Length; 2] },
    Link,
    Text { text: String },
}

/// A shape as it is stored, without its position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Look {
    form: Form<i32>,
    color: Color,
    is_placed: bool,
}

impl Shape {
    fn new(form: Form<f32>) -> Self {
        Self { form, color: Color::Gray, at: None }
    }

    /// A filled circle.
    pub fn disc(radius: f32) -> Self {
        Self::new(Form::Disc { radius })
    }

    /// The outline of a circle.
    pub fn ring(radius: f32) -> Self {
        Self::new(Form::Ring { radius })
    }

    /// A filled circle with a point, which shows the way that its actor faces.
    pub fn dart(radius: f32) -> Self {
        Self::new(Form::Dart { radius })
    }

    /// A filled rectangle of this width and height, centered on its position.
    pub fn rectangle(size: [f32; 2]) -> Self {
        Self::new(Form::Rectangle { size })
    }

    /// The outline of a rectangle of this width and height.
    pub fn outline(size: [f32; 2]) -> Self {
        Self::new(Form::Outline { size })
    }

    /// A translucent sector of a circle. It spans `half_angle` radians to each side of the way that
    /// its actor faces.
    pub fn cone(radius: f32, half_angle: f32) -> Self {
        Self::new(Form::Cone { radius, half_degrees: parts(half_angle.to_degrees(), 1.0) })
    }

    /// A line between two positions.
    pub fn line(from: [f32; 2], to: [f32; 2]) -> Self {
        Self::new(Form::Line { offset: [to[0] - from[0], to[1] - from[1]] }).at(from)
    }

    /// A line from its actor to a position.
    pub fn link(to: [f32; 2]) -> Self {
        Self::new(Form::Link).at(to)
    }

    /// A label, which stays upright and keeps its size. Without a position it appears above its
    /// actor.
    pub fn text(text: &str) -> Self {
        Self::new(Form::Text { text: text.to_owned() })
    }

    /// Puts the shape at a fixed position in the field.
    #[must_use]
    pub fn at(self, position: [f32; 2]) -> Self {
        Self { at: Some(position), ..self }
    }

    /// Sets the shape's color.
    #[must_use]
    pub fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub(super) fn quantised(self, unit: f32) -> (Look, Option<[i32; 2]>) {
        let parts = |length| parts(length, unit);
        let form = match self.form {
            Form::Disc { radius } => Form::Disc { radius: parts(radius) },
            Form::Ring { radius } => Form::Ring { radius: parts(radius) },
            Form::Dart { radius } => Form::Dart { radius: parts(radius) },
            Form::Rectangle { size } => Form::Rectangle { size: size.map(parts) },
            Form::Outline { size } => Form::Outline { size: size.map(parts) },
            Form::Cone { radius, half_degrees } => {
                Form::Cone { radius: parts(radius), half_degrees }
            }
            Form::Line { offset } => Form::Line { offset: offset.map(parts) },
            Form::Link => Form::Link,
            Form::Text { text } => Form::Text { text },
        };
        let look = Look { form, color: self.color, is_placed: self.at.is_some() };
        (look, self.at.map(|at| at.map(parts)))
    }
}

/// The nearest whole number of units. The difference of any two fits an `i32`.
pub(super) fn parts(amount: f32, unit: f32) -> i32 {
    (amount / unit).round().clamp(-1e9, 1e9) as i32
}
