//! An agent's state as bytes: a mark, and then the runtime's snapshot in postcard's wire format. The snapshot begins with its version.

use bt_runtime::{Agent, SnapshotError};

use crate::caller::Caller;
use crate::code::Fault;
use crate::game::BtMemory;
use crate::pointers::{list, place};
use crate::tree::Node;

const MARK: &[u8] = b"btsnap";

/// Writes the length of the bytes, and the bytes too unless `buffer` is null.
pub(crate) unsafe fn save(
    agent: &Agent<Node, BtMemory>,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Result<(), Fault> {
    let bytes = postcard::to_extend(&agent.snapshot(), MARK.to_vec()).map_err(Fault::input)?;
    unsafe { place(length, "length") }?.write(bytes.len());
    if buffer.is_null() {
        return Ok(());
    } else if capacity < bytes.len() {
        return Err(Fault::input(format!(
            "the snapshot has {} bytes, and `capacity` is {capacity}",
            bytes.len()
        )));
    }
    unsafe { buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(())
}

/// Leaves the agent as it is unless the bytes fit its tree.
pub(crate) unsafe fn load(
    agent: &mut Agent<Node, BtMemory>,
    caller: &mut Caller,
    bytes: *const u8,
    length: usize,
) -> Result<(), Fault> {
    let bytes = unsafe { list(bytes, length, "bytes") }?;
    let body = bytes.strip_prefix(MARK).ok_or_else(|| Fault::input("the bytes are no snapshot"))?;
    let Ok((snapshot, [])) = postcard::take_from_bytes(body) else {
        return Err(Fault::input(SnapshotError::Damaged));
    };
    let restored = Agent::restore(agent.tree(), snapshot).map_err(Fault::input)?;
    agent.interrupt(caller);
    (*agent, caller.now) = (restored, 0);
    Ok(())
}
