//! Thresholds on attributes, which are the conditions of a learned tree.

use bt_chromosome::{Call, Library, Node, NodeRole, Param, Range, Signature, Template, Value};
use bt_files::{Diagnostic, is_same_name};

use crate::Attribute;

const VALUE: &str = "value";

/// A condition on one attribute, such as `energy_below 30` or `enemies_at_least 2`.
///
/// A game that runs a tree from [`Rules`](crate::Rules) calls [`bind`](Self::bind) in its binder, and
/// [`holds`](Self::holds) when the condition is evaluated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub(crate) attribute: usize,
    pub(crate) value: f64,
    pub(crate) is_below: bool,
}

impl Threshold {
    /// Declares both conditions for each attribute, and lets evolution add and tune guards on them.
    pub fn offer(attributes: &[Attribute], library: &mut Library) -> Result<(), Diagnostic> {
        for (attribute, is_below) in
            attributes.iter().flat_map(|each| [(each, true), (each, false)])
        {
            let (name, [low, high]) = (name(attribute, is_below), attribute.range());
            let value = Param::new(VALUE, Range::Float(f64::MIN, f64::MAX)).positional();
            let relation = if is_below { "below" } else { "at least" };
            let about =
                format!("Is {} {relation} this? It runs from {low} to {high}", attribute.name());
            let signature = Signature::new(NodeRole::Condition, &name).with_about(&about);
            library.declare(signature.with_param(value))?;
            let template = Template::new(guard(&name)).with_range(VALUE, Range::Float(low, high));
            library.add_generated(template)?;
        }
        Ok(())
    }

    /// Reads a threshold from a node, in a binder. It fails unless the node is one of the conditions that
    /// [`offer`](Self::offer) declares.
    pub fn bind(call: Call<'_>, attributes: &[Attribute]) -> Result<Self, Diagnostic> {
        let mut all = (0..attributes.len()).flat_map(|index| [(index, true), (index, false)]);
        let found = all.find(|&(index, is_below)| {
            is_same_name(&name(&attributes[index], is_below), call.name())
        });
        let (attribute, is_below) = found.ok_or_else(|| {
            call.node().error(format!("`{}` is not a condition on an attribute", call.name()))
        })?;
        Ok(Self { attribute, value: call.float(VALUE)?, is_below })
    }

    /// Evaluates the condition. It is false if the value is missing or NaN.
    pub fn holds(&self, situation: &[f64]) -> bool {
        let holds = |&now: &f64| if self.is_below { now < self.value } else { now >= self.value };
        situation.get(self.attribute).is_some_and(holds)
    }

    pub(crate) fn to_guard(self, attributes: &[Attribute]) -> Node {
        let value = Value::from(self.value);
        let value = value.as_integer().map_or(value, Value::from);
        guard(&name(&attributes[self.attribute], self.is_below)).with_argument(value)
    }
}

fn name(attribute: &Attribute, is_below: bool) -> String {
    format!("{}_{}", attribute.name(), if is_below { "below" } else { "at_least" })
}

fn guard(condition: &str) -> Node {
    Node::new("guard").with_argument(condition).with_property("abort", "both")
}
