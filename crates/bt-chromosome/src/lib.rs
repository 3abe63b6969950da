#![doc = include_str!("../README.md")]

mod call;
mod census;
mod compile;
mod diagnostic;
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
mod slips;
mod source;
mod spelling;
mod tree;
mod validate;
mod value;

pub use bt_runtime as runtime;
pub use bt_runtime::{MAX_DEPTH, MAX_NODES};
pub use call::Call;
pub use compile::{compile, compile_to_bytes};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use diff::{Change, Diff};
pub use disk::{Draft, write_file};
pub use document::{Definition, Document};
pub use formats::Format;
#[cfg(feature = "csv")]
pub use formats::sheet::{Aggregate, Notation, Row, Sheet};
pub use library::{Access, Key, Library, NodeRole, Param, Range, Signature, Template};
pub use lock::Lock;
pub use node::{Comments, Node};
pub use source::{Location, MAX_FILE_BYTES, Source};
pub use spelling::composed;
pub use tree::{Tree, Visit};
pub use value::Value;
