//! All that a game which ships does without.

mod replay;
mod run;
mod text;
mod trial;

pub use replay::*;
pub use run::*;
pub use text::*;
pub use trial::*;
