//! Tests the `btlab` binary as a user runs it. The pages are tested in `tests/browser`.
#![cfg(feature = "survival")]

mod behaviortree_cpp;
mod evolve;
#[cfg(unix)]
mod faults;
mod formats;
mod godot;
mod input;
mod learn;
mod outputs;
#[cfg(unix)]
mod processes;
mod projects;
mod report;
mod study;
mod sweep;
mod tree_tools;
mod walk_throughs;
mod wishes;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A temporary folder in which commands run.
struct Lab(tempfile::TempDir);

impl Lab {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Starts with the starter project in a folder.
    fn with_project(folder: &str) -> Self {
        let lab = Self::new();
        lab.run(&format!("new {folder}"));
        lab
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a folder of the checkout, given by its path from this crate.
    fn copy(&self, from: &str, to: &str) {
        for file in files_in(Path::new(from)) {
            let target = self.path(to).join(&file);
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(Path::new(from).join(file), target).unwrap();
        }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btlab"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// Returns stdout and stderr of a command that must end with this code.
    #[track_caller]
    fn ends(&self, code: i32, arguments: &str) -> [String; 2] {
        self.ends_in("", code, arguments)
    }

    /// The same for a command that runs in one of its folders.
    #[track_caller]
    fn ends_in(&self, folder: &str, code: i32, arguments: &str) -> [String; 2] {
        finish(self.command(arguments).current_dir(self.path(folder)), code)
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        self.ends(0, arguments)[0].clone()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must succeed, and say all of `parts` on stderr.
    #[track_caller]
    fn notes(&self, arguments: &str, parts: &[&str]) {
        assert_says(&self.ends(0, arguments)[1], parts);
    }

    /// Runs a command that must fail, and say all of `parts` on stderr.
    #[track_caller]
    fn fails(&self, arguments: &str, parts: &[&str]) {
        assert_says(&self.ends(1, arguments)[1], parts);
    }

    fn write(&self, name: &str, text: &str) {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }
}

/// Returns stdout and stderr of a command that must end with this code.
#[track_caller]
fn finish(command: &mut Command, code: i32) -> [String; 2] {
    let output = command.output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}: {texts:#?}");
    texts
}

/// Finds a folder of other people's files, which are not in this repository, or says that the test is skipped.
fn corpus(variable: &str, name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(variable)
        .map_or(Path::new("../../../shared/data").join(name), PathBuf::from);
    let notice = format!("skipped: this test needs a folder of trees in {variable}\n");
    folder
        .canonicalize()
        .inspect_err(|_| std::io::stderr().write_all(notice.as_bytes()).unwrap())
        .ok()
}

/// Lists the files in and below a folder, by their paths from that folder.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let below = |entry: fs::DirEntry| {
        let name = PathBuf::from(entry.file_name());
        match entry.path().is_dir() {
            true => files_in(&entry.path()).iter().map(|file| name.join(file)).collect(),
            false => vec![name],
        }
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).flat_map(below).collect()
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
