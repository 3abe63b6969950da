//! Writes a fitness function as TOML, in the shortest form that an experiment takes.

use bt_evolve::fitness::{Bound, Fitness, Limit, Term};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

/// A number, which has no decimal point if it is whole.
pub(crate) fn number(x: f64) -> Value {
    if x.fract() == 0.0 && x.abs() < 1e15 { Value::from(x as i64) } else { x.into() }
}

/// Each key that a term can have, with its value if this one needs it.
pub(crate) fn keys(name: &str, term: &Term) -> [(&'static str, Option<Value>); 7] {
    let pair = |pair: [f64; 2]| Value::from_iter(pair.map(number));
    let bound = |is_upper: bool| {
        let limit = term.limits().find(|limit| matches!(limit, Limit::AtMost(_)) == is_upper)?;
        Some(if let Bound::Value(value) = limit.bound() { number(value) } else { "start".into() })
    };
    [
        ("weight", (term.band().is_none() && !term.is_limit()).then(|| number(term.weight()))),
        ("measure", (term.measure() != name).then(|| term.measure().into())),
        ("curve", term.curve().map(|curve| curve.points().iter().copied().map(pair).collect())),
        ("band", term.band().map(pair)),
        ("penalty", term.band().map(|_| number(-term.weight()))),
        ("at_least", bound(false)),
        ("at_most", bound(true)),
    ]
}

/// A term as a number if it is only a weight, and otherwise as an inline table.
pub(crate) fn value(name: &str, term: &Term) -> Value {
    let keys = keys(name, term).into_iter().filter_map(|(key, value)| Some((key, value?)));
    let inline = InlineTable::from_iter(keys);
    inline.get("weight").filter(|_| inline.len() == 1).cloned().unwrap_or(inline.into())
}

/// The whole table `[fitness]`.
pub(crate) fn table(fitness: &Fitness) -> String {
    let terms = Table::from_iter(fitness.terms().map(|(name, term)| (name, value(name, term))));
    let mut file = DocumentMut::new();
    file.insert("fitness", Item::Table(terms));
    file.to_string()
}
