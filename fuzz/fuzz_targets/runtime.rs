//! The engine against the reference interpreter, call for call.
#![no_main]

#[path = "../../crates/bt-runtime/tests/reference/compare.rs"]
mod compare;
#[path = "../../crates/bt-runtime/tests/reference/interpreter.rs"]
mod interpreter;
#[path = "../../crates/bt-runtime/tests/reference/recorder.rs"]
mod recorder;
#[path = "../../crates/bt-runtime/tests/reference/spec.rs"]
mod spec;

use bt_runtime::Abort;
use compare::{Event, compare};
use spec::{ENDS, Kind, Spec};

const MOST_BYTES: usize = 400;
const MOST_DEPTH: usize = 12;

/// A node is two bytes, one for its kind and one for its values and its number of children.
fn spec(bytes: &mut impl Iterator<Item = u8>, depth: usize) -> Spec {
    use Kind::*;
    let (kind, value) = (bytes.next().unwrap_or(0), bytes.next().unwrap_or(0));
    let (flag, small, time) = (value & 1 == 1, u32::from(value >> 1), u64::from(value % 5));
    let abort = [Abort::None, Abort::Own, Abort::Lower, Abort::Both][small as usize % 4];
    let leaves =
        [Action, Condition, Constant(flag), Interrupt, Wait(time), RandomWait(time, 3), Write];
    let ends = ENDS[small as usize % 4];
    let composites = [
        Chain(flag),
        Reactive(flag),
        Parallel(small, kind.into()),
        Random,
        Utility,
        Switch,
        RandomSequence,
        Memory(flag, small & 1 == 1),
        Branching(flag),
        FullParallel(small % 4, small / 4 % 4, flag),
    ];
    let decorators = [
        Guard(flag, abort),
        Invert,
        Force(flag),
        Loop(flag, (small % 5).checked_sub(1)),
        UntilFailure,
        Cooldown(time, ends),
        Chance(time),
        RunLimit(small / 4 % 4, ends),
        Once(Some(flag).filter(|_| small & 1 == 1)),
        YieldingRepeat((small % 5).checked_sub(1)),
        TimeLimit(time),
        Delay(time),
        Service(time),
        Decorator,
    ];
    let (kinds, children) = match kind % 3 {
        1 if depth < MOST_DEPTH => (&composites[..], value >> 5),
        2 if depth < MOST_DEPTH => (&decorators[..], 1),
        _ => (&leaves[..], 0),
    };
    let children = (0..children).map(|_| spec(bytes, depth + 1)).collect();
    Spec::fitted(kinds[usize::from(kind / 3) % kinds.len()], children)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(([seed, split], rest)) = bytes.split_first_chunk() else { return };
    let (events, trees) = rest.split_at(rest.len().min(usize::from(*split)));
    let event = |byte: &u8| match byte {
        0..=199 => Event::Tick(u64::from(byte % 3)),
        200..=239 => Event::Snapshot,
        240..=249 => Event::Interrupt,
        250..=252 => Event::Reset,
        _ => Event::Swap,
    };
    let mut trees = trees.iter().copied().take(MOST_BYTES);
    let specs = [spec(&mut trees, 0), spec(&mut trees, 0)];
    compare(specs, &Vec::from_iter(events.iter().map(event)), (seed >> 1).into(), seed & 1 == 1);
});
