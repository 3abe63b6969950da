//! Presents results: as text for the terminal, and as an HTML page.

pub(crate) mod page;
pub(crate) mod scores;
pub(crate) mod summary;
