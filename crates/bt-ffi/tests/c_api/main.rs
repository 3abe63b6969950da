//! The tests of the C library and its header.

#[cfg(feature = "evolve")]
mod blackboard;
mod calls;
mod header;
