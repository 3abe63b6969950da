//! Running statistics, seeds and fingerprints.

mod excess;
mod fingerprint;
mod invalid;
mod moments;
pub(crate) mod packed;
pub(crate) mod pareto;
mod profile;
mod seeds;

pub(crate) use excess::{
    Excess, Prospect, SURE, by_shortfall, guarded_deviation, pooled_deviation, rank_prospects,
};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use invalid::{ScoreTotals, evidence_of_fault};
pub(crate) use moments::{Moments, is_same, mean};
pub(crate) use profile::Profile;
pub(crate) use seeds::{Purpose, Seeds, random_stream};
