//! `btlab studio`

use std::path::PathBuf;

use bt_evolve::{Error, Loadable};
use serde_json::json;

use crate::output::{Output, note};
use crate::studio::{Game, Project, Server};
use crate::trees::LibraryFlag;

#[derive(clap::Args)]
pub(crate) struct Studio {
    /// The project's folder. The studio reads and writes nothing outside it
    #[arg(default_value = ".")]
    dir: PathBuf,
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
        let libraries = self.library.load::<W>()?;
        let game = (!libraries.is_given).then(Game::of::<W>);
        let server = Server::bind(self.port)?;
        let (project, url) = (Project::open(&self.dir, libraries, game)?, server.url());
        let text = format!("The studio is at {url}\n");
        Output::new(text, json!({ "url": url })).print(as_json)?;
        note(&"Ctrl-C ends it. Edits that are not saved will be there the next time.");
        if !self.no_open && open::that_detached(&url).is_err() {
            note(&"note: no browser could be opened, so open that address yourself");
        }
        Err(server.serve(project))
    }
}
