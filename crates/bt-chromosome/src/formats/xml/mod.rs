//! BehaviorTree.CPP XML.
//!
//! An element is first read as a plain [`Node`](crate::Node): its tag is the name, its attributes are
//! properties of text, and its text is an argument. Trees are then translated, and the rest is kept.

mod elements;
mod export;
mod import;
mod markup;
mod model;
mod names;

pub(super) use elements::decode;
pub(super) use export::write;
pub(super) use import::read;
