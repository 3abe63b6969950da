//! Merges the fitness tables of two layers: `[fitness]`, and the one of each role.

use toml::{Table, Value};

/// The keys that lead to each fitness table of an experiment.
pub(super) fn paths(experiment: &Table) -> Vec<Vec<String>> {
    let roles = experiment.get("roles").and_then(Value::as_table).into_iter().flatten();
    let roles = roles.filter(|(_, role)| role.get("fitness").is_some());
    let main = experiment.contains_key("fitness").then(|| vec!["fitness"]);
    let all = main.into_iter().chain(roles.map(|(name, _)| vec!["roles", name, "fitness"]));
    all.map(|path| path.into_iter().map(str::to_owned).collect()).collect()
}

pub(super) fn table_at<'a>(experiment: &'a mut Table, path: &[String]) -> Option<&'a mut Table> {
    path.iter().try_fold(experiment, |table, key| table.get_mut(key)?.as_table_mut())
}

/// Prepares a layer's terms to be merged. `term = 5` becomes `term = { weight = 5 }`, so that it
/// keeps the curve from the lower layer, and a bare list becomes a band. A band replaces the lower
/// layer's weight and curve, a weight replaces its band, and a limit replaces both and is replaced by both.
pub(super) fn prepare(lower: &mut Table, upper: &mut Table) {
    for path in paths(upper) {
        for (name, term) in table_at(upper, &path).into_iter().flatten() {
            if !term.is_table() {
                let key = if term.is_array() { "band" } else { "weight" };
                *term = Table::from_iter([(key.to_owned(), term.clone())]).into();
            }
            let has = |key: &str| term.get(key).is_some();
            let outdated: &[&str] = match (has("band"), has("weight")) {
                (true, _) => &["weight", "curve", "at_least", "at_most"],
                (false, true) => &["band", "penalty", "at_least", "at_most"],
                _ if has("at_least") || has("at_most") => &["weight", "curve", "band", "penalty"],
                _ => &[],
            };
            if let Some(old) = table_at(lower, &[&path[..], std::slice::from_ref(name)].concat()) {
                old.retain(|key, _| !outdated.contains(&key));
            }
        }
    }
}
