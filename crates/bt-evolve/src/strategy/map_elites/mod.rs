//! MAP-Elites (Mouret and Clune, 2015), which keeps the best tree for each cell of a map.
//!
//! In a game of chance, one lucky trial would give a tree a cell for good, and perhaps the wrong
//! cell. So elites play again and again, are judged by their means, and move to another cell when
//! those means do. A new tree that looks better waits beside the elite as a contender, until it has
//! played enough to prove it.

use std::collections::{BTreeMap, HashSet};

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::eval::{Request, ScoreSheet};
use crate::protocol::Error;
use crate::stats::{Excess, Moments, Profile, pooled_deviation};
use crate::strategy::mutation::{Mutation, attempts, check_mutators};
use crate::strategy::{
    Ending, Findings, Kind, Setup, Sizing, Stage, Strategy, Work, from_json, to_json,
};

/// The most trees that wait beside an elite.
const CONTENDERS: usize = 3;

/// A tree is proven once it has played this many generations. An unproven tree takes no cell from a
/// proven one.
const PROVEN: usize = 4;

/// A tree is rated at its mean minus this many standard errors.
const CAUTION: f64 = 2.0;

/// In a game of chance, one in this many plays of a generation retests an elite, and another
/// retests a contender.
const PLAYS_FOR_EACH_RETEST: usize = 4;

pub(super) const KIND: Kind = Kind {
    state: ("map", 1),
    check: check_mutators,
    start: |setup, starts, random| {
        setup.require_unlocked_starts()?;
        let mutation = &Mutation::new(setup).starting_from(starts);
        let mut archive =
            Archive { cells: Vec::new(), playing: mutation.starts.clone(), start: None };
        archive.add_children(mutation, random);
        Ok(Box::new(archive))
    },
    restore: |setup, source| {
        Ok(Box::new(from_json(setup, source, |archive: &Archive| {
            archive.fits(setup).then(|| archive.trees())
        })?))
    },
    // A map shows trees at their true sizes.
    sizing: Sizing::Actual,
    ending: Ending::Confirmed,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Archive {
    /// The cells that are filled, the best elite first.
    cells: Vec<Cell>,
    /// The trees of the next generation.
    playing: Vec<Tree>,
    /// The start tree's measures, if a limit refers to them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<Profile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cell {
    place: Vec<usize>,
    #[serde(rename = "holder")]
    elite: Entry,
    contenders: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    tree: Tree,
    /// Its score in each generation that it has played, corrected for the luck of that generation's
    /// seed.
    scores: Moments,
    profile: Profile,
}

impl Entry {
    fn is_proven(&self) -> bool {
        self.scores.count() >= PROVEN
    }

    /// Its mean plus `errors` standard errors, where one score has a standard deviation of `noise`.
    fn bound(&self, errors: f64, noise: f64) -> f64 {
        self.scores.mean().unwrap_or(f64::MIN) + errors * noise / self.scores.weight().sqrt()
    }
}

impl Strategy for Archive {
    fn work(&self, setup: &Setup, _: Random, _: u64) -> Work {
        Work::Batch(Request::even(self.playing.clone(), setup.evolution().plays))
    }

    fn stage(&self) -> Stage {
        Stage::Mapping
    }

    fn advance(
        &mut self,
        setup: &Setup,
        sheet: &ScoreSheet,
        random: &mut Random,
    ) -> Result<(), Error> {
        let start = setup.criteria.bounds.contains(&None).then(|| setup.tidy_start());
        if let Some(place) = self.playing.iter().position(|tree| Some(tree) == start.as_ref()) {
            self.start.get_or_insert_default().merge(&sheet.profiles[place]);
        }
        let entries = self.count(sheet);
        let noise = noise(entries.iter());
        self.sort_in(setup, entries, noise);
        if !setup.is_exact() {
            self.add_retests(setup.experiment.population().div_ceil(PLAYS_FOR_EACH_RETEST));
        }
        let is_due = |start: &Tree| {
            !self.playing.contains(start) && (self.start.is_none() || !setup.is_exact())
        };
        self.playing.extend(start.filter(is_due));
        self.add_children(&Mutation::new(setup), random);
        Ok(())
    }

    /// The elites, or any tree while there are none.
    fn best(&self, _: &Setup) -> Vec<&Tree> {
        let any = self.playing.first().filter(|_| self.cells.is_empty());
        self.cells.iter().map(|cell| &cell.elite.tree).chain(any).collect()
    }

    /// Candidates are ranked by their ratings alone, because the best tree may be too new to be proven.
    fn findings(&self, setup: &Setup) -> Findings<'_> {
        let mut elites = Vec::from_iter(self.cells.iter().map(|cell| &cell.elite));
        let noise = noise(self.entries());
        elites.sort_by(|a, b| b.bound(-1.0, noise).total_cmp(&a.bound(-1.0, noise)));
        elites.sort_by_key(|elite| self.broken_limits(setup, elite));
        Findings {
            excesses: elites.iter().map(|elite| self.excesses(setup, elite)).collect(),
            candidates: elites.into_iter().map(|elite| &elite.tree).collect(),
            notable: self.best(setup),
            cells: self.cells.iter().map(|cell| (&cell.place[..], &cell.elite.tree)).collect(),
            ..Findings::default()
        }
    }

    /// Every elite has to earn its cell again in the next generation.
    fn forget_scores(&mut self, _: &Setup) {
        for Cell { elite, contenders, .. } in &mut self.cells {
            (elite.scores, elite.profile) = Default::default();
            contenders.clear();
            self.playing.push(elite.tree.clone());
        }
    }

    fn save(&self) -> Box<RawValue> {
        to_json(self)
    }
}

