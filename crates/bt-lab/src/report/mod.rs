//! Presents results: as text for the terminal, and as an HTML page.

#[cfg(feature = "studio")]
pub(crate) mod fitness;
mod limits;
pub(crate) mod page;
pub(crate) mod scores;
pub(crate) mod summary;
