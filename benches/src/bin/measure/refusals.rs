//! `measure refusals`: the time and memory that it takes to reject input that exceeds the limits.

use std::path::{Path, PathBuf};
use std::{env, fs};

use bt_chromosome::{Document, Library};
use bt_evolve::Experiment;
use bt_imitate::CaseBase;
use survival_sim::Survival;

use crate::Result;
use crate::figure::Figure;
use crate::timing::{ORDER, apart, peak_megabytes, seconds};

/// Just under the limit on file size, so that some other limit has to reject the file.
const BYTES: usize = (16 << 20) - 200;

/// Repeats `part` to fill a file.
fn filled(start: &str, part: &str, end: &str) -> String {
    [start, &part.repeat(BYTES / part.len()), end].concat()
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Lists each file's name, its text, and words that its error message must contain.
#[rustfmt::skip]
fn files() -> Vec<(&'static str, String, &'static str)> {
    let doubling = |n| format!("tree t{n} {{ sequence {{ subtree t{0}; subtree t{0} }} }}\n", n + 1);
    let (open, close) = ("<root><BehaviorTree><Sequence>", "</Sequence></BehaviorTree></root>");
    let entity = |n| format!("<!ENTITY e{} '&e{n};&e{n};'>", n + 1);
    vec![
        ("large.kdl", "fail\n".repeat(BYTES), "16 MiB"),
        ("deep.kdl", "invert {\n".repeat(99_000), "256"),
        ("deep.json", r#"{"name":"invert","children":["#.repeat(99_000), "nested deeper"),
        ("deep.xml", filled(open, "<Inverter>", ""), "256"),
        ("deep.toml", format!("a={}", "[".repeat(500_000)), "recurs"),
        ("wide.kdl", filled("sequence {", "a;", "}"), "100000 nodes"),
        ("wide.json", filled(r#"{"name":"a","children":["#, r#"{"name":"a"},"#, r#"{"name":"a"}]}"#), "100000 nodes"),
        ("wide.xml", filled(open, "<a/>", close), "100000"),
        ("word.kdl", filled("", "a", ""), "128 KiB"),
        ("comments.kdl", filled("", "//\n", ""), "1000000 comments"),
        ("subtrees.kdl", numbered(60, doubling) + "tree t60 { fail }", "100000 nodes"),
        ("includes.xml", format!("<root>{}</root>", numbered(3, |n| format!("<include path='part{n}.xml'/>"))), "100000 nodes"),
        ("entities.xml", format!("<!DOCTYPE r [{}]><root>&e60;</root>", numbered(60, entity)), "entities"),
        ("keys.library.kdl", numbered(99_000, |n| format!("key k{n}\n")), "4096 keys"),
        ("mapped.library.kdl", format!("mapped {{\n{}}}", numbered(99_000, |n| format!("wait {n}\n"))), "4096 mapped"),
        ("crowd.toml", "evolution.population = 1000000000000".to_owned(), "population"),
        ("horde.toml", "world.zombies = 1000000000".to_owned(), "zombies"),
        ("map.toml", "world.map = 'vast.kdl'".to_owned(), "vast.kdl"),
        ("rows.csv", filled("a,action\n", "1,b\n", ""), "1000000 rows"),
        ("cells.csv", filled("", ",", ""), "16384 cells"),
    ]
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (folder, mut figures) = (tempfile::tempdir()?, Vec::new());
    fs::write(folder.path().join("vast.kdl"), "size width=1e9 height=1e9")?;
    for n in 0..3 {
        let tree = format!("<Sequence>{}</Sequence>", "<a/>".repeat(90_000));
        let text = format!("<root><BehaviorTree ID='t{n}'>{tree}</BehaviorTree></root>");
        fs::write(folder.path().join(format!("part{n}.xml")), text)?;
    }
    for (name, text, words) in files() {
        let path = folder.path().join(name);
        fs::write(&path, text)?;
        let cost = apart("refusal", &serde_json::json!([path, words]))?;
        for (key, most) in [("seconds", 1.0), ("megabytes", 200.0)] {
            figures.push(Figure::new(format!("{name}_{key}"), cost[key].as_f64()).at_most(most));
        }
    }
    Ok(figures)
}

pub(crate) fn run() -> Result<Vec<Figure>> {
    let (path, words): (PathBuf, String) = serde_json::from_str(&env::var(ORDER)?)?;
    let mut answer = String::new();
    let seconds =
        seconds(|| answer = load(&path).err().map(|error| error.to_string()).unwrap_or_default());
    if !answer.contains(&words) {
        return Err(format!("`{}` is not refused for `{words}`: {answer}", path.display()).into());
    }
    Ok(vec![Figure::new("seconds", seconds), Figure::new("megabytes", peak_megabytes())])
}

fn load(path: &Path) -> Result<()> {
    match path.to_string_lossy() {
        name if name.ends_with(".toml") => drop(Experiment::load::<Survival>(Some(path), &[])?),
        name if name.ends_with(".csv") => drop(CaseBase::read(path)?),
        name if name.ends_with(".library.kdl") => drop(Library::read(path)?),
        _ => drop(Document::read(path)?.link()?),
    }
    Ok(())
}
