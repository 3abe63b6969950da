//! Gets trials played: one streaming executor, and the workers that it can use.

#[cfg(feature = "rayon")]
mod driver;
mod executor;
mod workers;

#[cfg(feature = "rayon")]
pub use driver::Driver;
pub use executor::{Cancellation, Executor};
pub use workers::{Finished, Job, Workers};