impl Archive {
    fn trees(&self) -> Vec<&Tree> {
        self.entries().map(|entry| &entry.tree).chain(&self.playing).collect()
    }

    fn fits(&self, setup: &Setup) -> bool {
        let axes = &setup.evolution().axes;
        let is_on_map = |Cell { place, .. }: &Cell| {
            place.len() == axes.len() && place.iter().zip(axes).all(|(at, axis)| *at < axis.cells())
        };
        !self.playing.is_empty() && self.cells.iter().all(is_on_map)
    }

    fn excesses(&self, setup: &Setup, Entry { tree, profile, scores }: &Entry) -> Vec<Excess> {
        let costs = |profile| setup.criteria.of_profile(profile, tree.size());
        let start = self.start.as_ref().map(costs);
        let excess = |(limit, (bound, costs)): (usize, (&Option<f64>, Moments))| {
            let bound = bound.or_else(|| start.as_ref()?[limit].mean());
            let spread =
                if setup.is_exact() { 0.0 } else { costs.deviation().unwrap_or(f64::INFINITY) };
            let error = spread / scores.weight().sqrt();
            Excess::new(costs.mean().unwrap_or(f64::NAN), bound.unwrap_or(f64::NAN), error)
        };
        setup.criteria.bounds.iter().zip(costs(profile)).enumerate().map(excess).collect()
    }

    fn broken_limits(&self, setup: &Setup, entry: &Entry) -> usize {
        self.excesses(setup, entry).into_iter().filter(|excess| !excess.is_kept()).count()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.cells.iter().flat_map(|cell| [&cell.elite].into_iter().chain(&cell.contenders))
    }

    /// Empties the map, and returns all its entries with the newest scores added.
    fn count(&mut self, sheet: &ScoreSheet) -> Vec<Entry> {
        let cells = std::mem::take(&mut self.cells).into_iter();
        let mut entries =
            Vec::from_iter(cells.flat_map(|c| [c.elite].into_iter().chain(c.contenders)));
        let surprise = |(tree, score): (&Tree, f64)| {
            let known = entries.iter().find(|entry| entry.tree == *tree && entry.is_proven())?;
            Some(score - known.scores.mean()?).filter(|surprise| surprise.is_finite())
        };
        let surprises =
            Vec::from_iter(self.playing.iter().zip(sheet.scores()).filter_map(surprise));
        // Each proven tree has luck of its own too, so the estimate is shrunk where there are few
        // of them.
        let luck = surprises.iter().sum::<f64>() / (surprises.len() + 1) as f64;
        for ((tree, score), profile) in
            self.playing.drain(..).zip(sheet.scores()).zip(&sheet.profiles)
        {
            let known = entries.iter().position(|entry| entry.tree == tree).unwrap_or_else(|| {
                let (scores, profile) = Default::default();
                entries.push(Entry { tree, scores, profile });
                entries.len() - 1
            });
            // One invalid score does not put a tree off the map, unless it is its first.
            let is_rare = !score.is_finite() && entries[known].scores.count() > 0;
            entries[known].scores.add(if is_rare { sheet.rare_invalid() } else { score - luck });
            entries[known].profile.merge(profile);
        }
        entries.retain(|entry| entry.scores.is_finite());
        entries
    }

