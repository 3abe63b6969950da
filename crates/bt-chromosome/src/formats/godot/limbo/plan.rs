//! LimboAI's blackboard plans, and the scopes of their variables.

use std::collections::BTreeMap;

use super::super::output::{Output, Variable};
use super::super::text::{Fields, File, Section, Variant};
use crate::{KeyType, Range};

/// Godot's numbers for the hints of a range and of a list of words.
const RANGE_HINT: i64 = 1;
const ENUM_HINT: i64 = 2;

/// The plan of a tree, a subtree or a scope.
pub(super) fn of<'a>(file: &'a File, owner: &Section) -> Option<&'a Fields> {
    Some(&file.inner(owner.properties.get("blackboard_plan")?)?.properties)
}

/// The key that each declared variable stands for in one part of a tree.
#[derive(Clone, Default)]
pub(super) struct Scope {
    own: BTreeMap<String, String>,
    outer: BTreeMap<String, String>,
}

impl Scope {
    pub(super) fn key<'a>(&'a self, variable: &'a str) -> &'a str {
        self.own.get(variable).or(self.outer.get(variable)).map_or(variable, String::as_str)
    }

    /// Whether writing a variable would make a copy that hides the one of an outer scope.
    pub(super) fn would_hide(&self, variable: &str) -> bool {
        self.outer.contains_key(variable) && !self.own.contains_key(variable)
    }

    /// The scope within this one that some plans describe, of which a later one overrides an earlier one. Its variables
    /// become keys such as `name/speed`, unless they are mapped to outer ones.
    pub(super) fn inner(
        &self,
        plans: [Option<&Fields>; 2],
        name: &str,
        output: &mut Output,
    ) -> Self {
        let mut inner = Self {
            own: BTreeMap::new(),
            outer: self.outer.clone().into_iter().chain(self.own.clone()).collect(),
        };
        plans.into_iter().for_each(|plan| inner.declare(plan, &format!("{name}/"), output));
        for (field, target) in plans.into_iter().flatten().flat_map(|plan| &plan.0) {
            if let (Some(variable), Some(target)) =
                (field.strip_prefix("mapping/"), target.text().filter(|name| !name.is_empty()))
            {
                output.variables.remove(&format!("{name}/{variable}"));
                inner.own.insert(variable.to_owned(), self.key(target).to_owned());
            }
        }
        inner
    }

    pub(super) fn declare(&mut self, plan: Option<&Fields>, prefix: &str, output: &mut Output) {
        let mut variables = BTreeMap::<&str, Fields>::new();
        for (field, value) in plan.into_iter().flat_map(|plan| &plan.0) {
            if let Some((name, what)) =
                field.strip_prefix("var/").and_then(|rest| rest.rsplit_once('/'))
            {
                variables.entry(name).or_default().0.push((what.to_owned(), value.clone()));
            }
        }
        for (name, fields) in variables {
            let variable = Variable {
                kind: kind(&fields),
                value: fields.get("value").and_then(Variant::plain).cloned(),
            };
            output.variables.insert(format!("{prefix}{name}"), variable);
            self.own.insert(name.to_owned(), format!("{prefix}{name}"));
        }
    }
}

/// The numbers are those of Godot's `Variant.Type`.
fn kind(variable: &Fields) -> KeyType {
    let hint = |kind| {
        let text = variable.text("hint_string").filter(|_| variable.integer("hint", 0) == kind);
        text.into_iter().flat_map(|text| text.split(',')).map(str::trim)
    };
    let mut limits =
        hint(RANGE_HINT).map(|limit| limit.parse::<f64>().ok().filter(|limit| limit.is_finite()));
    let limits =
        limits.next().flatten().zip(limits.next().flatten()).filter(|(min, max)| min <= max);
    let (min, max) = limits.unwrap_or((f64::MIN, f64::MAX));
    match variable.integer("type", 0) {
        1 => KeyType::Value(Range::Boolean),
        2 => KeyType::Value(Range::Integer(min as i64, max as i64)),
        3 => KeyType::Value(Range::Float(min, max)),
        4 | 21 => KeyType::Value(Range::Choice(hint(ENUM_HINT).map(str::to_owned).collect())),
        5 | 6 | 9 | 10 => KeyType::Vector,
        _ => KeyType::Handle,
    }
}
