//! Running statistics, seeds and fingerprints.

mod fingerprint;
mod invalid;
mod moments;
pub(crate) mod packed;
mod profile;
mod seeds;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use invalid::{ScoreTotals, evidence_of_fault};
pub(crate) use moments::{Moments, is_same, mean};
pub(crate) use profile::Profile;
pub(crate) use seeds::{Purpose, Seeds, random_stream};
