#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "source"), no_std)]

extern crate alloc;

mod answers;
pub mod declared;
mod given;
#[cfg(feature = "source")]
mod library;
#[cfg(feature = "world")]
mod record;
mod values;

pub use answers::{IntoAnswer, IntoDirective, IntoStatus};
#[cfg(feature = "source")]
pub use bt_chromosome as chromosome;
pub use bt_derive_macros::{Choice, Keys, nodes};
#[cfg(feature = "world")]
pub use bt_derive_macros::{Record, stepped};
pub use bt_runtime as runtime;
#[cfg(feature = "world")]
pub use bt_world as world;
pub use given::Nodes;
#[cfg(feature = "world")]
pub use record::{Measure, Record};
pub use values::{Choice, Keys, Kind, Literal, Parameter, Stored};
