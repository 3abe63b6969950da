//! What a search judges by means over many trials, besides the score: limits, and the objectives of a trade-off.

use std::fmt;

use fitness_events::{Bound, MeasureKey, TREE_SIZE};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::find_measure;
use super::{Experiment, Preset, Problem};
use crate::stats::{Moments, Profile, mean};

const OBJECTIVES: std::ops::RangeInclusive<usize> = 2..=3;

/// The direction in which a measure gets better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Want {
    /// Higher is better.
    More,
    /// Lower is better.
    Less,
}

/// The measures that [`Preset::Pareto`] trades off against each other. In a file they are a table such as
/// `{ chasing = "more", damage = "less" }`.
///
/// ```
/// # use bt_evolve::{Evolution, Objectives, Preset, Want};
/// let mut evolution = Evolution::new(Preset::Pareto);
/// evolution.objectives = Objectives::new([("chasing", Want::More), ("damage", Want::Less)]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Objectives(Vec<(String, Want)>);

impl Objectives {
    /// Each name is that of a measure, or `size`, or that of a fitness term, which stands for the term's measure.
    pub fn new<'a>(objectives: impl IntoIterator<Item = (&'a str, Want)>) -> Self {
        Self(objectives.into_iter().map(|(name, want)| (name.to_owned(), want)).collect())
    }

    /// Lists the objectives in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Want)> {
        self.0.iter().map(|(name, want)| (name.as_str(), *want))
    }

    /// Whether there are none, as in every other preset.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Objectives {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Objectives {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Objectives {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a table such as { damage = "more", deaths = "less" }"#)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(objective) = map.next_entry()? {
            self.0.push(objective);
        }
        Ok(self)
    }
}

impl Experiment {
    /// The objectives of [`Preset::Pareto`], each with the name of its measure even if it is given by that of a term.
    pub fn objectives(&self) -> Vec<(String, Want)> {
        let measures = self.description().role().measures();
        let objective = |(name, want)| {
            let key = find_measure(self, name).ok()?;
            Some((
                key.map_or(Some(TREE_SIZE), |key| measures.names().nth(key.index()))?.to_owned(),
                want,
            ))
        };
        self.evolution().objectives.iter().filter_map(objective).collect()
    }
}

/// A limit or an objective. Its *cost* is its measure, with the sign that makes lower better.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Criterion {
    /// `None` stands for the size of the tree.
    pub key: Option<MeasureKey>,
    pub sign: f64,
}

impl Criterion {
    /// Its costs for a tree of some size. `measured` gives the values of the measure at an index.
    pub(crate) fn costs(self, size: usize, measured: impl Fn(usize) -> Moments) -> Moments {
        let values =
            self.key.map_or(Moments::from_iter([size as f64]), |key| measured(key.index()));
        values.scaled(self.sign)
    }
}

/// The limits of an experiment in the order of their terms, and then its objectives.
#[derive(Clone, Debug)]
pub(crate) struct Criteria {
    pub all: Vec<Criterion>,
    /// For each limit, the highest cost that it allows, or `None` for that of the start tree.
    pub bounds: Vec<Option<f64>>,
}

impl Criteria {
    pub(crate) fn new(experiment: &Experiment) -> Result<Self, Problem> {
        let (measures, evolution) =
            (experiment.description().role().measures(), experiment.evolution());
        let (mut all, mut bounds) = (Vec::new(), Vec::new());
        for (_, term) in experiment.fitness().terms() {
            for limit in term.limits() {
                let (key, sign) = (measures.key(term.measure()), limit.sign());
                all.push(Criterion { key, sign });
                bounds.push(match limit.bound() {
                    Bound::Value(value) => Some(sign * value),
                    // The search plays the start tree simplified.
                    Bound::Start if key.is_none() => Some(sign * experiment.start().size() as f64),
                    Bound::Start => None,
                });
            }
        }
        let (key, objectives) = (["evolution", "objectives"], &evolution.objectives);
        if evolution.preset != Preset::Pareto && !objectives.is_empty() {
            return Err(Problem::new(&key, "needs `evolution.preset = \"pareto\"`"));
        }
        if evolution.preset == Preset::Pareto && !OBJECTIVES.contains(&objectives.iter().len()) {
            let problem = r#"must name two or three measures for this preset, as in { damage = "more", size = "less" }"#;
            return Err(Problem::new(&key, problem));
        }
        for (name, want) in objectives.iter() {
            let measure = find_measure(experiment, name)
                .map_err(|error| Problem::of(&[key[0], key[1], name], error))?;
            if all[bounds.len()..].iter().any(|other| other.key == measure) {
                return Err(Problem::new(&key, "has a measure twice"));
            }
            all.push(Criterion { key: measure, sign: if want == Want::Less { 1.0 } else { -1.0 } });
        }
        Ok(Self { all, bounds })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(crate) fn has_limits(&self) -> bool {
        !self.bounds.is_empty()
    }

    pub(crate) fn objectives(&self) -> &[Criterion] {
        &self.all[self.bounds.len()..]
    }

    /// The mean costs of the agents of one trial that ran a tree of this size. Values that are not finite make the score
    /// invalid, and are left out here.
    pub(crate) fn of_trial(
        &self,
        records: impl Iterator<Item: AsRef<[f64]>> + Clone,
        size: usize,
    ) -> Vec<f64> {
        let cost = |Criterion { key, sign }: &Criterion| {
            let value = |record: &[f64]| {
                key.map_or(Some(size as f64), |key| record.get(key.index()).copied())
            };
            let values = records.clone().filter_map(|record| value(record.as_ref()));
            Some(sign * mean(values.filter(|value| value.is_finite())))
                .filter(|cost| cost.is_finite())
        };
        self.all.iter().map(cost).collect::<Option<_>>().unwrap_or_default()
    }

    /// The costs of a tree of this size, from a profile of all the game's measures.
    pub(crate) fn of_profile(&self, profile: &Profile, size: usize) -> Vec<Moments> {
        self.all
            .iter()
            .map(|criterion| criterion.costs(size, |measure| profile.of(measure)))
            .collect()
    }
}

/// For a strategy that judges a tree by a single play, fails if the fitness function has a limit.
pub(crate) fn refuse_limits(experiment: &Experiment) -> Result<(), Problem> {
    let Some((name, _)) = experiment.fitness().terms().find(|(_, term)| term.is_limit()) else {
        return Ok(());
    };
    let problem =
        "is a limit, which needs the preset `explore`, `fine-tune`, `pareto` or `map-elites`";
    Err(Problem::new(&["fitness", name], problem))
}
