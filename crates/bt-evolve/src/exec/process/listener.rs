//! Waits on 127.0.0.1 for the one connection that knows a secret.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use subtle::ConstantTimeEq;

/// Beyond this many connections that have not sent a whole secret, the oldest is dropped.
const MAX_CALLERS: usize = 64;

/// The secret is this many random bytes, as hexadecimal digits.
const SECRET_BYTES: usize = 16;

pub(super) struct Listener {
    socket: TcpListener,
    pub secret: String,
    /// Each with what it has sent so far.
    callers: VecDeque<(TcpStream, Vec<u8>)>,
    /// Whether a connection has begun with something else than the secret.
    pub has_refused: bool,
}

impl Listener {
    /// Listens on a port that the system picks.
    pub(super) fn new() -> io::Result<Self> {
        let (socket, mut bytes) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, [0; SECRET_BYTES]);
        socket.set_nonblocking(true)?;
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        let secret = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { socket, secret, callers: VecDeque::new(), has_refused: false })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Returns the connection that has sent the secret, if one has. The end of that line is still to be read. This
    /// never waits, so a silent caller keeps no other out.
    pub(super) fn poll(&mut self) -> Option<TcpStream> {
        let new =
            self.socket.accept().ok().filter(|(stream, _)| stream.set_nonblocking(true).is_ok());
        self.callers.extend(new.map(|(stream, _)| (stream, Vec::new())));
        self.callers.drain(..self.callers.len().saturating_sub(MAX_CALLERS));
        for (stream, mut sent) in std::mem::take(&mut self.callers) {
            let missing = self.secret.len() - sent.len();
            match (&stream).take(missing as u64).read_to_end(&mut sent) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                    self.callers.push_back((stream, sent))
                }
                _ if sent.ct_eq(self.secret.as_bytes()).into() => return Some(stream),
                _ => self.has_refused |= !sent.is_empty(),
            }
        }
        None
    }
}
