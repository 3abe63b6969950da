//! Which of their nodes are which of ours.

use crate::library::{MAX_SECONDS, UNLIMITED, builtin};
use crate::link::SUBTREE;
use crate::{Value, foreign};

/// In front of the name of each of our nodes that they have no equal of.
pub(super) const OWN_PREFIX: &str = "btlab_";

/// What `name`, which labels any node there, is called here.
pub(super) const LABEL: &str = "_name";

/// What a property `name` of ours is called there, where `name` is taken.
pub(super) const OWN_NAME: &str = "_port_name";

/// In front of the number of an argument, which becomes an attribute.
pub(super) const ARGUMENT_PREFIX: &str = "_argument";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Count,
    Milliseconds,
    /// Milliseconds, where 0 stands for no limit.
    Limit,
}

/// Their port, our parameter, and the port's unit.
pub(super) type Port = (&'static str, &'static str, Unit);

pub(super) const EQUALS: [(&str, &str, &[Port]); 16] = [
    ("Sequence", "sequence", &[]),
    ("Fallback", "selector", &[]),
    ("ReactiveSequence", "reactive_sequence", &[]),
    ("ReactiveFallback", "reactive_selector", &[]),
    (
        "Parallel",
        "parallel",
        &[("success_count", "success", Unit::Count), ("failure_count", "failure", Unit::Count)],
    ),
    ("Inverter", "invert", &[]),
    ("ForceSuccess", "force_success", &[]),
    ("ForceFailure", "force_failure", &[]),
    ("Repeat", "repeat", &[("num_cycles", "count", Unit::Count)]),
    ("RetryUntilSuccessful", "retry", &[("num_attempts", "count", Unit::Count)]),
    ("KeepRunningUntilFailure", "until_failure", &[]),
    ("Timeout", "time_limit", &[("msec", "seconds", Unit::Limit)]),
    ("Delay", "delay", &[("delay_msec", "seconds", Unit::Milliseconds)]),
    ("Sleep", "wait", &[("msec", "seconds", Unit::Milliseconds)]),
    ("AlwaysSuccess", "succeed", &[]),
    ("AlwaysFailure", "fail", &[]),
];

/// Spellings of version 3, and their equals in version 4.
pub(super) const OLD_TAGS: [(&str, &str); 3] = [
    ("SequenceStar", "SequenceWithMemory"),
    ("RetryUntilSuccesful", "RetryUntilSuccessful"),
    ("SubTreePlus", "SubTree"),
];
pub(super) const OLD_PORTS: [(&str, &str, &str); 5] = [
    ("Parallel", "threshold", "success_count"),
    ("Parallel", "success_threshold", "success_count"),
    ("Parallel", "failure_threshold", "failure_count"),
    ("SubTree", "__shared_blackboard", "_autoremap"),
    ("SubTree", "__autoremap", "_autoremap"),
];

/// Their other built-in nodes, by kind. They convert, and need no model.
#[rustfmt::skip]
pub(super) const OTHERS: [(&str, &[&str]); 4] = [
    ("Action", &["Script", "SetBlackboard", "UnsetBlackboard", "WasEntryUpdated"]),
    ("Condition", &["ScriptCondition"]),
    ("Control", &[
        "SequenceWithMemory", "AsyncSequence", "AsyncFallback", "ParallelAll", "IfThenElse", "WhileDoElse",
        "Switch2", "Switch3", "Switch4", "Switch5", "Switch6",
    ]),
    ("Decorator", &[
        "RunOnce", "Precondition", "SkipUnlessUpdated", "WaitValueUpdate", "LoopInt", "LoopBool", "LoopDouble",
        "LoopString",
    ]),
];

pub(super) fn is_theirs(id: &str) -> bool {
    EQUALS.iter().any(|(tag, ..)| *tag == id) || OTHERS.iter().any(|(_, ids)| ids.contains(&id))
}

/// Whether a custom node's id would mean something else as a name here.
pub(super) fn clashes(id: &str) -> bool {
    builtin(id).is_some() || id == SUBTREE || id.starts_with(foreign::CLASH_PREFIX)
}

impl Unit {
    /// Our value for a port's text, if that is a plain number in range.
    pub(super) fn import(self, text: &str) -> Option<Value> {
        match (self, text.trim().parse::<i64>().ok()?) {
            (Self::Count, count @ UNLIMITED..=0xffff_ffff) => Some(count.into()),
            (Self::Limit, 0) => Some(MAX_SECONDS.into()),
            (Self::Milliseconds | Self::Limit, millis @ 0..=0xffff_ffff) => {
                Some((millis as f64 / 1e3).into())
            }
            _ => None,
        }
    }

    /// The port's text for our value, if it says exactly the same.
    pub(super) fn export(self, value: &Value) -> Option<String> {
        let number = value.as_float()?;
        let text = match self {
            Self::Count => value.as_integer()?.to_string(),
            Self::Limit if number == MAX_SECONDS => "0".to_owned(),
            _ => (number * 1e3).round().to_string(),
        };
        (self.import(&text)? == *value).then_some(text)
    }
}
