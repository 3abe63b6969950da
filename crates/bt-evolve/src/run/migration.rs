//! Works out what a run wrote in a folder that has no manifest, such as one from release 0.1.

use std::collections::HashSet;

use bt_chromosome::Tree;
use serde_json::Value;

use super::SUMMARY_FILE;
use super::folder::Folder;
use super::results::{self, BEST_FILE, CSV_HEADER, GENERATIONS_FILE};
use crate::config::{EXPERIMENT_FILE, RESOLVED_HEADER, kdl};
use crate::experiment::Preset;
use crate::search::Search;

/// Lists every result that the folder holds. A result counts as unedited only if another file
/// confirms that. `resumed` is the search from the folder's checkpoint.
pub(super) fn infer_manifest(folder: &mut Folder, resumed: Option<&Search>) {
    if Folder::has_manifest(&folder.path) {
        return;
    }
    let read = |name: &str| Some(folder.read(name).ok()?.text().to_owned());
    let summary: Value = read(SUMMARY_FILE).and_then(|text| text.parse().ok()).unwrap_or_default();
    let mut trees = HashSet::new();
    collect_trees(&summary, &mut trees);
    trees.extend(resumed.into_iter().flat_map(results::running_trees).map(|(_, text)| text));

    let preset = serde_json::from_value(summary["preset"].clone()).unwrap_or(Preset::Explore);
    let mut files = Vec::new();
    for name in results::trees_in(&folder.path, preset) {
        // A role's winner was written twice.
        let twin = match (name.strip_suffix(BEST_FILE), name.strip_suffix("top/1.kdl")) {
            (Some(role_prefix), _) => read(&format!("{role_prefix}top/1.kdl")),
            (_, Some(role_prefix)) => read(&format!("{role_prefix}{BEST_FILE}")),
            _ => None,
        };
        // A `best.kdl` that holds another tree of the run is its user's choice.
        let is_known = |text: &String| trees.contains(text) && !name.ends_with(BEST_FILE);
        let text = read(&name).filter(is_known).or(twin);
        files.push((name, text));
    }
    if let Some(csv) = read(GENERATIONS_FILE) {
        files.push((GENERATIONS_FILE.to_owned(), csv.starts_with(CSV_HEADER).then_some(csv)));
    }
    // A resume has checked its values, so only comments could be lost.
    let is_plain = |text: &String| {
        text.parse::<toml::Table>()
            .is_ok_and(|table| *text == format!("{RESOLVED_HEADER}\n{table}"))
    };
    let experiment = read(EXPERIMENT_FILE).filter(|text| resumed.is_some() && is_plain(text));
    files.extend(experiment.map(|text| (EXPERIMENT_FILE.to_owned(), Some(text))));
    files.iter().for_each(|(name, text)| folder.manifest.record(name, text.as_deref()));
}

/// Adds each tree of a summary, as the text of its file.
fn collect_trees(value: &Value, trees: &mut HashSet<String>) {
    let tree = value["tree"].as_str().and_then(|text| text.parse::<Tree>().ok());
    trees.extend(tree.as_ref().map(kdl));
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_trees(item, trees)),
        Value::Object(fields) => fields.values().for_each(|field| collect_trees(field, trees)),
        _ => {}
    }
}
