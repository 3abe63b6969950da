//! Gets trials played: one streaming executor, and the workers that it can use.

#[cfg(feature = "rayon")]
mod driver;
mod executor;
mod inquiry;
mod jobs;
mod launch;
#[cfg(feature = "process")]
mod process;
mod workers;

#[cfg(feature = "rayon")]
pub use driver::Driver;
pub use executor::{Cancellation, Executor};
pub use launch::Launch;
#[cfg(feature = "process")]
pub use process::{GameLog, Processes};
#[cfg(feature = "process")]
pub(crate) use process::{GameProcess, lock};
pub use workers::{Finished, Job, Workers};
