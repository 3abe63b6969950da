//! Encodes a node's shape as bytes, for tree files and tree fingerprints.

#[cfg(feature = "file")]
use crate::Abort;
use crate::kind::{Kind, Shape};
use crate::{Count, Ends};

/// The flag in a kind's code for a node that uses the blackboard.
const HAS_ACCESS: u8 = 0x80;

impl Shape {
    /// Encodes the kind's code, the kind's settings, the number of children and the weight. Stored
    /// files and snapshots depend on these numbers, so they must never change.
    pub(crate) fn to_bytes(self) -> [u8; 17] {
        let count = |count| if let Count::Of(count) = count { u64::from(count) } else { 0 };
        let passes = |passes: Option<u32>| passes.map_or(u64::MAX, u64::from);
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let (code, settings) = match self.kind {
            Kind::Condition => (0, 0),
            Kind::Action => (1, 0),
            Kind::Guard { negate, abort } => {
                (2, u64::from(negate) | u64::from(abort.own()) << 1 | u64::from(abort.lower()) << 2)
            }
            Kind::Constant(result) => (3, result.into()),
            Kind::Interrupt => (4, 0),
            Kind::Wait(time) => (5, time),
            Kind::Sequence => (6, 0),
            Kind::Selector => (7, 0),
            Kind::ReactiveSequence => (8, 0),
            Kind::ReactiveSelector => (9, 0),
            Kind::Parallel { successes, failures } => {
                (10, count(successes) | count(failures) << 32)
            }
            Kind::RandomSelector => (11, 0),
            Kind::UtilitySelector => (12, 0),
            Kind::Switch => (13, 0),
            Kind::Invert => (14, 0),
            Kind::Force(result) => (15, result.into()),
            Kind::Repeat(count) => (16, passes(count)),
            Kind::Retry(count) => (17, passes(count)),
            Kind::UntilFailure => (18, 0),
            Kind::Cooldown(time, Ends::Any) => (19, time),
            Kind::TimeLimit(time) => (20, time),
            Kind::Delay(time) => (21, time),
            Kind::Service(time) => (22, time),
            Kind::Decorator => (23, 0),
            Kind::Cooldown(time, Ends::Success) => (24, time),
            Kind::Cooldown(time, Ends::Failure) => (25, time),
            Kind::Cooldown(time, Ends::Finish) => (26, time),
            Kind::RandomWait(min, max) => (27, pair(min.to_bits(), max.to_bits())),
            Kind::Chance(parts) => (28, parts),
            Kind::RunLimit(count, ends) => (29, pair(count, ends as u32)),
            Kind::Once(later) => (30, pair(later.unwrap_or(false).into(), later.is_some().into())),
            Kind::YieldingRepeat(count) => (31, passes(count)),
            Kind::RandomSequence => (32, 0),
            Kind::MemorySequence { yields, resets_on_abort } => {
                (33, pair(yields.into(), resets_on_abort.into()))
            }
            Kind::IfThenElse => (34, 0),
            Kind::WhileDoElse => (35, 0),
            Kind::FullParallel { successes, failures, repeats } => {
                (36 + u8::from(repeats), pair(successes, failures))
            }
            Kind::Write => (38, 0),
        };
        let mut bytes = [if self.has_access { code | HAS_ACCESS } else { code }; 17];
        bytes[1..9].copy_from_slice(&settings.to_le_bytes());
        bytes[9..13].copy_from_slice(&self.children.to_le_bytes());
        bytes[13..].copy_from_slice(&self.weight.to_le_bytes());
        bytes
    }

    /// Decodes a shape. Returns `None` unless [`to_bytes`](Self::to_bytes) could have written the
    /// bytes.
    #[cfg(feature = "file")]
    pub(crate) fn from_bytes(bytes: [u8; 17]) -> Option<Self> {
        let settings = u64::from_le_bytes(*bytes[1..].first_chunk()?);
        let count = |count: u32| if count == 0 { Count::All } else { Count::Of(count) };
        let (flag, passes) = (settings & 1 == 1, u32::try_from(settings).ok());
        let abort =
            [Abort::None, Abort::Own, Abort::Lower, Abort::Both][settings as usize >> 1 & 3];
        let (low, high) = (settings as u32, (settings >> 32) as u32);
        let (successes, failures) = (count(low), count(high));
        let ends = [Ends::Success, Ends::Failure, Ends::Finish, Ends::Any][high as usize & 3];
        let full_parallel =
            |repeats| Kind::FullParallel { successes: low, failures: high, repeats };
        use Kind::*;
        #[rustfmt::skip]
        let kinds = [
            Condition, Action, Guard { negate: flag, abort }, Constant(flag), Interrupt, Wait(settings),
            Sequence, Selector, ReactiveSequence, ReactiveSelector, Parallel { successes, failures },
            RandomSelector, UtilitySelector, Switch, Invert, Force(flag), Repeat(passes), Retry(passes),
            UntilFailure, Cooldown(settings, Ends::Any), TimeLimit(settings), Delay(settings), Service(settings),
            Decorator, Cooldown(settings, Ends::Success), Cooldown(settings, Ends::Failure),
            Cooldown(settings, Ends::Finish), RandomWait(f32::from_bits(low), f32::from_bits(high)), Chance(settings),
            RunLimit(low, ends), Once(Some(flag).filter(|_| high == 1)), YieldingRepeat(passes), RandomSequence,
            MemorySequence { yields: flag, resets_on_abort: high == 1 }, IfThenElse, WhileDoElse,
            full_parallel(false), full_parallel(true), Write,
        ];
        let shape = Self {
            kind: *kinds.get(usize::from(bytes[0] & !HAS_ACCESS))?,
            has_access: bytes[0] & HAS_ACCESS != 0,
            children: u32::from_le_bytes(*bytes[9..].first_chunk()?),
            weight: f32::from_le_bytes(*bytes.last_chunk()?),
        };
        (shape.to_bytes() == bytes).then_some(shape)
    }
}
