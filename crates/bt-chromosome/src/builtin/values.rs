//! The parameters that several built-in nodes have, and their values.

use std::time::Duration;

use super::{MAX_SECONDS, UNLIMITED};
use crate::analysis::{Analysis, Statuses};
use crate::{Call, Param, Range};

pub(super) fn time_param(name: &str) -> Param {
    Param::new(name, Range::Float(0.0, MAX_SECONDS))
}

pub(super) fn unit_param() -> Param {
    choice_param("unit", &["s", "ms"])
}

pub(super) fn count_param(name: &str) -> Param {
    Param::new(name, Range::Integer(UNLIMITED, u32::MAX.into()))
}

pub(super) fn flag_param(name: &str) -> Param {
    Param::new(name, Range::Boolean).with_default(false)
}

/// The first word is the default.
pub(super) fn choice_param(name: &str, words: &[&str]) -> Param {
    Param::new(name, Range::Choice(words.iter().map(|&word| word.to_owned()).collect()))
        .with_default(words[0])
}

pub(super) fn flag(call: Call<'_>, param: &str) -> bool {
    call.value(param).and_then(|value| value.as_boolean()) == Some(true)
}

/// Whether the built-in node's own property has this value. A game's node that it calls may have one of the same name.
fn says(call: Call<'_>, param: &str, value: impl Into<crate::Value>) -> bool {
    call.node().property(param) == Some(&value.into()) && call.node().callee().is_none()
}

/// The microseconds in one unit of a node's times.
pub(super) fn unit(call: Call<'_>) -> f64 {
    if says(call, "unit", "ms") { 1e3 } else { 1e6 }
}

pub(super) fn is_off_at_zero(call: Call<'_>) -> bool {
    says(call, "zero_is_off", true)
}

/// Rounds to the nearest microsecond, so that 0.3 s is three steps of 0.1 s.
pub(super) fn time(call: Call<'_>, param: &str) -> Duration {
    match call.value(param).and_then(|value| value.as_float()).unwrap_or(0.0) {
        0.0 if is_off_at_zero(call) => Duration::MAX,
        number => Duration::from_micros((number * unit(call)).round() as u64),
    }
}

pub(super) fn seconds(node: &Analysis<'_>) -> f64 {
    node.call.float("seconds").unwrap_or_default()
}

/// Returns `None` for [`UNLIMITED`]. A count from a key gets a stand-in.
pub(super) fn count(call: Call<'_>, param: &str) -> Option<u32> {
    call.integer(param).unwrap_or(1).try_into().ok()
}

pub(super) fn may_also_fail(_: &Analysis<'_>, children: Statuses) -> Statuses {
    Statuses { fail: true, ..children }
}

impl Call<'_> {
    /// Whether a built-in node's numbers are fixed, and mean what they say. Its [`Rules`](super::Rules) assume that.
    pub(crate) fn is_plain(self) -> bool {
        self.node().properties().next().is_none() && self.node().arguments().is_empty()
            || self.references().next().is_none() && unit(self) == 1e6 && !is_off_at_zero(self)
    }
}
