//! Passes the runtime's calls on to Python.

use bt_evolve::chromosome::runtime::blackboard::{BoundKey, Value};
use bt_evolve::chromosome::runtime::file::{BindError, Literal, Named};
use bt_evolve::chromosome::runtime::{
    self, Directive, Game, NodeId, NodeRole, Observer, Transition, Tree,
};
use bt_evolve::operators::Random;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::errors::error;
use crate::keys::{self, Keys};

#[doc = stub_doc!("Status")]
#[pyclass(module = "btlab", frozen, eq, hash, from_py_object, rename_all = "UPPERCASE")]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum Status {
    Success,
    Failure,
    Running,
}

#[pymethods]
impl Status {
    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err(
            "a Status is neither true nor false: compare it, as in `== Status.SUCCESS`",
        ))
    }

    /// Pickles a status as its name within the module.
    fn __reduce__(&self) -> &'static str {
        ["Status.SUCCESS", "Status.FAILURE", "Status.RUNNING"][*self as usize]
    }
}

#[doc = stub_doc!("Exit")]
#[pyclass(module = "btlab", frozen, eq, hash, rename_all = "UPPERCASE")]
#[derive(PartialEq, Hash)]
pub(crate) enum Exit {
    Succeeded,
    Failed,
    Aborted,
}

/// One of the game's nodes. The compiled tree holds only its index, so that the garbage collector
/// can find its objects here.
pub(crate) struct Leaf {
    name: String,
    callable: Py<PyAny>,
    values: Values,
    is_class: bool,
    /// For a class, the instance that lives from `enter` to `exit`.
    instance: Option<Py<PyAny>>,
}

/// A node's parameters, as they are passed.
enum Values {
    Positional(Py<PyTuple>),
    Keywords(Py<PyDict>),
}

impl Values {
    /// Passing by position is much faster, and means the same if a function takes just these names first and in this order.
    fn new(
        callable: &Bound<'_, PyAny>,
        values: Bound<'_, PyDict>,
        role: NodeRole,
    ) -> PyResult<Self> {
        let py = callable.py();
        let takes_in_order = || -> PyResult<bool> {
            let code = callable.getattr(intern!(py, "__code__"))?;
            let first = usize::from(callable.hasattr(intern!(py, "__func__"))?);
            let names = code.getattr(intern!(py, "co_varnames"))?.cast_into::<PyTuple>()?;
            let (end, count) =
                (first + values.len(), code.getattr(intern!(py, "co_argcount"))?.extract()?);
            Ok(end <= count && names.get_slice(first, end).to_list().eq(values.keys())?)
        };
        Ok(
            match role != NodeRole::Scorer
                && (values.is_empty() || takes_in_order().unwrap_or(false))
            {
                true => Self::Positional(values.values().to_tuple().unbind()),
                false => Self::Keywords(values.unbind()),
            },
        )
    }
}

impl Leaf {
    /// Loads a compiled tree and binds its nodes. `given` has an item or an attribute for each
    /// node's name.
    pub(crate) fn bind_all(
        bytes: &[u8],
        given: &Bound<'_, PyAny>,
    ) -> PyResult<(Tree<usize>, Vec<Self>)> {
        let (mut leaves, mut thrown) = (Vec::new(), None);
        let find_key = |key: &BoundKey| match keys::can_hold(given, key) {
            true => Ok(key.slot()),
            false => Err(BindError::Unfit(
                "the key needs an attribute of its name, which may be None".to_owned(),
            )),
        };
        let bind = |node: &Named| {
            let leaf = Self::bind(node, given)
                .map_err(|exception| thrown = Some(exception))
                .ok()
                .flatten();
            leaves.push(leaf.ok_or(BindError::Unknown)?);
            Ok(leaves.len() - 1)
        };
        let tree = Tree::from_bytes_with_keys(bytes, bind, find_key);
        thrown.map_or(Ok(()), Err)?;
        Ok((tree.map_err(error)?, leaves))
    }

    fn bind(node: &Named, given: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let name = node.name();
        let Some(callable) = keys::look_up(given, name)? else { return Ok(None) };
        if !callable.is_callable() {
            return Err(PyTypeError::new_err(format!("the leaf `{name}` cannot be called")));
        }
        let values = PyDict::new(given.py());
        for (name, value) in node.values() {
            let key = PyString::intern(given.py(), name);
            match value {
                Literal::Boolean(value) => values.set_item(key, value),
                Literal::Integer(value) => values.set_item(key, value),
                Literal::Float(value) => values.set_item(key, value),
                _ => values.set_item(key, node.text(name).ok()),
            }?;
        }
        let is_function = node.role() == NodeRole::Action && !callable.is_instance_of::<PyType>();
        Ok(Some(Self {
            name: name.to_owned(),
            values: Values::new(&callable, values, node.role())?,
            callable: callable.unbind(),
            is_class: !is_function,
            instance: None,
        }))
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.callable).and_then(|()| visit.call(&self.instance))
    }

    fn call<'py>(&self, py: Python<'py>, first: Option<usize>) -> PyResult<Bound<'py, PyAny>> {
        let callable = self.callable.bind(py);
        match (&self.values, first) {
            (Values::Positional(values), _) => callable.call1(values.bind(py)),
            (Values::Keywords(values), None) => callable.call((), Some(values.bind(py))),
            (Values::Keywords(values), Some(first)) => {
                callable.call((first,), Some(values.bind(py)))
            }
        }
    }

    /// One of the instance's methods, if it has it.
    fn method<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.instance.as_ref().map_or(Ok(None), |instance| instance.bind(py).getattr_opt(name))
    }

    fn status(&self, answer: &Bound<'_, PyAny>) -> PyResult<Status> {
        let of_bool = |succeeded| if succeeded { Status::Success } else { Status::Failure };
        if let Ok(answer) = answer.cast_exact::<PyBool>() {
            return Ok(of_bool(answer.is_true()));
        } else if let Ok(status) = answer.cast_exact::<Status>() {
            return Ok(*status.get());
        }
        // This takes NumPy's Booleans too.
        answer.extract().map(of_bool).map_err(|_| {
            let name = &self.name;
            PyTypeError::new_err(format!("`{name}` must return a Status or a bool, not {answer:?}"))
        })
    }
}

