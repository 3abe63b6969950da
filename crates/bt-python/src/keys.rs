//! The typed keys of a Python game, which are the attributes or the items of the object that has its nodes.

use bt_evolve::chromosome::runtime::blackboard::{BoundKey, Type, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

/// Returns the item or the attribute of this name, if there is one.
pub(crate) fn look_up<'py>(
    owner: &Bound<'py, PyAny>,
    name: &str,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    match owner.cast::<PyMapping>() {
        Ok(mapping) => mapping.contains(name)?.then(|| mapping.get_item(name)).transpose(),
        Err(_) => owner.getattr_opt(name),
    }
}

/// A mapping may lack a key that is not set. An attribute must exist, so that a misspelt one is found.
pub(crate) fn can_hold(owner: &Bound<'_, PyAny>, key: &BoundKey) -> bool {
    let is_declared = || owner.get_type().hasattr(key.name()).unwrap_or(false);
    owner.cast::<PyMapping>().is_ok() || is_declared() || owner.hasattr(key.name()).unwrap_or(true)
}

/// Reads and writes the keys during one call from Python.
pub(crate) struct Keys<'py> {
    pub owner: Bound<'py, PyAny>,
    /// The different objects that vectors and handles have held. The runtime gets the index of one.
    pub objects: Vec<Bound<'py, PyAny>>,
}

impl<'py> Keys<'py> {
    /// Equal objects get one index. Where `==` gives no truth value, as for numpy's arrays, only the same object does.
    fn index_of(&mut self, object: Bound<'py, PyAny>) -> usize {
        let known = self
            .objects
            .iter()
            .position(|known| known.is(&object) || known.eq(&object).unwrap_or(false));
        known.unwrap_or_else(|| {
            self.objects.push(object);
            self.objects.len() - 1
        })
    }

    pub(crate) fn read(&mut self, key: &BoundKey) -> PyResult<Option<Value>> {
        let Some(object) = look_up(&self.owner, key.name())?.filter(|object| !object.is_none())
        else {
            return Ok(None);
        };
        let misfit =
            |wanted: &str| format!("the key `{}` must be {wanted}, not {object:?}", key.name());
        Ok(Some(match key.kind() {
            _ if !key.words().is_empty() => {
                let word = object.extract::<String>().ok();
                let index = (0..).zip(key.words()).find(|(_, known)| Some(*known) == word.as_ref());
                let wanted =
                    || PyValueError::new_err(misfit(&format!("one of {}", key.words().join(", "))));
                Value::Integer(index.ok_or_else(wanted)?.0)
            }
            Type::Boolean if object.is_callable() => {
                return Err(PyTypeError::new_err(misfit("a value or a property")));
            }
            Type::Boolean => Value::Boolean(object.is_truthy()?),
            Type::Integer if let Ok(number) = object.extract() => Value::Integer(number),
            Type::Integer | Type::Float => Value::Float(
                object.extract().map_err(|_| PyTypeError::new_err(misfit("a number")))?,
            ),
            Type::Vector => Value::Vector([self.index_of(object) as f32, 0.0, 0.0]),
            _ => Value::Handle(self.index_of(object) as u64),
        }))
    }

    pub(crate) fn write(&mut self, key: &BoundKey, value: Option<Value>) -> PyResult<()> {
        let py = self.owner.py();
        let object = match value {
            Some(Value::Integer(index)) if !key.words().is_empty() => {
                key.words().get(index as usize).into_bound_py_any(py)
            }
            Some(Value::Integer(number)) => number.into_bound_py_any(py),
            Some(Value::Float(number)) => number.into_bound_py_any(py),
            Some(Value::Boolean(value)) => value.into_bound_py_any(py),
            Some(Value::Vector([index, ..])) => {
                self.objects.get(index as usize).into_bound_py_any(py)
            }
            Some(Value::Handle(index)) => self.objects.get(index as usize).into_bound_py_any(py),
            _ => Ok(py.None().into_bound(py)),
        }?;
        match self.owner.cast::<PyMapping>() {
            Ok(mapping) => mapping.set_item(key.name(), object),
            Err(_) => self.owner.setattr(key.name(), object),
        }
    }
}
