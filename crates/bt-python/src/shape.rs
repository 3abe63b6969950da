//! What a replay can draw.

use bt_evolve::replay;
use pyo3::prelude::*;

use crate::errors::error;

#[doc = stub_doc!("Shape")]
#[pyclass(module = "btlab", frozen)]
pub(crate) struct Shape(pub replay::Shape);

#[pymethods]
impl Shape {
    #[staticmethod]
    fn disc(radius: f32) -> Self {
        Self(replay::Shape::disc(radius))
    }

    #[staticmethod]
    fn ring(radius: f32) -> Self {
        Self(replay::Shape::ring(radius))
    }

    #[staticmethod]
    fn dart(radius: f32) -> Self {
        Self(replay::Shape::dart(radius))
    }

    #[staticmethod]
    fn rectangle(width: f32, height: f32) -> Self {
        Self(replay::Shape::rectangle([width, height]))
    }

    #[staticmethod]
    fn outline(width: f32, height: f32) -> Self {
        Self(replay::Shape::outline([width, height]))
    }

    #[staticmethod]
    fn cone(radius: f32, half_angle: f32) -> Self {
        Self(replay::Shape::cone(radius, half_angle))
    }

    #[staticmethod]
    fn line(start: [f32; 2], end: [f32; 2]) -> Self {
        Self(replay::Shape::line(start, end))
    }

    #[staticmethod]
    fn link(end: [f32; 2]) -> Self {
        Self(replay::Shape::link(end))
    }

    #[staticmethod]
    fn text(text: &str) -> Self {
        Self(replay::Shape::text(text))
    }

    fn at(&self, place: [f32; 2]) -> Self {
        Self(self.0.clone().at(place))
    }

    fn colored(&self, color: &str) -> PyResult<Self> {
        Ok(Self(self.0.clone().colored(serde_json::from_value(color.into()).map_err(error)?)))
    }
}
