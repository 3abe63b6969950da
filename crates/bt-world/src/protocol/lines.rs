//! The framing: each message is one line of JSON.

use std::io::{self, BufRead, Read};

use bt_chromosome::Source;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Failure;

/// The most bytes of a message, with its line feed.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// Reads the rest of a line into `line`. After a timeout, another call goes on where this one has stopped. A stream that
/// ends first gives [`UnexpectedEof`](io::ErrorKind::UnexpectedEof), and a line that is too long gives
/// [`InvalidData`](io::ErrorKind::InvalidData).
pub fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<()> {
    reader.take(MAX_MESSAGE_BYTES.saturating_sub(line.len()) as u64).read_until(b'\n', line)?;
    if line.ends_with(b"\n") {
        Ok(())
    } else if line.len() < MAX_MESSAGE_BYTES {
        Err(io::ErrorKind::UnexpectedEof.into())
    } else {
        let cause = format!("a message has more than {} MiB", MAX_MESSAGE_BYTES >> 20);
        Err(io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

pub(super) fn to_line(message: &impl Serialize) -> Result<String, Failure> {
    Ok(serde_json::to_string(message)? + "\n")
}

pub(super) fn from_line<T: DeserializeOwned>(line: &[u8]) -> Result<T, Failure> {
    Source::decode("the message", line).and_then(|source| source.parse_json()).map_err(|error| {
        let place = error.location().and_then(|place| place.line_and_column());
        let place = place.map_or(String::new(), |(_, column)| format!(" at column {column}"));
        let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
        let (start, cause) = (start.trim_end(), error.message());
        Failure::new(format!("the message that begins with {start:?} is invalid{place}: {cause}"))
    })
}
