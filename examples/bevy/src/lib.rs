//! A headless Bevy game that evolves its NPCs inside its own schedule. The README says what to copy.

pub mod brain;
#[cfg(feature = "evolve")]
pub mod evolve;
pub mod game;
#[cfg(feature = "evolve")]
mod picture;
pub mod reload;
#[cfg(all(test, feature = "evolve"))]
mod tests;
