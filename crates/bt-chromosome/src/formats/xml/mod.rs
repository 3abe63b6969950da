//! BehaviorTree.CPP XML.
//!
//! An element is first read as a plain [`Node`](crate::Node): its tag is the name, its attributes are
//! properties with text values, and its text is an argument. The trees are then translated, and all other
//! elements are kept as the document's extras.

mod dialect;
#[cfg(feature = "xml")]
mod elements;
#[cfg(feature = "xml")]
mod export;
#[cfg(feature = "xml")]
mod import;
#[cfg(feature = "xml")]
mod markup;
#[cfg(feature = "xml")]
mod model;
#[cfg(feature = "xml")]
mod names;
mod ports;
#[cfg(feature = "xml")]
mod siblings;
#[cfg(feature = "xml")]
mod specials;

pub(super) use dialect::Xml;
#[cfg(feature = "xml")]
pub(super) use {elements::decode, import::read};
