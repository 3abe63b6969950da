#![doc = include_str!("../README.md")]

mod analysis;
mod builtin;
mod call;
mod compile;
mod diff;
mod document;
mod formats;
mod infer;
mod library;
mod limits;
mod link;
mod lint;
mod lock;
mod node;
mod properties;
mod simplify;
mod tree;
mod validate;
mod value;

#[cfg(feature = "csv")]
pub use bt_files::Sheet;
pub use bt_files::{Diagnostic, DiagnosticKind, Diagnostics, Location, Source};
pub use bt_runtime as runtime;
pub use bt_runtime::{MAX_DEPTH, MAX_NODES};
pub use builtin::{Builtin, Flow, Order};
pub use call::Call;
pub use compile::{compile, compile_to_bytes};
pub use diff::{Change, Diff};
pub use document::{Definition, Document};
pub use formats::Format;
pub use library::{Access, Key, KeyType, Library, NodeRole, Param, Range, Signature, Template};
pub use lock::Lock;
pub use node::{Comments, Node};
pub use tree::{Tree, Visit};
pub use value::Value;
