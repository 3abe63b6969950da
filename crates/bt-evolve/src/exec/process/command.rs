//! The command that starts a game.

use std::path::Path;
use std::process::Command;

use crate::exec::Launch;

/// It stands for the first word of the command, since an engine lies in another place on each machine.
const PROGRAM_VARIABLE: &str = "BTLAB_PROGRAM";

impl Launch {
    pub(super) fn command(&self) -> Command {
        // Systems differ in what a relative path to a program starts from.
        let is_path = Path::new(&self.program).components().count() > 1;
        let program =
            if is_path { self.folder.join(&self.program) } else { self.program.clone().into() };
        let mut command =
            Command::new(std::env::var_os(PROGRAM_VARIABLE).unwrap_or(program.into()));
        command.args(&self.arguments).current_dir(&self.folder);
        command
    }

    /// What to do if the program cannot be started.
    pub(super) fn advice(&self) -> String {
        if !self.folder.is_dir() {
            format!("there is no folder `{}`, so set `world.folder`", self.folder.display())
        } else if let Ok(program) = std::env::var(PROGRAM_VARIABLE) {
            format!("`{PROGRAM_VARIABLE}` in the environment names `{program}` in its place")
        } else if self.program.contains(' ') && self.arguments.is_empty() {
            "write `world.command` as a list of words, such as [\"python\", \"game.py\"]".to_owned()
        } else if self.folder.join(&self.program).is_file() && !self.program.contains('/') {
            format!("a program in the experiment's folder is written \"./{}\"", self.program)
        } else {
            format!(
                "check the first word of `world.command`, or give the program's path in `{PROGRAM_VARIABLE}`"
            )
        }
    }
}
