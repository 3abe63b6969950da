//! Measures how alike two games were played.

use std::collections::BTreeMap;

use rapidfuzz::distance::levenshtein;

/// Compares two sequences of actions. The result runs from 0 to 1, and is 1 for equal sequences. It is one minus
/// their Levenshtein distance divided by the length of the longer one.
///
/// ```
/// assert_eq!(bt_imitate::similarity(&["guard", "guard", "charge", "guard"], &["guard", "charge", "guard"]), 0.75);
/// ```
pub fn similarity<T: Ord>(one: &[T], other: &[T]) -> f64 {
    let mut numbers = BTreeMap::new();
    let mut number = |action| {
        let next = numbers.len() as u64;
        *numbers.entry(action).or_insert(next)
    };
    let [one, other] = [one, other].map(|actions| Vec::from_iter(actions.iter().map(&mut number)));
    levenshtein::normalized_similarity(one.iter().copied(), other.iter().copied())
}
