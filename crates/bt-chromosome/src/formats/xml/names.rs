//! Maps BehaviorTree.CPP's nodes and ports ("theirs") to our built-in nodes and parameters.

use super::dialect::kind_of_other;
use super::specials;
use crate::Value;
use crate::builtin::{MAX_SECONDS, UNLIMITED};

/// The prefix for each of our nodes that has no equivalent there.
pub(super) const OWN_PREFIX: &str = "btlab_";

/// Our name for their attribute `name`, which labels any node.
pub(super) const LABEL: &str = "_name";

/// Their name for a property of ours that is called `name`.
pub(super) const OWN_NAME: &str = "_port_name";

/// An argument becomes an attribute whose name is this prefix and its number.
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

/// Their tag, our name and the ports of each node that both sides have.
pub(super) const EQUIVALENTS: [(&str, &str, &[Port]); 18] = [
    ("Sequence", "sequence", &[]),
    ("Fallback", "selector", &[]),
    ("ReactiveSequence", "reactive_sequence", &[]),
    ("ReactiveFallback", "reactive_selector", &[]),
    (
        "Parallel",
        "parallel",
        &[("success_count", "success", Unit::Count), ("failure_count", "failure", Unit::Count)],
    ),
    ("IfThenElse", "if_then_else", &[]),
    ("WhileDoElse", "while_do_else", &[]),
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

/// Spellings of version 3, and their equivalents in version 4.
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

/// Our name for one of their tags, and its ports.
pub(super) fn equivalent(tag: &str) -> Option<(&'static str, &'static [Port])> {
    EQUIVALENTS.iter().find(|(theirs, ..)| *theirs == tag).map(|&(_, name, ports)| (name, ports))
}

pub(super) fn is_theirs(tag: &str) -> bool {
    equivalent(tag).is_some() || kind_of_other(tag).is_some() || specials::TAGS.contains(&tag)
}

pub(super) fn is_subtree(tag: &str) -> bool {
    ["SubTree", "SubTreePlus"].contains(&tag)
}

impl Unit {
    /// The properties with which one of our nodes takes a key's value as they do.
    pub(super) fn key_properties(self) -> Vec<(&'static str, Value)> {
        let properties = [("unit", "ms".into()), ("zero_is_off", true.into())];
        match self {
            Self::Count => Vec::new(),
            Self::Milliseconds => properties[..1].to_vec(),
            Self::Limit => properties.to_vec(),
        }
    }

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
