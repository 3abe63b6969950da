//! Trees and node libraries.

use std::path::PathBuf;

use bt_evolve::chromosome::{self, Document, Format, compile_to_bytes};
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::error;
use crate::settings::from_json;

#[doc = stub_doc!("Tree")]
#[pyclass(module = "btlab", frozen, eq, hash, str = "{0}")]
#[derive(PartialEq, Hash)]
pub(crate) struct Tree(pub chromosome::Tree);

#[pymethods]
impl Tree {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(error)
    }

    #[doc = stub_doc!("Tree.read")]
    #[staticmethod]
    #[pyo3(signature = (path, library=None))]
    fn read(py: Python<'_>, path: PathBuf, library: Option<&Library>) -> PyResult<Self> {
        let library = library.map(|library| library.0.clone()).unwrap_or_default();
        py.detach(|| Document::read(path)?.link_for(&library)).map(Self).map_err(error)
    }

    #[doc = stub_doc!("Tree.save")]
    fn save(&self, path: PathBuf) -> PyResult<()> {
        let format = Format::of(&path).map_err(error)?;
        if path.metadata().is_ok_and(|old| old.len() > 0) && !format.holds_trees(&path) {
            return Err(error(format!("`{}` exists, and is no tree file", path.display())));
        }
        let text = Document::from(self.0.clone()).to_text(format).map_err(error)?;
        bt_files::write_file(&path, &text).map_err(error)
    }

    #[doc = stub_doc!("Tree.size")]
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    fn __repr__(&self) -> String {
        format!("Tree({:?})", self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

#[doc = stub_doc!("Library")]
#[pyclass(module = "btlab", frozen, str = "{0}")]
pub(crate) struct Library(pub chromosome::Library);

#[pymethods]
impl Library {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(error)
    }

    #[doc = stub_doc!("Library.read")]
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        chromosome::Library::read(path).map(Self).map_err(error)
    }

    #[doc = stub_doc!("Library.of")]
    #[staticmethod]
    fn of(game: &Bound<'_, PyAny>) -> PyResult<Self> {
        let json: String =
            game.py().import("btlab._declare")?.call_method1("library_json", (game,))?.extract()?;
        let parsed =
            chromosome::Library::parse(&chromosome::Source::new("library", &json), Format::Json);
        parsed.map(Self).map_err(|cause| error(cause.message()))
    }

    #[doc = stub_doc!("Library.nodes")]
    #[getter]
    fn nodes(&self) -> Vec<Signature> {
        self.0.declarations().cloned().map(Signature).collect()
    }

    #[doc = stub_doc!("Library.check")]
    fn check(&self, py: Python<'_>, tree: &Tree) -> PyResult<Vec<String>> {
        py.detach(|| {
            self.0.validate(&tree.0).map_err(error)?;
            Ok(self.0.lint(&tree.0).iter().map(ToString::to_string).collect())
        })
    }

    #[doc = stub_doc!("Library.simplify")]
    fn simplify(&self, py: Python<'_>, tree: &Tree) -> PyResult<Tree> {
        py.detach(|| self.0.validate(&tree.0).map(|()| Tree(self.0.simplify(&tree.0))))
            .map_err(error)
    }

    #[doc = stub_doc!("Library.compile")]
    pub(crate) fn compile(&self, py: Python<'_>, tree: &Tree) -> PyResult<Vec<u8>> {
        py.detach(|| compile_to_bytes(&tree.0, &self.0)).map_err(error)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

#[doc = stub_doc!("Signature")]
#[pyclass(module = "btlab", frozen)]
pub(crate) struct Signature(chromosome::Signature);

#[pymethods]
impl Signature {
    #[doc = stub_doc!("Signature.name")]
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[doc = stub_doc!("Signature.kind")]
    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &json!(self.0.role()))
    }

    #[doc = stub_doc!("Signature.about")]
    #[getter]
    fn about(&self) -> &str {
        self.0.about()
    }

    #[doc = stub_doc!("Signature.parameters")]
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &json!(self.0.params()))
    }

    fn __repr__(&self) -> String {
        format!("<Signature of `{}`>", self.name())
    }
}
