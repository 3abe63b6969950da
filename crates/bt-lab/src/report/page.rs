//! Turns a report into a single HTML file that works offline.

use std::path::{Path, PathBuf};

use bt_evolve::{Error, Report};
use bt_files::write_file;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::destination::{Destination, Kind, Writer};

pub(crate) const RUN_PAGE: &str = "report.html";

const PAGE: &str = include_str!("../../web/page.html");
const STYLE: &str = include_str!("../../web/style.css");

/// The characters that a `data:` URL cannot hold as they are.
const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#');

/// Embeds some files under `web/`, each with its name.
macro_rules! web_files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name)))),*]
    };
}
#[cfg(feature = "studio")]
pub(crate) use web_files;

/// The report's JavaScript modules. They import each other as `btlab/NAME`, which an import map resolves.
pub(crate) const MODULES: [(&str, &str); 22] = web_files![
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
    "answer.js",
    "graph.js",
    "size.js",
    "limits.js",
    "front.js",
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
    let page = Destination::new(&folder.join(RUN_PAGE), Kind::Report).recognized(true);
    Writer::new(&[], None).check(&page)?;
    // It is written like the run's other files, so that a resume cleans up after a write that was cut off.
    write_file(&page.path, render(report))?;
    Ok(page.path)
}

/// Whether a file is a report page that shows no trees but those with these names.
pub(crate) fn shows_only(file: &Path, names: &[String]) -> bool {
    let check = || {
        // Opening a pipe would wait for its other end.
        let page = std::fs::read_to_string(Some(file).filter(|file| file.is_file())?).ok()?;
        let (json, _) = page.split_once(r#" id="report">"#)?.1.split_once("</script>")?;
        let report: Value = serde_json::from_str(json).ok()?;
        let is_named = |tree: &Value| names.iter().any(|name| tree["name"] == *name);
        Some(report["trees"].as_array()?.iter().all(is_named))
    };
    check().unwrap_or(false)
}

pub(crate) fn render(report: &Report) -> String {
    let data = serde_json::to_string(report).expect("a report is plain data");
    // In JSON, `<` occurs only in strings. Once it is escaped there, no text can end the script element.
    let [imports, data] = [import_map(), data].map(|json| json.replace('<', "\\u003c"));
    // The data goes in last, so that nothing in it is taken for a placeholder.
    let page = PAGE.replace("/*SEED*/", &report.seed().to_string());
    page.replace("/*STYLE*/", STYLE).replace("/*IMPORTS*/", &imports).replace("/*DATA*/", &data)
}

/// A page that is opened from disk cannot load other files, so each module is mapped to a `data:` URL.
fn import_map() -> String {
    let imports = MODULES.map(|(name, text)| {
        let text = format!("{text}//# sourceURL={name}");
        let text = utf8_percent_encode(&text, ESCAPED_IN_URL);
        (format!("btlab/{name}"), format!("data:text/javascript;charset=utf-8,{text}"))
    });
    json!({ "imports": Value::from_iter(imports) }).to_string()
}
