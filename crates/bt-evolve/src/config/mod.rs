//! Loads an experiment from its files, and writes it out again.

mod external;
#[cfg(feature = "process")]
mod launcher;
mod layers;
mod load;
mod messages;
mod names;
mod resolved;
mod terms;
mod values;
mod world_table;

pub use external::External;
#[cfg(feature = "process")]
pub use launcher::Launcher;
pub(crate) use names::{EXPERIMENT_FILE, role_folder, top_files};
pub(crate) use resolved::{RESOLVED_HEADER, kdl};

/// The version of the experiment file's format.
const VERSION: u32 = 1;
