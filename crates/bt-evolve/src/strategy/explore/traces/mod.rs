//! Scores trees without playing them, by running them against the [traces](bt_world::trace) of earlier trials.

mod conditions;
mod encode;
mod replay;
mod store;
#[cfg(test)]
mod tests;
mod word;

pub(super) use conditions::{Conditions, Tracing};
pub(super) use encode::Encoded;
pub(super) use replay::{Departure, Program};
pub(super) use store::{Trace, TraceId, Traces};
pub(super) use word::MAX_AGENTS;
