//! How alike two games were played.

use std::collections::BTreeMap;

use rapidfuzz::distance::levenshtein;

/// One less the Levenshtein distance of two sequences of actions, as a share of the longer. So it runs from
/// 0 to 1, which is for equal ones.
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
