//! `btlab completions`

use std::path::Path;

use clap_complete::Shell;
use serde_json::json;

use crate::support::output::{Output, program};

#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell. In bash, for example: source <(btlab completions bash)
    shell: Shell,
}

impl Completions {
    /// `cli` includes the flags and commands that the game has added.
    pub(super) fn run(self, mut cli: clap::Command) -> Output {
        let (program, mut script) = (program(), Vec::new());
        let name = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy();
        clap_complete::generate(self.shell, &mut cli, name, &mut script);
        let script = String::from_utf8_lossy(&script).into_owned();
        Output::new(script.clone(), json!({ "script": script }))
    }
}
