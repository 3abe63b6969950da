//! `btlab studio`

use std::path::PathBuf;

use bt_evolve::{Error, Experiment, Loadable, Run};
use serde_json::json;

use crate::output::{Output, note};
use crate::project::{Choice, home};
use crate::studio::{Game, Project, Server};
use crate::trees::{Libraries, LibraryFlag};

#[derive(clap::Args)]
pub(crate) struct Studio {
    /// The project's folder. The studio reads and writes nothing outside it [default: the project
    /// round the current folder, or else that folder]
    dir: Option<PathBuf>,
    /// The port on 127.0.0.1. With 0, any that is free
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    library: LibraryFlag,
}

impl Studio {
    pub(super) fn run<W: Loadable>(self, as_json: bool) -> Result<Output, Error> {
        let here = PathBuf::from(".");
        let (libraries, game, folder) = match self.library.load()? {
            Some(given) => (given, None, self.dir.unwrap_or(here)),
            None => {
                let folder = self.dir.or_else(home::current).unwrap_or(here);
                let file = Run::experiment_file(&folder);
                if file.exists() {
                    Choice::find(Some(&file), None).announced();
                } else {
                    note(&format!(
                        "there is no {} yet, so the studio offers the built-in one",
                        file.display()
                    ));
                }
                // They serve until the project has a sound experiment.
                let (built_in, _) = Experiment::load::<W>(None, &[])?;
                (Libraries::of_game(built_in.description()), Some(Game::of::<W>()), folder)
            }
        };
        let server = Server::bind(self.port)?;
        let (project, url) = (Project::open(&folder, libraries, game)?, server.url());
        let text = format!("The studio is at {url}\n");
        Output::new(text, json!({ "url": url })).print(as_json)?;
        note(&"The address holds a secret. Whoever has it can read and change the project.");
        note(&"Ctrl-C ends the studio. Edits that are not saved will be there the next time.");
        if !self.no_open && server.open_in_browser().is_err() {
            note(&"note: no browser could be opened, so open that address yourself");
        }
        Err(server.serve(project))
    }
}