/// Implements the runtime's `Game` for one call from Python. After an exception it calls nothing
/// but `exit`.
pub(crate) struct Caller<'a> {
    pub py: Python<'a>,
    pub leaves: &'a mut [Leaf],
    pub keys: Keys<'a>,
    pub random: &'a mut Random,
    pub now: u64,
    pub thrown: Option<PyErr>,
    /// What the tree has done in this call. It is `None` unless the agent reports to a tally.
    pub log: Option<Vec<(NodeId, Transition)>>,
}

impl<'a> Caller<'a> {
    /// Evaluates a condition that the tree has not asked for. The game is not at fault if that raises an exception.
    pub(crate) fn probe(&mut self, condition: &usize) -> Option<bool> {
        let (had_thrown, answer) = (self.thrown.is_some(), self.check(condition));
        let is_own =
            |error: &mut PyErr| !had_thrown && error.is_instance_of::<PyException>(self.py);
        self.thrown.take_if(is_own).is_none().then_some(answer)
    }

    fn ask<T>(
        &mut self,
        node: usize,
        call: impl FnOnce(Python<'a>, &mut Leaf) -> PyResult<T>,
    ) -> Option<T> {
        if self.thrown.is_some() {
            return None;
        }
        call(self.py, &mut self.leaves[node]).map_err(|error| self.thrown = Some(error)).ok()
    }
}

impl Game for Caller<'_> {
    type Node = usize;
    type Memory = ();

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.random.bits() as u32
    }

    fn check(&mut self, &node: &usize) -> bool {
        let holds = self.ask(node, |py, leaf| match leaf.status(&leaf.call(py, None)?)? {
            Status::Running => Err(PyTypeError::new_err(format!(
                "the condition `{}` cannot be running",
                leaf.name
            ))),
            status => Ok(status == Status::Success),
        });
        holds.unwrap_or(false)
    }

    fn enter(&mut self, &node: &usize, (): &mut ()) {
        self.ask(node, |py, leaf| {
            leaf.instance =
                leaf.is_class.then(|| leaf.call(py, None)).transpose()?.map(Bound::unbind);
            Ok(())
        });
    }

    fn tick(&mut self, &node: &usize, (): &mut ()) -> runtime::Status {
        let status = self.ask(node, |py, leaf| match &leaf.instance {
            Some(instance) => leaf.status(&instance.bind(py).call_method0(intern!(py, "tick"))?),
            None => leaf.status(&leaf.call(py, None)?),
        });
        match status {
            Some(Status::Success) => runtime::Status::Success,
            Some(Status::Failure) => runtime::Status::Failure,
            Some(Status::Running) | None => runtime::Status::Running,
        }
    }

    fn exit(&mut self, &node: &usize, (): &mut (), reason: runtime::Exit) {
        let reason = match reason {
            runtime::Exit::Succeeded => Exit::Succeeded,
            runtime::Exit::Failed => Exit::Failed,
            runtime::Exit::Aborted => Exit::Aborted,
        };
        let method = self.leaves[node].method(self.py, "exit");
        self.leaves[node].instance = None;
        let result =
            method.and_then(|method| method.map(|method| method.call1((reason,))).transpose());
        self.thrown = self.thrown.take().or(result.err());
    }

    fn serve(&mut self, &node: &usize) {
        self.ask(node, |py, leaf| leaf.call(py, None));
    }

    fn supervise(&mut self, &node: &usize, (): &mut ()) -> Directive {
        let status = self.ask(node, |py, leaf| {
            leaf.method(py, "supervise")?.map(|method| leaf.status(&method.call0()?)).transpose()
        });
        match status.flatten() {
            Some(Status::Success) => Directive::Succeed,
            Some(Status::Failure) => Directive::Fail,
            _ => Directive::Continue,
        }
    }

    fn conclude(&mut self, &node: &usize, (): &mut (), child: bool) -> bool {
        let status = self.ask(node, |py, leaf| {
            leaf.method(py, "conclude")?
                .map(|method| leaf.status(&method.call1((child,))?))
                .transpose()
        });
        status.flatten().map_or(child, |status| status == Status::Success)
    }

    fn choose(&mut self, &node: &usize, _: usize) -> Option<usize> {
        self.ask(node, |py, leaf| leaf.call(py, None)?.extract::<Option<usize>>())?
    }

    fn score(&mut self, &node: &usize, child: usize) -> f32 {
        self.ask(node, |py, leaf| leaf.call(py, Some(child))?.extract()).unwrap_or(f32::NAN)
    }

    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        if self.thrown.is_some() {
            return None;
        }
        self.keys.read(key).map_err(|error| self.thrown = Some(error)).ok()?
    }

    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        self.thrown = self.thrown.take().or_else(|| self.keys.write(key, value).err());
    }

    fn take_interrupt(&mut self) -> bool {
        self.thrown.is_some()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.log.as_mut().map(|log| log as _)
    }
}
