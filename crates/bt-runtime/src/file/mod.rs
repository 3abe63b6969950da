//! Compiled tree files, which a game can load with this crate alone. `btlab compile` writes them.
//!
//! ```
//! use bt_runtime::file::{BindError, Literal, Named};
//! use bt_runtime::{Tree, build};
//!
//! # let walk = Named::new("walk").with_value("speed", Literal::Float(1.5));
//! # let bytes = Tree::new(build::sequence([build::action(walk), build::action(Named::new("rest"))]))?.to_bytes();
//! enum Node { Walk(f64), Rest }
//!
//! let bind = |node: &Named| match node.name() {
//!     "walk" => Ok(Node::Walk(node.float("speed")?)),
//!     "rest" => Ok(Node::Rest),
//!     _ => Err(BindError::Unknown),
//! };
//! assert_eq!(Tree::from_bytes(&bytes, bind)?.size(), 3);
//!
//! let error = Tree::<Node>::from_bytes(&bytes, |_| Err(BindError::Unknown)).unwrap_err();
//! assert_eq!(error.to_string(), "the game has no node for `rest`, `walk`");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Format
//!
//! All numbers are little-endian. A string is its length (`u32`) followed by UTF-8.
//!
//! | Part | Contents |
//! | --- | --- |
//! | File | `BTRE`, the version (`u32`), the nodes in depth-first order, and the FNV-1a hash (`u64`) of all preceding bytes |
//! | Node | Its kind (`u8`), the kind's settings (`u64`), its number of children (`u32`) and its weight (`f32`) |
//! | Node that calls the game | The same, followed by its name, its number of values (`u32`) and the values |
//! | Value | Its name, its type (`u8`) and its contents |
//! | Node that uses a key | Its kind has the flag `0x80`, and it ends with what it does (`u8`), the key, its number of operands (`u32`) and those |
//! | Key | Its name, its type (`u8`), its number of words (`u32`), the words, and its default as an operand |
//! | Operand | Its type (`u8`), and then a fixed value, a key, or nothing |
//!
//! A file has version 1 if all its kinds are below 24, and otherwise version 2.

mod error;
mod named;
mod read;
mod write;

use core::hash::Hasher;

use crate::blackboard::{Comparison, Type, Verb};
pub use error::{BindError, LoadError};
pub use named::{Literal, Named};

const MAGIC: [u8; 4] = *b"BTRE";
const VERSION: u32 = 2;

/// The number of kinds of node that version 1 has.
const KINDS_OF_VERSION_1: u8 = 24;

/// These are stored as their places in the lists.
const TYPES: [Type; 5] = [Type::Boolean, Type::Integer, Type::Float, Type::Vector, Type::Handle];
const VERBS: [Verb; 10] = {
    use {Comparison::*, Verb::*};
    [
        Compare(Is),
        Compare(IsNot),
        Compare(Below),
        Compare(AtMost),
        Compare(Above),
        Compare(AtLeast),
        IsSet,
        Set,
        Choose,
        Amount,
    ]
};

/// The types of an operand that is no fixed value.
const KEY_OPERAND: u8 = 5;
const NO_OPERAND: u8 = 6;

/// The last bytes of a file, given all that precede them.
fn checksum(body: &[u8]) -> [u8; 8] {
    let mut hash = fnv::FnvHasher::default();
    hash.write(body);
    hash.finish().to_le_bytes()
}
