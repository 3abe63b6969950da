//! Experiment files, for the survival game and for a game in another engine.
#![no_main]

use std::path::Path;

use bt_chromosome::{Diagnostic, Source};
use bt_evolve::{Experiment, External, Loadable};
use btlab_fuzz::{accepted, source};
use survival_sim::Survival;

const FILE: &str = "fuzzed.toml";

/// An experiment that is accepted loads again from the files of its run folder, as the same.
fn check<W: Loadable>(source: &Source) -> Option<()> {
    let read = |path: &Path| match path.to_str() {
        Some(FILE) => Ok(source.clone()),
        Some("nodes.kdl") => Ok(Source::new("nodes.kdl", "action dig; mapped { dig; sequence }")),
        Some("start.kdl") => Ok(Source::new("start.kdl", "sequence { wait 1 }")),
        _ => Err(Diagnostic::error("there is no such file")),
    };
    let loaded = Experiment::load_through::<W>(W::starter(), Some(Path::new(FILE)), &[], read);
    let files = accepted(loaded)?.0.to_starter();
    let (again, _) = Experiment::load_over::<W>(files.clone(), None, &[]).unwrap();
    assert!(again.to_starter().files().eq(files.files()));
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(source) = source(bytes) {
        check::<Survival>(&source);
        check::<External>(&source);
    }
});
