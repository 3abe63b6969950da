//! Writes each docstring of the type stubs into a file, from which `stub_doc!` gives it to the native class or function.

use std::path::Path;
use std::{env, fs, io};

const STUBS: &str = "python/btlab/_native.pyi";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={STUBS}");
    let (stubs, out) = (fs::read_to_string(STUBS)?, env::var("OUT_DIR").map_err(io::Error::other)?);
    let (mut class, mut item, mut indent) = (String::new(), String::new(), 0);
    // Code and docstrings take turns.
    let mut parts = stubs.split("\"\"\"");
    while let (Some(code), Some(doc)) = (parts.next(), parts.next()) {
        for line in code.lines() {
            let Some((keyword @ ("class" | "def"), rest)) = line.trim_start().split_once(' ')
            else {
                continue;
            };
            let name = rest.split(['(', ':']).next().unwrap_or(rest);
            let is_member = line.starts_with(' ');
            (item, indent) =
                if is_member { (format!("{class}.{name}"), 8) } else { (name.to_owned(), 4) };
            if keyword == "class" {
                class = name.to_owned();
            }
        }
        let text = doc.replace(&format!("\n{:indent$}", ""), "\n");
        fs::write(Path::new(&out).join(&item), text.trim_end())?;
    }
    Ok(())
}
