//! The traces of all trials that were played on one seed.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use bt_world::trace::Answers;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::word::CUT_OFF;
use crate::stats::packed;

/// The most traces of one seed, and the most bytes. Beyond that the oldest are dropped.
const MAX_TRACES: usize = 512;
const MAX_BYTES: usize = 512 << 10;

/// A hash of a trace's calls and replies, and of its measures if it was cut off. Two trees with the same one have behaved alike.
pub(in crate::strategy::explore) type TraceId = u32;

/// One trial: what its tree did, what the game replied, and what was measured.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::strategy::explore) struct Trace {
    pub id: TraceId,
    /// The calls and their replies, as [words](super::word).
    #[serde(with = "packed")]
    pub(super) words: Vec<u32>,
    /// The conditions that were probed, in the order of their families.
    pub(super) columns: Vec<Column>,
    /// Each row has the [`Answers`] of all columns.
    #[serde(with = "packed")]
    pub(super) rows: Vec<u8>,
    /// For each word, the number of the row that held just before it, from 1. It is 0 where nothing was probed.
    #[serde(with = "packed")]
    pub(super) row_at: Vec<u16>,
    /// The measures of each agent. `None` stands for one that is not finite.
    pub records: Vec<Vec<Option<f64>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Column {
    pub family: u32,
    #[serde(with = "packed")]
    pub rungs: Vec<f32>,
}

impl Trace {
    pub(super) fn with_id(self) -> Self {
        let mut hash = fnv::FnvHasher::default();
        self.words.iter().for_each(|word| hash.write(&word.to_le_bytes()));
        let measures = self.records.iter().flatten().flatten().filter(|_| self.is_cut_off());
        measures.for_each(|value| hash.write(&value.to_le_bytes()));
        Self { id: (hash.finish() >> 16) as u32, ..self }
    }

    /// Whether the trial went on after its last word.
    pub(in crate::strategy::explore) fn is_cut_off(&self) -> bool {
        self.words.last().is_some_and(|&last| last as u8 == CUT_OFF)
    }

    /// Whether it begins with the first `words` of another, as far as it goes.
    pub(in crate::strategy::explore) fn begins_like(&self, other: &Self, words: usize) -> bool {
        let words = if self.is_cut_off() { words.min(self.words.len()) } else { words };
        // The last word may be the place where either was cut off.
        self.shared_words(other) + 1 >= words
    }

    pub(super) fn bytes(&self) -> usize {
        let rungs = self.columns.iter().map(|column| size_of::<Column>() + 4 * column.rungs.len());
        6 * self.words.len() + self.rows.len() + rungs.sum::<usize>()
    }

    /// The index and the rungs of the column of a family of conditions.
    pub(super) fn column(&self, family: u32) -> Option<(usize, &[f32])> {
        let index = self.columns.binary_search_by_key(&family, |column| column.family).ok()?;
        Some((index, &self.columns[index].rungs))
    }

    /// The answers of one column just before the word at `position`.
    pub(super) fn answers(&self, position: usize, column: usize) -> Option<Answers> {
        let row = usize::from(*self.row_at.get(position)?).checked_sub(1)?;
        self.rows.get(row * self.columns.len() + column).copied().map(Answers)
    }

    /// Draws one of the different rows.
    pub(super) fn any_row(&self, random: &mut Random) -> Option<&[u8]> {
        let mut rows = self.rows.chunks_exact(self.columns.len().max(1));
        rows.nth(random.index(rows.len())?)
    }

    /// The number of words that two traces have in common before they part.
    pub(super) fn shared_words(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).take_while(|(one, other)| one == other).count()
    }
}

/// A trie of traces, kept as a list in the order of their words. The traces that pass through a node of the trie
/// are then neighbours.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::strategy::explore) struct Traces {
    entries: Vec<Entry>,
    added: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    trace: Arc<Trace>,
    /// The score and the costs of the tree that played it.
    score: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    costs: Vec<f64>,
    /// The number of words that it shares with the entry before it.
    shared: usize,
    /// How many traces were added before it.
    number: u64,
}

impl Traces {
    /// Adds a trace. To make room it drops the oldest others, but not the one with the id `kept`.
    pub(in crate::strategy::explore) fn add(
        &mut self,
        trace: Arc<Trace>,
        (score, costs): (f64, Vec<f64>),
        kept: Option<TraceId>,
    ) {
        let place = self.entries.partition_point(|entry| entry.trace.words < trace.words);
        self.entries.insert(place, Entry { trace, score, costs, shared: 0, number: self.added });
        self.added = self.added.saturating_add(1);
        for place in place.max(1)..self.entries.len().min(place + 2) {
            self.entries[place].shared =
                self.entries[place].trace.shared_words(&self.entries[place - 1].trace);
        }
        let mut bytes: usize = self.entries.iter().map(|entry| entry.trace.bytes()).sum();
        while bytes > MAX_BYTES || self.entries.len() > MAX_TRACES {
            let kept = kept.and_then(|id| self.find(id));
            let others = (0..self.entries.len()).filter(|&place| Some(place) != kept);
            let Some(oldest) = others.min_by_key(|&place| self.entries[place].number) else {
                break;
            };
            let dropped = self.entries.remove(oldest);
            bytes -= dropped.trace.bytes();
            if let Some(next) = self.entries.get_mut(oldest) {
                next.shared = next.shared.min(dropped.shared);
            }
        }
    }

    /// The place of a trace with this id.
    pub(in crate::strategy::explore) fn find(&self, id: TraceId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.trace.id == id)
    }

    pub(in crate::strategy::explore) fn get(&self, place: usize) -> Option<&Arc<Trace>> {
        self.entries.get(place).map(|entry| &entry.trace)
    }

    /// The places of all traces that share their first `words` with the one at `place`.
    pub(super) fn around(&self, place: usize, words: usize) -> Range<usize> {
        let shares = |entry: &&Entry| entry.shared >= words;
        let before = self.entries[1..=place].iter().rev().take_while(shares).count();
        place - before..place + 1 + self.entries[place + 1..].iter().take_while(shares).count()
    }

    /// The scores and the costs at some places.
    pub(in crate::strategy::explore) fn results(
        &self,
        places: Range<usize>,
    ) -> impl Iterator<Item = (f64, &[f64])> {
        self.entries[places].iter().map(|entry| (entry.score, &entry.costs[..]))
    }
}
