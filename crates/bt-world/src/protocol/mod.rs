//! How btlab and a game in another process talk to each other. `docs/protocol.md` describes the messages.
//!
//! A game needs only [`serve`], or a [`Connection`] if it keeps its own loop. The rest of this module is
//! btlab's end.

mod answer;
mod connection;
mod declaration;
mod handshake;
mod lines;
mod order;

pub use answer::read_answer;
pub use connection::{Connection, serve};
pub use declaration::{Declaration, DeclaredRole};
pub use handshake::{read_hello, welcome_line};
pub use lines::{MAX_MESSAGE_BYTES, read_line};
pub use order::trial_line;

/// The version of the protocol.
pub const VERSION: u64 = 1;

/// The environment variable that holds the address at which btlab listens.
pub const ADDRESS_VARIABLE: &str = "BTLAB_ADDRESS";

/// The environment variable that holds the secret, which is the game's first line.
pub const SECRET_VARIABLE: &str = "BTLAB_SECRET";
