//! Scoring trees: rounds of trials, the scores that come of them, and caches that save trials.

mod batch;
mod cache;
mod cost;
mod evaluation;
mod limits;
mod request;
mod round;
mod score;
mod scoreboard;
mod sheet;
mod tree_hash;

pub(crate) use batch::Batch;
pub(crate) use cache::FitnessCache;
pub(crate) use cost::Cost;
pub use evaluation::Evaluation;
pub(crate) use evaluation::{NOT_DETERMINISTIC, Plan, REPEATS};
pub(crate) use limits::Costs;
pub use limits::LimitCheck;
pub(crate) use request::{Request, SeedGroup};
pub(crate) use round::Round;
pub(crate) use score::Sample;
pub use score::Score;
pub use scoreboard::Scoreboard;
pub(crate) use sheet::ScoreSheet;
