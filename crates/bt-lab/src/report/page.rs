//! Makes a report into one HTML file that needs nothing else.

use std::path::{Path, PathBuf};

use bt_evolve::{Error, Report};
use serde::Deserialize;

use crate::destination::{Destination, Kind, Writer};
use crate::files;

pub(crate) const RUN_PAGE: &str = "report.html";

const PAGE: &str = include_str!("../web/page.html");
const STYLE: &str = include_str!("../web/style.css");

/// The names and the texts of some files under `web/`.
macro_rules! web_files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name)))),*]
    };
}
#[cfg(feature = "studio")]
pub(crate) use web_files;

/// Each stands after those that it imports from.
pub(crate) const MODULES: [(&str, &str); 17] = web_files![
    "dom.js",
    "format.js",
    "tree.js",
    "chart.js",
    "scores.js",
    "progress.js",
    "trees.js",
    "terms.js",
    "heat.js",
    "map.js",
    "hall.js",
    "film.js",
    "paint.js",
    "pane.js",
    "viewer.js",
    "replay.js",
    "main.js",
];

/// Writes a run folder's page, and returns its path.
pub(crate) fn write_for_run(folder: &Path, report: &Report) -> Result<PathBuf, Error> {
    let page = Destination::new(&folder.join(RUN_PAGE), Kind::Report).evidently_own(true);
    Writer::new(&[], None).check(&page)?;
    // It is written as the run's other files are, so that a resume clears away a draft that was cut off.
    files::put(&page.path, &render(report)).map(|()| page.path)
}

/// Whether a file is a page that shows no trees but those of these names.
pub(crate) fn shows_only(file: &Path, names: &[String]) -> bool {
    let shown = || -> Option<Shown> {
        // Opening a pipe would wait for its other end.
        let page = std::fs::read_to_string(Some(file).filter(|own| own.is_file())?).ok()?;
        let (_, rest) = page.split_once(r#" id="report">"#)?;
        serde_json::from_str(rest.split_once("</script>")?.0).ok()
    };
    shown().is_some_and(|shown| shown.trees.iter().all(|tree| names.contains(&tree.name)))
}

#[derive(Deserialize)]
struct Shown {
    trees: Vec<ShownTree>,
}

#[derive(Deserialize)]
struct ShownTree {
    name: String,
}

pub(crate) fn render(report: &Report) -> String {
    let json = serde_json::to_string(report).expect("a report is plain data");
    // In JSON this sign occurs only in strings. Without it, no text can end its element.
    let json = json.replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &script()).replace("/*DATA*/", &json)
}

/// A page from disk cannot load modules, so they become one. That needs each import on a line of its
/// own, and no name twice at the top level.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|(_, module)| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
