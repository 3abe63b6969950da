//! What a saved game holds, as bytes: a mark, and then a value in postcard's wire format that begins with its version.

use bt_runtime::Agent;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::caller::Caller;
use crate::code::Fault;
use crate::game::BtMemory;
use crate::pointers::{list, place};
use crate::tree::Node;

pub(crate) struct Format {
    pub name: &'static str,
    pub mark: &'static [u8],
    pub version: u32,
}

pub(crate) const SNAPSHOT: Format = Format { name: "snapshot", mark: b"btsnap", version: 1 };

impl Format {
    /// Writes the length of the bytes, and the bytes too unless `buffer` is null.
    pub(crate) unsafe fn write(
        &self,
        value: &impl Serialize,
        buffer: *mut u8,
        capacity: usize,
        length: *mut usize,
    ) -> Result<(), Fault> {
        let bytes = postcard::to_extend(value, self.mark.to_vec()).map_err(Fault::input)?;
        let (name, needed) = (self.name, bytes.len());
        unsafe { place(length, "length") }?.write(needed);
        if buffer.is_null() {
            return Ok(());
        } else if capacity < needed {
            return Err(Fault::input(format!(
                "the {name} has {needed} bytes, and `capacity` is {capacity}"
            )));
        }
        unsafe { buffer.copy_from_nonoverlapping(bytes.as_ptr(), needed) };
        Ok(())
    }

    pub(crate) unsafe fn read<T: DeserializeOwned>(
        &self,
        bytes: *const u8,
        length: usize,
    ) -> Result<T, Fault> {
        let Self { name, mark, version: known } = *self;
        let body = unsafe { list(bytes, length, "bytes") }?.strip_prefix(mark);
        let body = body.ok_or_else(|| Fault::input(format!("the bytes are no {name}")))?;
        match (postcard::from_bytes::<u32>(body), postcard::take_from_bytes(body)) {
            (Ok(version), _) if version > known => Err(Fault::input(format!(
                "the {name} has version {version}, and this library reads up to {known}"
            ))),
            (_, Ok((value, []))) => Ok(value),
            _ => Err(Fault::input(format!("the {name} is damaged"))),
        }
    }
}

/// Leaves the agent as it is unless the bytes fit its tree.
pub(crate) unsafe fn load_agent(
    agent: &mut Agent<Node, BtMemory>,
    caller: &mut Caller,
    bytes: *const u8,
    length: usize,
) -> Result<(), Fault> {
    let snapshot = unsafe { SNAPSHOT.read(bytes, length) }?;
    let restored = Agent::restore(agent.tree(), snapshot).map_err(Fault::input)?;
    agent.interrupt(caller);
    *agent = restored;
    caller.allow_any_time();
    Ok(())
}
