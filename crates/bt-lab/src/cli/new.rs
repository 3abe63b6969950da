//! `btlab new`

use std::path::PathBuf;

use bt_evolve::Error;
use serde_json::json;

use crate::project::Game;
use crate::support::files;
use crate::support::output::Output;
use crate::support::path_error;

#[derive(clap::Args)]
pub(crate) struct New {
    /// The folder to write into. No file in it is replaced
    dir: PathBuf,
}

impl New {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let starter = (game.starter)();
        let paths: Vec<PathBuf> = starter.files().map(|(name, _)| self.dir.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(path_error(taken, "already exists", "name another folder"));
        }
        files::create_all(&self.dir, starter.files())?;

        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let list: String = names.iter().map(|name| format!("wrote {name}\n")).collect();
        let text =
            format!("{list}\nEdit them, then give `{}` to the `evolve` command.\n", names[0]);
        Ok(Output::new(text, json!({ "files": names })))
    }
}
