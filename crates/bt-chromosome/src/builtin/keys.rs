//! The built-in nodes that use keys, and the times and counts that come from keys.

use bt_runtime::blackboard::{Access, BoundKey, Comparison, Operand, Type};
use bt_runtime::build::{self, CERTAINTY};

use super::values::{is_off_at_zero, may_also_fail, unit};
use super::{Builtin, Rules};
use crate::analysis::Statuses;
use crate::{
    Access as Use, Call, Diagnostic, Key, KeyType, Node, NodeRole, Param, Range, Signature, Value,
};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("is", Comparison::Is),
    ("is_not", Comparison::IsNot),
    ("below", Comparison::Below),
    ("at_most", Comparison::AtMost),
    ("above", Comparison::Above),
    ("at_least", Comparison::AtLeast),
];

/// The parameters that may take their number from a key.
const AMOUNTS: [&str; 4] = ["seconds", "interval", "count", "probability"];

pub(super) fn entries() -> Vec<Builtin> {
    let node = |role, name, about, access| {
        let key = Param::new("key", Range::Text).positional();
        Signature::new(role, name).with_about(about).with_param(key).with_access(access, "key")
    };
    let value = || Param::new("value", Range::Any).positional();
    let tests = Range::Choice(COMPARISONS.map(|(word, _)| word.to_owned()).into());
    let rules = |check| Rules { check, names_key: true, ..Rules::OPAQUE }.replaceable();
    let writes = |check| Rules { statuses: |_, _| Statuses::SUCCESS, ..rules(check) };
    let has_key = |call: Call<'_>| key(call).map(drop);
    vec![
        Builtin {
            signature: node(
                NodeRole::Composite,
                "switch_on",
                "Runs the child whose case a key equals",
                Use::Reads,
            ),
            build: |call, children| {
                let cases = cases(call).into_iter().map(|case| valid(operand(call, &case)));
                build::switch_on(bound(call), cases, children)
            },
            rules: Rules { has_cases: true, statuses: may_also_fail, ..rules(check_switch) },
        },
        Builtin {
            signature: node(
                NodeRole::Condition,
                "compare",
                "Compares a key with a value",
                Use::Reads,
            )
            .with_param(Param::new("test", tests).positional())
            .with_param(value()),
            build: |call, _| build::key_condition(comparison(call)),
            rules: rules(check_comparison),
        },
        Builtin {
            signature: node(NodeRole::Condition, "is_set", "Has a key a value?", Use::Tests),
            build: |call, _| build::key_condition(Access::is_set(bound(call))),
            rules: rules(has_key),
        },
        Builtin {
            signature: node(NodeRole::Action, "set", "Gives a key a value", Use::Writes)
                .with_param(value()),
            build: |call, _| build::set_key(bound(call), valid(given_operand(call))),
            rules: writes(check_assignment),
        },
        Builtin {
            signature: node(NodeRole::Action, "clear", "Unsets a key", Use::Clears),
            build: |call, _| build::clear_key(bound(call)),
            rules: writes(has_key),
        },
    ]
}

/// The key that a value such as `"{patience}"` refers to.
pub(crate) fn reference(value: &Value) -> Option<&str> {
    value.as_text()?.strip_prefix('{')?.strip_suffix('}')
}

/// Where a value must name a key, the braces may be left out.
pub(crate) fn key_name(value: &Value) -> Option<&str> {
    reference(value).or(value.as_text())
}

impl Node {
    /// The key that this node names, if it is a built-in node such as `compare` or `set`, or a guard with one.
    pub fn key(&self) -> Option<&str> {
        let (name, position) = self.callee().map_or((self.name(), 0), |(_, callee)| (callee, 1));
        Builtin::named(name).filter(|builtin| builtin.rules.names_key)?;
        key_name(self.arguments().get(position).or(self.property("key"))?)
    }
}

impl<'a> Call<'a> {
    /// The typed key that it names, if it is a built-in node that names one.
    pub fn key(self) -> Option<&'a Key> {
        self.library().key(self.key_name()?).filter(|key| key.kind().is_some())
    }

    pub(crate) fn key_name(self) -> Option<&'a str> {
        self.named_builtin().filter(|builtin| builtin.rules.names_key)?;
        key_name(self.value("key")?)
    }

    /// The values that a built-in node compares its key with, or gives it.
    pub fn operands(self) -> impl Iterator<Item = &'a Value> {
        let has_cases = self.builtin.is_some_and(|builtin| builtin.rules.has_cases);
        let cases = self.node().arguments().iter().skip(1).filter(move |_| has_cases);
        self.key_name().and_then(|_| self.value("value")).into_iter().chain(cases)
    }

    /// The parameter of a built-in node that takes its number from a key, and that key.
    pub(crate) fn amount(self) -> Option<(&'a Param, &'a str)> {
        let mut params = self
            .builtin?
            .signature()
            .params()
            .iter()
            .filter(|param| AMOUNTS.contains(&param.name()));
        params.find_map(|param| Some((param, reference(self.value(param.name())?)?)))
    }

    /// The keys that a built-in node reads in the place of fixed values.
    pub fn references(self) -> impl Iterator<Item = &'a str> {
        self.operands().filter_map(reference).chain(self.amount().map(|(_, key)| key))
    }
}

