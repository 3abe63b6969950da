//! What a replay can draw.

use bt_evolve::replay;
use pyo3::prelude::*;

use crate::errors::error;

#[doc = stub_doc!("Shape")]
#[pyclass(module = "btlab", frozen)]
pub(crate) struct Shape(pub replay::Shape);

#[pymethods]
impl Shape {
    #[doc = stub_doc!("Shape.disc")]
    #[staticmethod]
    fn disc(radius: f32) -> Self {
        Self(replay::Shape::disc(radius))
    }

    #[doc = stub_doc!("Shape.ring")]
    #[staticmethod]
    fn ring(radius: f32) -> Self {
        Self(replay::Shape::ring(radius))
    }

    #[doc = stub_doc!("Shape.dart")]
    #[staticmethod]
    fn dart(radius: f32) -> Self {
        Self(replay::Shape::dart(radius))
    }

    #[doc = stub_doc!("Shape.rectangle")]
    #[staticmethod]
    fn rectangle(width: f32, height: f32) -> Self {
        Self(replay::Shape::rectangle([width, height]))
    }

    #[doc = stub_doc!("Shape.outline")]
    #[staticmethod]
    fn outline(width: f32, height: f32) -> Self {
        Self(replay::Shape::outline([width, height]))
    }

    #[doc = stub_doc!("Shape.cone")]
    #[staticmethod]
    fn cone(radius: f32, half_angle: f32) -> Self {
        Self(replay::Shape::cone(radius, half_angle))
    }

    #[doc = stub_doc!("Shape.line")]
    #[staticmethod]
    fn line(start: [f32; 2], end: [f32; 2]) -> Self {
        Self(replay::Shape::line(start, end))
    }

    #[doc = stub_doc!("Shape.link")]
    #[staticmethod]
    fn link(end: [f32; 2]) -> Self {
        Self(replay::Shape::link(end))
    }

    #[doc = stub_doc!("Shape.text")]
    #[staticmethod]
    fn text(text: &str) -> Self {
        Self(replay::Shape::text(text))
    }

    #[doc = stub_doc!("Shape.at")]
    fn at(&self, place: [f32; 2]) -> Self {
        Self(self.0.clone().at(place))
    }

    #[doc = stub_doc!("Shape.colored")]
    fn colored(&self, color: &str) -> PyResult<Self> {
        Ok(Self(self.0.clone().colored(serde_json::from_value(color.into()).map_err(error)?)))
    }
}
