//! The stored form of a trace's events. A word holds 24 bits that stand for what the tree did, and 8 bits of the
//! game's reply. A longer reply takes further words.

use std::hash::Hasher;

use bt_chromosome::{Call as Resolved, Value};
use bt_world::trace::{Call, Entry};
use fnv::FnvHasher;

/// In the reply to a call, the flag for an interrupt.
pub(super) const INTERRUPTS: u8 = 4;

/// The reply to the end of an agent's turn says whose turn is next. These two say that the trial is over, and that
/// the trace was cut off.
pub(super) const OVER: u8 = 0xff;
pub(super) const CUT_OFF: u8 = 0xfe;

/// In that reply, the flag for a new length of the time step, which follows in two words.
pub(super) const NEW_STEP: u8 = 0x40;

/// The most agents whose turns that reply can name.
pub(in crate::strategy::explore) const MAX_AGENTS: usize = 16;

/// What stands for the end of a turn that was not a tick. A tick's end is its status.
pub(super) const END_OF_TURN: u32 = 3;

pub(super) const ENTRIES: [Entry; 4] =
    [Entry::Tick, Entry::Interrupt, Entry::Reset, Entry::Replace];

pub(super) fn word(call: u32, reply: u8) -> u32 {
    call << 8 | u32::from(reply)
}

/// Whether a word stands for this call, whatever the reply.
pub(super) fn is_call(word: u32, call: u32) -> bool {
    word >> 8 == call & 0xff_ffff
}

/// The number that stands for a call of the node with this [`key`].
pub(super) fn call_code(call: Call, key: u32) -> u32 {
    let kind = match call {
        Call::Check => 0,
        Call::Start => 1,
        Call::Tick => 2,
        Call::Abort => 3,
        Call::Serve => 4,
        Call::Open => 5,
        Call::Supervise => 6,
        Call::ConcludeFailure => 7,
        Call::ConcludeSuccess => 8,
        Call::Random => return END_OF_TURN + 1,
        Call::Choose(children) => 9 + (children << 4),
        Call::Score(child) => 10 + (child << 4),
        Call::Amount => 11,
    };
    key.wrapping_add(kind)
}

/// Whether the reply to a call is in a word of its own.
pub(super) fn has_long_reply(call: Call) -> bool {
    matches!(call, Call::Random | Call::Choose(_) | Call::Score(_) | Call::Amount)
}

/// A hash of one of the game's nodes: its name, and all its values but the parameter `except`.
pub(super) fn key(node: Resolved<'_>, except: Option<&str>) -> u32 {
    let mut hash = FnvHasher::default();
    hash.write(node.name().as_bytes());
    for param in node.signature().params().iter().filter(|param| Some(param.name()) != except) {
        write(&mut hash, node.value(param.name()));
    }
    // A switch's cases and a service's interval are not among those.
    node.operands().filter(|_| except.is_none()).for_each(|value| write(&mut hash, Some(value)));
    node.references().for_each(|key| hash.write(key.as_bytes()));
    (hash.finish() >> 32) as u32 ^ hash.finish() as u32
}

fn write(hash: &mut FnvHasher, value: Option<&Value>) {
    hash.write_u8(0);
    match value {
        Some(Value::Text(text)) => hash.write(text.as_bytes()),
        Some(Value::Boolean(value)) => hash.write_u8(u8::from(*value)),
        number => hash.write(&number.and_then(Value::as_float).unwrap_or(0.0).to_le_bytes()),
    }
}
