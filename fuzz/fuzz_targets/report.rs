//! Reports, and the trials and outcomes that travel between processes.
#![no_main]

use bt_evolve::{Outcome, Report, Trial};
use btlab_fuzz::{accepted, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = source(bytes) else { return };
    accepted(Report::from_json(&source)).map(|report| serde_json::to_string(&report).unwrap());
    if let Some(outcome) = accepted(source.parse_json::<Outcome>()) {
        assert!(outcome.records("zombie").len() <= bytes.len());
    }
    let trial = accepted(source.parse_json::<Trial>());
    for cast in trial.iter().flat_map(Trial::casts) {
        assert_eq!(cast.agents().count(), cast.tree_indices().len());
    }
});
