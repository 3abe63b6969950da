//! Beehave's leaves for the blackboard, whose operands are GDScript expressions. Only a literal or a variable can run here.

use std::collections::BTreeMap;

use super::output::{Variable, about_key, unsupported, wrap};
use super::text::Fields;
use crate::{Node, Value};

/// The comparisons in the order of Beehave's operators. Each comes with the one that holds if the operands swap places.
const OPERATORS: [[&str; 2]; 6] = [
    ["is", "is"],
    ["is_not", "is_not"],
    ["above", "below"],
    ["below", "above"],
    ["at_least", "at_most"],
    ["at_most", "at_least"],
];

enum Expression {
    Null,
    Literal(Value),
    /// `get_value("name")`, or with a default as its second argument.
    Variable(String, Option<Value>),
}

use Expression::{Literal, Null};

fn parse(text: &str) -> Option<Expression> {
    let text = text.trim();
    let Some(arguments) = text.strip_prefix("get_value(").and_then(|rest| rest.strip_suffix(')'))
    else {
        return if text == "null" { Some(Null) } else { literal(text).map(Literal) };
    };
    let (name, default) = arguments.split_once(',').unwrap_or((arguments, "null"));
    let default = if default.trim() == "null" { None } else { Some(literal(default.trim())?) };
    Some(Expression::Variable(literal(name.trim())?.as_text()?.to_owned(), default))
}

fn literal(text: &str) -> Option<Value> {
    let quoted = |mark| text.trim_start_matches('&').strip_prefix(mark)?.strip_suffix(mark);
    let string =
        quoted('"').or(quoted('\'')).filter(|inner| !inner.contains(['"', '\'', '\\', '{']));
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    let plain = text.parse().ok().map(Value::Boolean).or(text.parse().ok().map(Value::Integer));
    plain.or(number.map(Value::from)).or(string.map(Value::from))
}

/// Translates a leaf with this script, if it is one of Beehave's for the blackboard. `initial` are the variables that the
/// blackboard starts with.
pub(super) fn leaf(
    script: &str,
    node: &Fields,
    initial: &BTreeMap<String, Variable>,
) -> Option<Node> {
    let (text, mut shown) = (|property| node.text(property).unwrap_or_default(), Vec::new());
    let mut operand = |property| parse(shown.push_mut(text(property)));
    // Here an unset key has its first value again, so such a key cannot be erased, or asked whether it is.
    let erasable = |key: String| Some(key).filter(|key| !initial.contains_key(key));
    let mut key =
        || if let Literal(name) = operand("key")? { Some(name.plain_text()) } else { None };
    let translated = match script {
        "blackboard_has" => key().and_then(erasable).map(|key| about_key("is_set", &key)),
        "blackboard_erase" => key().and_then(erasable).map(|key| about_key("clear", &key)),
        "blackboard_set" => match (key(), operand("value")) {
            (Some(key), Some(Null)) => erasable(key).map(|key| about_key("clear", &key)),
            (Some(key), Some(Literal(value))) => Some(about_key("set", &key).with_argument(value)),
            (Some(key), Some(Expression::Variable(other, None))) => {
                let copy = about_key("set", &key).with_argument(format!("{{{other}}}"));
                Some(Node::new("selector").with_children([copy, about_key("clear", &key)]))
            }
            _ => None,
        },
        "blackboard_compare" => {
            let operands = [operand("left_operand"), operand("right_operand")];
            OPERATORS
                .get(node.integer("operator", 0) as usize)
                .and_then(|&tests| comparison(operands, tests, initial))
        }
        _ => return None,
    };
    Some(translated.unwrap_or_else(|| {
        unsupported(&format!("`{script}` with `{}`", shown.join("` and `")), Vec::new())
    }))
}

fn comparison(
    operands: [Option<Expression>; 2],
    [test, swapped]: [&str; 2],
    initial: &BTreeMap<String, Variable>,
) -> Option<Node> {
    let (key, default, test, other) = match operands {
        [Some(Expression::Variable(key, default)), Some(other)] => (key, default, test, other),
        [Some(other), Some(Expression::Variable(key, default))] => (key, default, swapped, other),
        _ => return None,
    };
    let is_always_set = initial.contains_key(&key);
    let compare = |test: &str, value: Value| {
        about_key("compare", &key).with_argument(test).with_argument(value)
    };
    Some(match (other, test, default.filter(|_| !is_always_set)) {
        (Null, "is", None) if !is_always_set => wrap("invert", about_key("is_set", &key)),
        (Null, "is_not", None) if !is_always_set => about_key("is_set", &key),
        // There a variable that is not set is `null`, which differs from every value.
        (Literal(value), "is_not", None) => wrap("invert", compare("is", value)),
        (Literal(value), _, Some(default)) if holds(&default, test, &value) => {
            Node::new("selector")
                .with_children([wrap("invert", about_key("is_set", &key)), compare(test, value)])
        }
        (Literal(value), ..) => compare(test, value),
        (Expression::Variable(other, None), "is" | "is_not", None) => {
            let mut equal = compare("is", format!("{{{other}}}").into());
            if !is_always_set && !initial.contains_key(&other) {
                let unset = [&key, &other].map(|key| wrap("invert", about_key("is_set", key)));
                equal = Node::new("selector")
                    .with_children([equal, Node::new("sequence").with_children(unset)]);
            }
            if test == "is" { equal } else { wrap("invert", equal) }
        }
        (Expression::Variable(other, None), _, None) => {
            compare(test, format!("{{{other}}}").into())
        }
        _ => return None,
    })
}

fn holds(left: &Value, test: &str, right: &Value) -> bool {
    let numbers = left.as_float().zip(right.as_float());
    match test {
        "is" => left == right,
        "is_not" => left != right,
        "above" => numbers.is_some_and(|(left, right)| left > right),
        "below" => numbers.is_some_and(|(left, right)| left < right),
        "at_least" => numbers.is_some_and(|(left, right)| left >= right),
        _ => numbers.is_some_and(|(left, right)| left <= right),
    }
}
