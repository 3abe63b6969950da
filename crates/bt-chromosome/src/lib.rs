#![doc = include_str!("../README.md")]

mod call;
mod census;
mod compile;
mod diff;
mod disk;
mod document;
mod foreign;
mod formats;
mod include;
mod infer;
mod library;
mod link;
mod lint;
mod lock;
mod node;
mod outlook;
mod properties;
mod simplify;
mod tree;
mod validate;
mod value;

#[cfg(feature = "csv")]
pub use bt_files::{Aggregate, Notation, Row, Sheet};
pub use bt_files::{
    Diagnostic, DiagnosticKind, Diagnostics, Location, MAX_FILE_BYTES, Source, composed,
};
pub use bt_runtime as runtime;
pub use bt_runtime::{MAX_DEPTH, MAX_NODES};
pub use call::Call;
pub use compile::{compile, compile_to_bytes};
pub use diff::{Change, Diff};
pub use disk::{Draft, write_file};
pub use document::{Definition, Document};
pub use formats::Format;
pub use library::{Access, Key, Library, NodeRole, Param, Range, Signature, Template};
pub use lock::Lock;
pub use node::{Comments, Node};
pub use tree::{Tree, Visit};
pub use value::Value;
