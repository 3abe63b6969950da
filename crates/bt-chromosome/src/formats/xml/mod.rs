//! BehaviorTree.CPP XML.
//!
//! An element is first read as a plain [`Node`](crate::Node): its tag is the name, its attributes are
//! properties with text values, and its text is an argument. The trees are then translated, and all other
//! elements are kept as the document's extras.

mod dialect;

pub(super) use dialect::Xml;

cfg_select! {
    feature = "xml" => {
        mod elements;
        mod export;
        mod import;
        mod markup;
        mod model;
        mod names;

        pub(super) use elements::decode;
        pub(super) use import::read;
    }
    _ => {}
}
