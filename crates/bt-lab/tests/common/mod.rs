//! Runs the real binary in a folder of its own.
#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::process::Command;

pub(crate) struct Lab(pub tempfile::TempDir);

impl Lab {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btlab"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// Returns stdout and stderr of a command that must end with this code.
    #[track_caller]
    pub(crate) fn ends(&self, code: i32, arguments: &str) -> [String; 2] {
        self.ends_in("", code, arguments)
    }

    /// The same for a command that runs in one of its folders.
    #[track_caller]
    pub(crate) fn ends_in(&self, folder: &str, code: i32, arguments: &str) -> [String; 2] {
        let output =
            self.command(arguments).current_dir(self.0.path().join(folder)).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}: {texts:#?}");
        texts
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        self.ends(0, arguments)[0].clone()
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must fail, and say all of `parts` on stderr.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &str, parts: &[&str]) {
        assert_says(&self.ends(1, arguments)[1], parts);
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
