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

mod error;
mod named;
mod read;
mod write;

use core::hash::Hasher;

pub use error::{BindError, LoadError};
pub use named::{Literal, Named};

const MAGIC: [u8; 4] = *b"BTRE";
const VERSION: u32 = 1;

/// The last bytes of a file, given all that precede them.
fn checksum(body: &[u8]) -> [u8; 8] {
    let mut hash = fnv::FnvHasher::default();
    hash.write(body);
    hash.finish().to_le_bytes()
}
