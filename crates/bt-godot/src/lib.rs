//! The native classes of btlab's addon for Godot. `docs/godot.md` describes them for users.
#![cfg(feature = "extension")]

mod blackboard;
mod brain;
mod call;
#[allow(unsafe_code, reason = "Godot loads the library through it")]
mod entry;
mod interface;
mod leaves;
mod link;
mod player;
mod tree;
mod values;
