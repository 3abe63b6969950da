//! Converts Python values into an experiment's settings, and JSON into Python values.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

/// The deepest nesting that is accepted, because a list may contain itself.
const MAX_DEPTH: usize = 16;

/// Writes each setting as `TABLE.KEY=VALUE`.
pub(crate) fn flatten(settings: Option<&Bound<'_, PyDict>>) -> PyResult<Vec<String>> {
    let mut all = Vec::new();
    for (key, value) in settings.into_iter().flatten() {
        add(&key.extract::<String>()?, &value, 0, &mut all)?;
    }
    Ok(all)
}

fn add(key: &str, value: &Bound<'_, PyAny>, depth: usize, all: &mut Vec<String>) -> PyResult<()> {
    let Some(table) = value.cast::<PyDict>().ok().filter(|_| depth < MAX_DEPTH) else {
        let refuse = || PyTypeError::new_err(format!("`{key}` cannot be {value:?}"));
        all.push(format!("{key}={}", toml(value, depth).ok_or_else(refuse)?));
        return Ok(());
    };
    table.iter().try_for_each(|(name, value)| {
        add(&format!("{key}.{}", quoted(&name.extract::<String>()?)), &value, depth + 1, all)
    })
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn toml(value: &Bound<'_, PyAny>, depth: usize) -> Option<String> {
    let join = |items: Option<Vec<String>>| items.map(|all| all.join(", "));
    if depth >= MAX_DEPTH {
        None
    } else if let Ok(table) = value.cast::<PyDict>() {
        let entry = |(key, item): (Bound<'_, PyAny>, _)| {
            let key = quoted(&key.extract::<String>().ok()?);
            Some(format!("{key} = {}", toml(&item, depth + 1)?))
        };
        Some(format!("{{ {} }}", join(table.iter().map(entry).collect())?))
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let items = value.try_iter().ok()?.map(|item| toml(&item.ok()?, depth + 1));
        Some(format!("[{}]", join(items.collect())?))
    } else {
        (value.extract::<bool>().ok().map(|flag| flag.to_string()))
            .or_else(|| value.extract::<i64>().ok().map(|integer| integer.to_string()))
            .or_else(|| {
                value.extract::<f64>().ok().map(|float| format!("{float:?}").to_lowercase())
            })
            .or_else(|| value.extract::<PathBuf>().ok()?.to_str().map(quoted))
    }
}

pub(crate) fn from_json<'py>(
    py: Python<'py>,
    value: &serde_json::Value,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (value.to_string(),))
}
