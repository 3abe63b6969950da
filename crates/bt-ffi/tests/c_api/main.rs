//! The tests of the C library and its header.

#[cfg(feature = "evolve")]
mod blackboard;
#[cfg(feature = "evolve")]
mod calls;
mod header;
