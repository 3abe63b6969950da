//! Turns an editable tree into one that runs.

use std::time::Duration;

use bt_runtime::build::{self, Branch};
use bt_runtime::file::{Literal, Named};
use bt_runtime::{Abort, Count};

use crate::library::{Builtin, WEIGHT};
use crate::{Call, Diagnostic, Diagnostics, Library, Node, NodeRole, Range, Tree, Value};

/// Validates a tree and compiles it. `bind` is called once for each of the game's nodes, depth
/// first, and turns it into the game's own type; an error of its own gets the node's place.
///
/// A [`NodeId`](bt_runtime::NodeId) of the result is an index for [`Tree::node`].
pub fn compile<N>(
    tree: &Tree,
    library: &Library,
    mut bind: impl FnMut(Call<'_>) -> Result<N, Diagnostic>,
) -> Result<bt_runtime::Tree<N>, Diagnostics> {
    library.validate(tree)?;
    let root = lower(tree.root(), library, &mut bind)?;
    bt_runtime::Tree::with_identity(root, identity(tree)).map_err(|error| {
        let node = tree.node(error.node().index()).unwrap_or(tree.root());
        node.error(error.flaw().to_string()).into()
    })
}

/// What snapshots know a tree by: its nodes' names and values, without their order or spelling.
fn identity(tree: &Tree) -> Vec<u8> {
    let mut bytes = Vec::new();
    for node in tree.walk().map(|visit| visit.node) {
        let mut named =
            Vec::from_iter(node.properties().filter(|(name, _)| !name.starts_with('_')));
        named.sort_by_key(|(name, _)| *name);
        bytes.extend(node.name().as_bytes());
        for (name, value) in node.arguments().iter().map(|value| ("", value)).chain(named) {
            bytes.extend(name.as_bytes());
            match value {
                Value::Text(text) => bytes.extend(text.as_bytes()),
                Value::Boolean(value) => bytes.push(u8::from(*value)),
                number => bytes.extend(number.as_float().unwrap_or_default().to_le_bytes()),
            }
        }
    }
    bytes
}

/// Validates a tree and gives the bytes of a [compiled tree file](bt_runtime::file).
pub fn compile_to_bytes(tree: &Tree, library: &Library) -> Result<Vec<u8>, Diagnostics> {
    let named = |call: Call<'_>| {
        let values = call
            .signature()
            .params()
            .iter()
            .filter_map(|param| Some((param, call.value(param.name())?)));
        Ok(values.fold(Named::new(call.name()), |node, (param, value)| {
            node.with_value(param.name(), literal(param.range(), value))
        }))
    };
    Ok(compile(tree, library, named)?.to_bytes())
}

/// A number gets the type that its parameter has, however it was written.
fn literal(range: &Range, value: &Value) -> Literal {
    match (range, value) {
        (Range::Float(..), Value::Integer(number)) => Literal::Float(*number as f64),
        (Range::Integer(..), Value::Float(number)) => Literal::Integer(*number as i64),
        (_, Value::Boolean(value)) => Literal::Boolean(*value),
        (_, Value::Integer(number)) => Literal::Integer(*number),
        (_, Value::Float(number)) => Literal::Float(*number),
        (_, Value::Text(text)) => Literal::Text(text.to_string()),
    }
}

type Binder<'a, N> = dyn FnMut(Call<'_>) -> Result<N, Diagnostic> + 'a;

fn lower<N>(
    node: &Node,
    library: &Library,
    bind: &mut Binder<'_, N>,
) -> Result<Branch<N>, Diagnostic> {
    let call = library.resolve(node)?;
    let calls_game = call.builtin.is_none_or(|builtin| builtin.callee().is_some());
    let bound = calls_game.then(|| bind(call)).transpose();
    let bound = bound.map_err(|error| error.at(node.location.clone()))?;
    let mut children = Vec::with_capacity(node.children().len());
    for child in node.children() {
        children.push(lower(child, library, bind)?);
    }
    match (bound, call.role().wraps().then(|| children.pop()).flatten()) {
        (Some(own), Some(child)) => game_decorator(call, own, child),
        (None, Some(child)) => decorator(call, child),
        (Some(own), None) => Ok(match (call.builtin, call.role()) {
            (Some(Builtin::Switch), _) => build::switch(own, children),
            (Some(_), _) => build::utility_selector(own, children),
            (None, NodeRole::Condition) => build::condition(own),
            (None, _) => build::action(own),
        }),
        (None, None) => composite_or_leaf(call, children),
    }
}