    /// Puts the entries into their cells. Fewer broken limits count before the rating. On a tie the smaller tree becomes the elite, and then the
    /// one that was there first.
    fn sort_in(&mut self, setup: &Setup, mut entries: Vec<Entry>, noise: f64) {
        let rating = |entry: &Entry| entry.bound(-CAUTION, noise);
        entries.sort_by(|a, b| {
            let by_size = a.tree.size().cmp(&b.tree.size());
            let by_limits = self.broken_limits(setup, a).cmp(&self.broken_limits(setup, b));
            let by_rating = rating(b).total_cmp(&rating(a));
            b.is_proven().cmp(&a.is_proven()).then(by_limits).then(by_rating).then(by_size)
        });
        let mut known = BTreeMap::new();
        for entry in entries {
            let values = setup.grid.values(entry.tree.size(), |at| entry.profile.mean(at));
            let Some(place) = setup.grid.cell(&values) else { continue };
            let index = *known.entry(place.clone()).or_insert(self.cells.len());
            let broken = |entry| self.broken_limits(setup, entry);
            let keeps_more =
                self.cells.get(index).is_some_and(|cell| broken(&entry) < broken(&cell.elite));
            match self.cells.get_mut(index) {
                None => self.cells.push(Cell { place, elite: entry, contenders: Vec::new() }),
                // The runner-up stays, in case the elite has only been lucky.
                Some(cell) if entry.is_proven() && cell.contenders.is_empty() => {
                    cell.contenders.push(entry)
                }
                Some(cell)
                    if keeps_more || entry.bound(0.5, noise) > cell.elite.bound(0.0, noise) =>
                {
                    cell.contenders.push(entry);
                }
                Some(_) => {}
            }
        }
        for Cell { contenders, .. } in &mut self.cells {
            let others = contenders.get_mut(1..).unwrap_or_default();
            others.sort_by(|a, b| b.bound(0.0, noise).total_cmp(&a.bound(0.0, noise)));
            contenders.truncate(CONTENDERS);
        }
    }

    /// Adds to the next generation the elites that have played least, and the contenders that are
    /// furthest ahead.
    fn add_retests(&mut self, each: usize) {
        let mut elites = Vec::from_iter(self.cells.iter().map(|cell| &cell.elite));
        elites.sort_by_key(|elite| elite.scores.count());
        let mut contenders = Vec::from_iter(self.cells.iter().flat_map(|cell| {
            let lead = |entry: &Entry| entry.bound(0.0, 0.0) - cell.elite.bound(0.0, 0.0);
            cell.contenders.iter().map(move |entry| (lead(entry), entry))
        }));
        contenders.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let contenders = contenders.into_iter().map(|(_, entry)| entry);
        let due = elites.into_iter().take(each).chain(contenders.take(each));
        self.playing.extend(due.map(|entry| entry.tree.clone()));
    }

    /// Fills the generation with new trees, and gives it at least one.
    fn add_children(&mut self, mutation: &Mutation<'_>, random: &mut Random) {
        let mut known = HashSet::<Tree>::from_iter(self.trees().into_iter().cloned());
        let places = mutation.setup.experiment.population().saturating_sub(self.playing.len());
        let mut child = || match [(); 2].map(|()| random.pick(&self.cells)) {
            [Some(one), Some(other)] => mutation.child(&one.elite.tree, &other.elite.tree, random),
            _ => mutation.descendant(random),
        };
        let new = (0..places.max(1))
            .filter_map(|_| attempts(|| child().filter(|c| known.insert(c.clone()))));
        self.playing.extend(new);
        if self.playing.is_empty() {
            let best = self.best(mutation.setup).first().copied();
            self.playing.push(best.unwrap_or(&mutation.starts[0]).clone());
        }
    }
}

/// The standard deviation of one score, pooled over all trees that have several.
fn noise<'a>(entries: impl Iterator<Item = &'a Entry>) -> f64 {
    pooled_deviation(entries.map(|entry| entry.scores))
}
