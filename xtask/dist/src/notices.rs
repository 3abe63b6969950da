//! The licences of other people's crates, which ask to be passed on with the binaries.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::platform::{cargo, output};

pub(crate) const NOTICES: &str = "THIRD-PARTY.txt";

/// Lists each crate that a download may hold, and then each different licence file once.
pub(crate) fn text() -> Result<String> {
    let words = "tree --locked --all-features --target all --edges normal,no-proc-macro --prefix none --format {p} \
        --package bt-lab --package bt-ffi --package bt-python --package bt-godot";
    let tree = output(cargo().args(words.split(' ')))?;
    let linked = BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)")));
    let metadata: Value = serde_json::from_str(&output(
        cargo().args("metadata --locked --all-features --format-version 1".split(' ')),
    )?)?;

    let mut text = "btlab's downloads hold code of these crates.\n\n".to_owned();
    let mut holders = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata["packages"].as_array().ok_or("cargo lists no packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        // The tree gives btlab's own crates with their paths, so they do not match.
        if linked.contains(name.as_str()) {
            text += &format!("{name}, {}, {}\n", field("license"), field("repository"));
            for licence in licences(Path::new(field("manifest_path")))? {
                holders.entry(licence).or_default().push(field("name"));
            }
        }
    }
    text.extend(
        holders
            .iter()
            .map(|(licence, names)| format!("\n\n==== {} ====\n\n{licence}", names.join(", "))),
    );
    Ok(text)
}

fn licences(manifest: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(manifest.with_file_name(""))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file()
            && ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
        {
            texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).into_owned());
        }
    }
    Ok(texts)
}
