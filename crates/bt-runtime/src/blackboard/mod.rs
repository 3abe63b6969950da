//! A typed blackboard, with values for each agent and values that a squad shares. The game owns the boards.
//! The built-in nodes that use keys reach them through [`Game::read`](crate::Game::read) and
//! [`Game::write`](crate::Game::write).
//!
//! Look up each name once, when you create the game's nodes, to get a typed [`Key`]. Reading or
//! writing a key is then an array access, and does not allocate.
//!
//! ```
//! use bt_runtime::blackboard::{Blackboard, Schema, Scope};
//!
//! let mut schema = Schema::new();
//! let ammo = schema.declare::<i64>("ammo", Scope::Agent)?;
//! schema.declare::<[f32; 3]>("target", Scope::Squad)?;
//!
//! let target = schema.key::<[f32; 3]>("target")?; // as a binder would, from a tree file
//! assert!(schema.key::<bool>("target").is_err());
//!
//! let (mut scout, mut gunner) = (schema.board(Scope::Agent), schema.board(Scope::Agent));
//! let mut squad = schema.board(Scope::Squad);
//! Blackboard::new(&mut scout, &mut squad).set(target, [1.0, 2.0, 0.0]);
//! Blackboard::new(&mut scout, &mut squad).set(ammo, 6);
//!
//! let seen_by_gunner = Blackboard::new(&mut gunner, &mut squad);
//! assert_eq!((seen_by_gunner.get(target), seen_by_gunner.get(ammo)), (Some([1.0, 2.0, 0.0]), None));
//! # Ok::<(), bt_runtime::blackboard::KeyError>(())
//! ```

mod access;
mod board;
mod schema;
mod value;

pub(crate) use access::Verb;
pub use access::{Access, BoundKey, Comparison, Operand, Purpose};
pub use board::{Blackboard, Board};
pub use schema::{Key, KeyError, Schema, Scope, Slot};
pub use value::{Datum, Type, Value};
