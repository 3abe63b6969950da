//! The functions for evolution, which a game that ships does not need.

mod replay;
mod run;
mod serve;
mod source;
mod text;
mod trial;

pub use replay::*;
pub use run::*;
pub use serve::*;
pub use text::*;
pub use trial::*;
