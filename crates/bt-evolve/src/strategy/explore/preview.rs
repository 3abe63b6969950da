//! Finds out what is known about a child before it plays.

use std::ops::Range;
use std::sync::Arc;

use bt_chromosome::Tree;

use super::Explorer;
use super::traces::{Conditions, Departure, Program, Trace};
use super::trust::Use;
use super::window::{Sample, Samples, Seed};
use crate::stats::{Fingerprint, mean};
use crate::strategy::Setup;

/// The guess for a child's lead on a seed, in standard deviations, where it leaves the incumbent's trace for
/// something new.
const LEAD_IF_NEW: f64 = 0.03;

/// Where it follows other traces for longer, the guess is this share of their mean lead, and this much more.
const LEAD_ON_SIDE_PATH: (f64, f64) = (0.5, 0.05);

/// No seed counts for more than this many standard deviations.
const MAX_LEAD: f64 = 2.0;

/// A child that is ready to be looked up and replayed.
pub(super) struct Preview<'a> {
    setup: &'a Setup,
    explorer: &'a Explorer,
    fingerprint: Fingerprint,
    size: usize,
    program: Option<Program>,
    /// The words of traces that have been replayed.
    pub words: usize,
    /// Where it has first done something that no trace knows.
    pub departure: Option<Departure>,
}

/// What is known about a child on one seed.
pub(super) enum Knowledge {
    Result(Sample),
    /// It follows a trace for some words, and then does something that none knows.
    Prefix {
        trace: Arc<Trace>,
        words: usize,
        side_path: Option<Range<usize>>,
    },
    Nothing,
}

impl<'a> Preview<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        explorer: &'a Explorer,
        conditions: &Conditions,
        tree: &Tree,
    ) -> Self {
        let replays = explorer.trust.level == Use::Scores;
        let program =
            if replays { Program::new(tree, setup.gate.library(), conditions) } else { None };
        let (fingerprint, size) = (Fingerprint::of(tree), setup.size(tree));
        Self { setup, explorer, fingerprint, size, program, words: 0, departure: None }
    }

    pub(super) fn on(&mut self, seed: &Seed) -> Knowledge {
        if let Some(sample) = seed.recall(self.fingerprint) {
            return Knowledge::Result(sample);
        }
        let held =
            self.explorer.incumbent.samples.get(&seed.number).and_then(|sample| sample.trace);
        let Some(replay) =
            self.program.as_ref().and_then(|program| program.replay(&seed.traces, held))
        else {
            return Knowledge::Nothing;
        };
        self.words += replay.words;
        if replay.departure.is_some() {
            self.departure = self.departure.or(replay.departure);
            return Knowledge::Prefix {
                trace: replay.trace,
                words: replay.words,
                side_path: replay.side_path,
            };
        }
        let numbers = |record: &Vec<Option<f64>>| {
            Vec::from_iter(record.iter().map(|value| value.unwrap_or(f64::NAN)))
        };
        let records = replay.trace.records.iter().map(numbers);
        Knowledge::Result(Sample::new(self.setup, records, self.size, Some(replay.trace.id)))
    }

    /// Returns the results that are known on the newest `seeds` seeds, and the child's *promise*. That is a rough
    /// sum of its leads in standard deviations, in which each unknown result is guessed from the trials that went
    /// the same way for longest.
    pub(super) fn on_window(&mut self, seeds: usize) -> (Samples, f64) {
        let Explorer { incumbent, race, window, .. } = self.explorer;
        let (mut samples, mut promise, noise) = (Samples::new(), 0.0, race.noise(incumbent));
        let prices = race.aim.marginal_prices();
        for seed in window.seeds.iter().take(seeds) {
            let held = incumbent.samples.get(&seed.number).and_then(|sample| prices.of(sample));
            let lead = |score: Option<f64>| match score.zip(held) {
                Some((own, held)) if own != held => (own - held) / noise,
                _ => 0.0,
            };
            let guess = match self.on(seed) {
                Knowledge::Result(sample) => {
                    lead(prices.of(samples.entry(seed.number).or_insert(sample)))
                }
                Knowledge::Prefix { side_path: Some(places), .. } => {
                    let values = seed
                        .traces
                        .results(places)
                        .map(|(score, costs)| prices.value(score, costs));
                    LEAD_ON_SIDE_PATH.0 * lead(Some(mean(values))) + LEAD_ON_SIDE_PATH.1
                }
                _ => LEAD_IF_NEW,
            };
            promise += guess.clamp(-MAX_LEAD, MAX_LEAD);
        }
        (samples, promise)
    }
}