fn game_decorator<N>(call: Call<'_>, own: N, child: Branch<N>) -> Result<Branch<N>, Diagnostic> {
    Ok(match call.builtin {
        Some(Builtin::Guard) if call.boolean("not")? => build::guard_not(own, abort(call)?, child),
        Some(Builtin::Guard) => build::guard(own, abort(call)?, child),
        Some(_) => build::service(own, time(call, "interval")?, child),
        None => build::decorator(own, child),
    })
}

fn decorator<N>(call: Call<'_>, child: Branch<N>) -> Result<Branch<N>, Diagnostic> {
    Ok(match call.builtin {
        Some(Builtin::Invert) => build::invert(child),
        Some(Builtin::ForceSuccess) => build::force_success(child),
        Some(Builtin::ForceFailure) => build::force_failure(child),
        Some(Builtin::Repeat) => build::repeat(count(call, "count")?, child),
        Some(Builtin::Retry) => build::retry(count(call, "count")?, child),
        Some(Builtin::UntilFailure) => build::until_failure(child),
        Some(Builtin::Cooldown) => build::cooldown(time(call, "seconds")?, child),
        Some(Builtin::TimeLimit) => build::time_limit(time(call, "seconds")?, child),
        Some(Builtin::Delay) => build::delay(time(call, "seconds")?, child),
        other => unreachable!("{other:?} is no built-in decorator"),
    })
}

fn composite_or_leaf<N>(call: Call<'_>, children: Vec<Branch<N>>) -> Result<Branch<N>, Diagnostic> {
    let among = |param| count(call, param).map(|count| count.map_or(Count::All, Count::Of));
    Ok(match call.builtin {
        Some(Builtin::Sequence) => build::sequence(children),
        Some(Builtin::Selector) => build::selector(children),
        Some(Builtin::ReactiveSequence) => build::reactive_sequence(children),
        Some(Builtin::ReactiveSelector) => build::reactive_selector(children),
        Some(Builtin::Parallel) => {
            build::parallel_until(among("success")?, among("failure")?, children)
        }
        Some(Builtin::RandomSelector) => {
            let weight = |child: &Node| child.property(WEIGHT.name()).and_then(Value::as_float);
            let weights = call.node().children().iter().map(|c| weight(c).unwrap_or(1.0) as f32);
            build::random_selector(weights.zip(children))
        }
        Some(Builtin::Wait) => build::wait(time(call, "seconds")?),
        Some(Builtin::Succeed) => build::succeed(),
        Some(Builtin::Fail) => build::fail(),
        Some(Builtin::Interrupt) => build::interrupt(),
        other => unreachable!("{other:?} is no built-in composite or leaf"),
    })
}

pub(crate) fn abort(call: Call<'_>) -> Result<Abort, Diagnostic> {
    Ok(match call.text("abort")? {
        "self" => Abort::Own,
        "lower" => Abort::Lower,
        "both" => Abort::Both,
        _ => Abort::None,
    })
}

/// Rounds to the nearest microsecond, so that 0.3 s is three steps of 0.1 s.
fn time(call: Call<'_>, param: &str) -> Result<Duration, Diagnostic> {
    Ok(Duration::from_micros((call.float(param)? * 1e6).round() as u64))
}

fn count(call: Call<'_>, param: &str) -> Result<Option<u32>, Diagnostic> {
    Ok(u32::try_from(call.integer(param)?).ok())
}
