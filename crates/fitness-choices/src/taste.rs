//! What follows from a list of choices.

use std::fmt;

use fitness_events::{Fitness, Term};

use crate::behavior::{mean, rounded};
use crate::features::{self, Feature, standardized};
use crate::posterior::{self, Part, chance};
use crate::projection::{Candidate, project};
use crate::{Behavior, Better, Choice};

/// A learned function is scaled so that the behaviors' scores have about this standard deviation.
const POINTS: f64 = 100.0;

/// What a person seems to want. The [crate's front page](crate) has an example.
#[derive(Clone, Debug)]
pub struct Taste {
    /// For each sample of the posterior, the score of each behavior.
    samples: Vec<Vec<f64>>,
    asked: Vec<[usize; 2]>,
    preferences: Vec<Preference>,
    /// The score that the preferences give each behavior.
    scores: Vec<f64>,
}

/// One term of a learned fitness function. It displays as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preference {
    /// A weight or a band.
    pub term: Term,
    /// Its share in the differences between the behaviors' scores, from 0 to 1.
    pub share: f64,
    /// The chance that the person cares about this measure in this way. It is low where another measure would explain
    /// the choices as well.
    pub certainty: f64,
}

impl fmt::Display for Preference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measure = self.term.measure();
        match self.term.band() {
            Some([low, high]) => write!(f, "`{measure}` is best from {low} to {high}."),
            None if self.term.weight() > 0.0 => write!(f, "More `{measure}` is better."),
            None => write!(f, "Less `{measure}` is better."),
        }
    }
}

impl Taste {
    /// Learns from choices among some behaviors. Only the measures that all behaviors have can count.
    pub fn learn(behaviors: &[Behavior], choices: &[Choice]) -> Self {
        let exists = |choice: &Choice| choice.left.max(choice.right) < behaviors.len();
        let choices = Vec::from_iter(choices.iter().copied().filter(exists));
        let features = features::by_measure(behaviors);
        let functions = posterior::samples(&features, &choices);
        let samples = Vec::from_iter(functions.iter().map(|parts| scores(&features, parts)));
        let has_evidence = choices.iter().any(|choice| choice.better != Better::Neither);
        let preferences = consensus(&samples).filter(|_| has_evidence);
        let preferences = preferences.map(|scores| preferences_for(&features, &functions, &scores));
        let asked = choices.iter().map(|choice| [choice.left, choice.right]).collect();
        let taste = Self {
            samples,
            asked,
            preferences: preferences.unwrap_or_default(),
            scores: Vec::new(),
        };
        let fitness = taste.fitness();
        Self {
            scores: behaviors.iter().map(|behavior| behavior.score(&fitness)).collect(),
            ..taste
        }
    }

    /// The terms of the learned function, the most important one first. There are none before a behavior has been preferred.
    pub fn preferences(&self) -> &[Preference] {
        &self.preferences
    }

    /// The learned function. Each term has the name of its measure.
    pub fn fitness(&self) -> Fitness {
        let terms = self.preferences.iter().map(|preference| &preference.term);
        terms.fold(Fitness::new(), |all, term| all.with_term(term.measure(), term.clone()))
    }

    /// The score that the learned function gives each behavior.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The share of all pairs of behaviors that the learned function is expected to order as the person would, slips aside.
    /// Guessing gives 0.5.
    pub fn certainty(&self) -> f64 {
        let agreement = |sample: &Vec<f64>| {
            mean(self.pairs().map(|[one, other]| {
                let product =
                    (sample[one] - sample[other]) * (self.scores[one] - self.scores[other]);
                if product == 0.0 { 0.5 } else { f64::from(product > 0.0) }
            }))
        };
        mean(self.samples.iter().map(agreement)).max(0.5)
    }

    /// The indices of the two behaviors whose comparison would teach most. It is `None` if the behaviors do not differ, or
    /// if all pairs have been asked about.
    pub fn next_pair(&self) -> Option<[usize; 2]> {
        let is_new = |&[one, other]: &[usize; 2]| {
            !self.asked.contains(&[one, other]) && !self.asked.contains(&[other, one])
        };
        let gains = self.pairs().filter(is_new).map(|pair| (self.information(pair), pair));
        let (_, mut pair) =
            gains.filter(|(gain, _)| *gain > 1e-9).max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Older behaviors must not always be on the same side.
        pair.rotate_left(self.asked.len() % 2);
        Some(pair)
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.scores.len()).flat_map(|other| (0..other).map(move |one| [one, other]))
    }

    /// The mutual information between the answer and the function.
    fn information(&self, [one, other]: [usize; 2]) -> f64 {
        let entropy =
            |chance: f64| -chance * libm::log(chance) - (1.0 - chance) * libm::log(1.0 - chance);
        let chances =
            Vec::from_iter(self.samples.iter().map(|sample| chance(sample[one] - sample[other])));
        entropy(mean(chances.iter().copied())) - mean(chances.into_iter().map(entropy))
    }
}

/// The score that one function gives each behavior.
fn scores(features: &[Vec<Feature>], parts: &[Part]) -> Vec<f64> {
    let mut scores = vec![0.0; features[0][0].values.len()];
    for (features, part) in features.iter().zip(parts) {
        if let Some((feature, weight)) = *part {
            scores
                .iter_mut()
                .zip(&features[feature].values)
                .for_each(|(all, value)| *all += weight * value);
        }
    }
    scores
}

/// The standardized mean of the samples' standardized scores. Choices say little about a function's scale.
fn consensus(samples: &[Vec<f64>]) -> Option<Vec<f64>> {
    let scaled = Vec::from_iter(samples.iter().filter_map(|sample| Some(standardized(sample)?.0)));
    let means = (0..scaled.first()?.len())
        .map(|behavior| mean(scaled.iter().map(|sample| sample[behavior])));
    Some(standardized(&Vec::from_iter(means))?.0)
}

fn preferences_for(
    features: &[Vec<Feature>],
    functions: &[Vec<Part>],
    scores: &[f64],
) -> Vec<Preference> {
    // The share of the functions whose part for a measure is like this feature, with a weight that `fits`.
    let belief = |measure: usize, like: &Feature, fits: &dyn Fn(f64) -> bool| {
        let is_like = |(feature, weight): (usize, f64)| {
            features[measure][feature].is_band() == like.is_band() && fits(weight)
        };
        mean(functions.iter().map(|parts| f64::from(parts[measure].is_some_and(is_like))))
    };
    let all = features
        .iter()
        .enumerate()
        .flat_map(|(measure, all)| all.iter().map(move |one| (measure, one)));
    let all = Vec::from_iter(all);
    let candidates = all.iter().map(|&(measure, feature)| Candidate {
        feature,
        belief: belief(measure, feature, &|_| true),
    });
    let mut chosen = project(&Vec::from_iter(candidates), scores);
    chosen.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let total: f64 = chosen.iter().map(|(_, weight)| weight.abs()).sum();
    let preference = |(index, weight): (usize, f64)| {
        let (measure, feature) = all[index];
        let points = rounded(POINTS * weight / feature.spread, 2);
        Preference {
            term: match feature.is_band() {
                true => feature.term.clone().with_penalty(points),
                false => Term::new(feature.term.measure(), points),
            },
            share: weight.abs() / total,
            certainty: belief(measure, feature, &|other| other * weight > 0.0),
        }
    };
    chosen.into_iter().map(preference).collect()
}
