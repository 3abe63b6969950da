//! Makes a report into one HTML file that needs nothing else.

use std::io::Read;
use std::path::{Path, PathBuf};

use bt_chromosome::Diagnostic;
use bt_evolve::{Error, Report};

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

/// What every page of ours says near its start.
const SIGNATURE: &str = r#"<meta name="generator" content="btlab">"#;

/// Writes a run folder's page, and returns its path.
pub(crate) fn write_for_run(folder: &Path, report: &Report) -> Result<PathBuf, Error> {
    let path = folder.join(RUN_PAGE);
    check_place(&path)?;
    files::put(&path, &render(report)).map(|()| path)
}

/// Fails if a page would replace a file that is not one.
pub(crate) fn check_place(path: &Path) -> Result<(), Error> {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    if path.exists() && !(read.is_ok() && String::from_utf8_lossy(&start).contains(SIGNATURE)) {
        let error = Diagnostic::error(format!("`{}` exists, and is no report", path.display()));
        return Err(error.with_help("move it away, or name another file").into());
    }
    Ok(())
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
