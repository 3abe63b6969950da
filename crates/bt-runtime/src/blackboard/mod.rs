//! A typed blackboard, for each agent and for a squad. It is optional, and lives in the game.
//!
//! Names are resolved to typed [`Key`]s once, when the game's nodes are made. Reading or writing is
//! then one index, and allocates nothing.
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

mod board;
mod schema;
mod value;

pub use board::{Blackboard, Board};
pub use schema::{Key, KeyError, Schema, Scope};
pub use value::{Datum, Type, Value};