/// The condition of a guard, if that is a built-in one.
pub(super) fn test(guard: Call<'_>) -> Option<Access> {
    guard.key_name()?;
    Some(if guard.name() == "compare" { comparison(guard) } else { Access::is_set(bound(guard)) })
}

/// The source of a node's time, count or chance, if that is a key.
pub(crate) fn amount(call: Call<'_>) -> Result<Option<Access>, Diagnostic> {
    let Some((param, name)) = call.amount() else { return Ok(None) };
    let key = typed_key(call, name)?;
    if !matches!(key.kind(), Some(KeyType::Value(Range::Integer(..) | Range::Float(..)))) {
        return Err(call
            .node()
            .error(format!("`{}` needs a number, and the key `{name}` holds none", param.name())));
    }
    let (factor, unlimited_below) = match param.name() {
        "count" => (1.0, 0.0),
        "probability" => (CERTAINTY, f64::MIN),
        _ => (unit(call), if is_off_at_zero(call) { f64::MIN_POSITIVE } else { f64::MIN }),
    };
    Ok(Some(Access::amount(call.library().bind_key(key), factor, unlimited_below)))
}

fn valid<T>(result: Result<T, Diagnostic>) -> T {
    result.expect("only a valid tree is compiled")
}

fn typed_key<'a>(call: Call<'a>, name: &str) -> Result<&'a Key, Diagnostic> {
    let (node, keys) = (call.node(), call.library().keys());
    let key = call
        .library()
        .key(name)
        .ok_or_else(|| node.unknown("key", name, keys.iter().map(Key::name)))?;
    if key.kind().is_none() {
        let error = node.error(format!(
            "the key `{name}` has no type, so only the game's own nodes can use it"
        ));
        return Err(error.with_help(format!(
            "give it one in the library, as in `key {name} float min=0 max=1`"
        )));
    }
    Ok(key)
}

fn key(call: Call<'_>) -> Result<&Key, Diagnostic> {
    typed_key(call, call.key_name().unwrap_or_default())
}

fn bound(call: Call<'_>) -> BoundKey {
    call.library().bind_key(valid(key(call)))
}

/// Converts a value that the node's key is compared with or set to.
fn operand(call: Call<'_>, value: &Value) -> Result<Operand, Diagnostic> {
    let (own, library) = (key(call)?, call.library());
    let Some(other) = reference(value).map(|name| typed_key(call, name)).transpose()? else {
        return own.encode(value).map(Operand::Value).map_err(call.node().locate());
    };
    let (bound_own, bound_other) = (library.bind_key(own), library.bind_key(other));
    let sort = |key: &BoundKey| if key.kind() == Type::Integer { Type::Float } else { key.kind() };
    if sort(&bound_own) != sort(&bound_other) || bound_own.words() != bound_other.words() {
        return Err(call.node().error(format!(
            "the keys `{}` and `{}` have different types",
            own.name(),
            other.name()
        )));
    }
    Ok(Operand::Key(bound_other))
}

fn given_operand(call: Call<'_>) -> Result<Operand, Diagnostic> {
    operand(call, call.value("value").expect("the values have been checked"))
}

fn operator(call: Call<'_>) -> Comparison {
    let found = COMPARISONS.iter().find(|(word, _)| call.text("test") == Ok(word));
    found.map_or(Comparison::Is, |(_, comparison)| *comparison)
}

fn comparison(call: Call<'_>) -> Access {
    Access::compare(bound(call), operator(call), valid(given_operand(call)))
}

fn check_comparison(call: Call<'_>) -> Result<(), Diagnostic> {
    let key = key(call)?;
    let has_order = matches!(key.range(), Some(Range::Integer(..) | Range::Float(..)));
    if !has_order && !matches!(operator(call), Comparison::Is | Comparison::IsNot) {
        let error = call.node().error(format!("the key `{}` holds no number", key.name()));
        return Err(error.with_help("compare it with `is` or `is_not`"));
    }
    given_operand(call).map(drop)
}

fn check_assignment(call: Call<'_>) -> Result<(), Diagnostic> {
    given_operand(call)?;
    let mut fixed = call.operands().filter(|value| reference(value).is_none());
    fixed.try_for_each(|value| key(call)?.check_value(value).map_err(call.node().locate()))
}

/// Without any that the node lists, they are the values of a choice or a boolean.
fn cases(call: Call<'_>) -> Vec<Value> {
    let listed = Vec::from_iter(call.operands().cloned());
    match call.key().and_then(Key::range) {
        Some(range @ (Range::Choice(_) | Range::Boolean)) if listed.is_empty() => range.extremes(),
        _ => listed,
    }
}

fn check_switch(call: Call<'_>) -> Result<(), Diagnostic> {
    let (name, cases, children) = (key(call)?.name(), cases(call), call.node().children().len());
    if children > cases.len() + 1 {
        let message =
            format!("`switch_on {name}` has {children} children, but only {} cases", cases.len());
        let help = "list a value for each child after the key. One more child may follow, for all other values";
        return Err(call.node().error(message).with_help(help));
    }
    cases.iter().try_for_each(|case| operand(call, case).map(drop))
}
