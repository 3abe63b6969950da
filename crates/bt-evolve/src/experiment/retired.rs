//! Settings that no longer have a meaning.

use toml::{Table, Value};

use super::{Evolution, Experiment, Preset, to_table};

/// The key that release 0.1 had and we do not, and the same for the values of `without`.
pub(crate) const RETIRED_KEY: &str = "rivals";
const RETIRED_TECHNIQUES: [&str; 5] =
    ["breeding", "pooling", "parsimony", "finals", "local-search"];

/// The keys that `explore` and `fine-tune` had while they bred a population. Other presets still have them.
const POPULATION_KEYS: [&str; 5] =
    ["population", "elite_share", "selection", "tournament", "first_rounds"];

pub(crate) fn is_retired_technique(name: &Value) -> bool {
    name.as_str().is_some_and(|name| RETIRED_TECHNIQUES.contains(&name))
}

/// Removes the retired settings from a table `[evolution]`, and returns their names.
pub(crate) fn retire_keys(evolution: &mut Table) -> Vec<String> {
    let mut retired =
        Vec::from_iter(evolution.remove(RETIRED_KEY).map(|_| format!("`{RETIRED_KEY}`")));
    if let Some(Value::Array(without)) = evolution.get_mut("without") {
        let removed = without.extract_if(.., |name| is_retired_technique(name));
        retired.extend(removed.map(|name| format!("{name} in `without`")));
    }
    retired
}

impl Experiment {
    /// Returns one warning that names all the settings that have lost their effect, if there are any.
    pub(crate) fn idle_settings(&self) -> Option<String> {
        let preset = self.evolution.preset();
        if !matches!(preset, Preset::Explore | Preset::FineTune | Preset::Pareto) {
            return None;
        }
        let (given, defaults) = (to_table(&self.evolution), to_table(&Evolution::new(preset)));
        let changed =
            POPULATION_KEYS.into_iter().filter(|&key| given.get(key) != defaults.get(key));
        let idle = Vec::from_iter(
            self.retired_keys.iter().cloned().chain(changed.map(|key| format!("`{key}`"))),
        );
        let advice = "the search has no population any more; CHANGELOG.md says what replaces each";
        (!idle.is_empty()).then(|| {
            format!("these settings of `[evolution]` have no effect: {}; {advice}", idle.join(", "))
        })
    }
}
