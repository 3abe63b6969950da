//! Holds the layers that docs/architecture.md describes.

use std::fs;
use std::path::{Path, PathBuf};

/// A crate's folders from the bottom. Those in one layer do not know each other.
type Layers = &'static [&'static str];

const EVOLVE: Layers = &[
    "stats",
    "protocol",
    "experiment",
    "eval",
    "exec",
    "prune",
    "strategy",
    "search",
    "review choices",
    "config",
    "run",
];
const LAB: Layers = &["support", "project", "report stats", "batch", "cli studio"];

/// What the code under a path must not mention, although it lies below.
const BANS: [(&str, &str); 4] = [
    ("exec/", "crate::experiment crate::eval"),
    ("search/", "Preset::"),
    ("strategy/", "::explore:: ::paper:: ::map_elites:: ::gp_bt::"),
    ("experiment/", "std::fs"),
];

/// The faults of a file, whose path is relative to its crate's `src`.
fn faults(layers: Layers, path: &str, text: &str) -> Vec<String> {
    let rank = |folder: &str| layers.iter().position(|all| all.split(' ').any(|one| one == folder));
    let Some((folder, _)) = path.split_once('/').filter(|(folder, _)| rank(folder).is_some())
    else {
        return vec![format!("{path} lies in no layer")];
    };
    let depth = path.matches('/').count() + usize::from(!path.ends_with("mod.rs"));
    let way_to_root = "super::".repeat(depth);
    let bans = BANS.iter().filter(|(start, _)| path.starts_with(start));
    let is_own_name = |word: &&str| path.contains(&word.replace("::", "/"));
    let banned = bans.flat_map(|(_, words)| words.split(' ')).filter(|word| !is_own_name(word));
    let banned = Vec::from_iter(banned.chain([&*way_to_root]));
    let is_allowed = |import: &str| {
        let other = import.split(|c: char| !c.is_alphanumeric()).next().unwrap();
        other == folder || rank(other).is_some_and(|other| Some(other) < rank(folder))
    };
    let is_fault = |line: &str| {
        !line.trim().starts_with("//")
            && (banned.iter().any(|word| line.contains(word))
                || !line.split("crate::").skip(1).all(is_allowed))
    };
    // The `super` of an inline test module is the file itself.
    let lines = (1..).zip(text.lines().take_while(|line| *line != "mod tests {"));
    lines
        .filter(|(_, line)| is_fault(line))
        .map(|(n, line)| format!("{path}:{n}: {line}"))
        .collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("crates")
}

#[test]
fn no_folder_imports_from_a_layer_above_it() {
    for (name, layers) in [("bt-evolve", EVOLVE), ("bt-lab", LAB)] {
        let (root, mut found) = (crates().join(name).join("src"), Vec::new());
        for file in rust_files(&root) {
            let path = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            if path != "lib.rs" && path != "main.rs" {
                found.extend(faults(layers, &path, &fs::read_to_string(file).unwrap()));
            }
        }
        assert!(found.is_empty(), "in {name}:\n{}", found.join("\n"));
    }
}

#[test]
fn each_way_round_the_layers_is_a_fault() {
    assert!(faults(EVOLVE, "eval/score.rs", "use crate::stats::mean; use super::Plan;").is_empty());
    for (layers, path, line) in [
        (EVOLVE, "eval/score.rs", "use crate::search::Search;"),
        (EVOLVE, "eval/score.rs", "let search: crate::Search;"),
        (EVOLVE, "eval/score.rs", "use crate::{run, stats};"),
        (EVOLVE, "eval/score.rs", "use super::super::run::Run;"),
        (EVOLVE, "eval/mod.rs", "use super::Run;"),
        (EVOLVE, "strategy/paper/mod.rs", "use super::explore::KIND;"),
        (EVOLVE, "loose.rs", ""),
        (LAB, "cli/mod.rs", "use crate::studio::serve;"),
    ] {
        assert_eq!(faults(layers, path, line).len(), 1, "{path}: {line}");
    }
}

#[test]
fn nothing_is_hidden_from_the_docs() {
    for file in rust_files(&crates()) {
        assert!(!fs::read_to_string(&file).unwrap().contains("(hidden)]"), "{}", file.display());
    }
}
