//! `btlab studio`

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use bt_evolve::{Error, Run};
use serde_json::json;

use super::guard::Guard;
use super::{Project, server};
use crate::project::trees::LibraryFlag;
use crate::project::{Choice, Game, WorldKeys, home};
use crate::support::output::{Output, note};
use crate::support::{cores, error, error_with_help};

#[derive(clap::Args)]
pub(crate) struct Studio {
    /// The project's folder. The studio reads and writes nothing outside it [default: the project that contains
    /// the current folder, or else that folder]
    dir: Option<PathBuf>,
    /// The port on 127.0.0.1, or 0 for any free port
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// How many threads, or copies of a game with a `world.command`, play trials [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    library: LibraryFlag,
}

impl Studio {
    pub(crate) fn run(self, game: Game, as_json: bool) -> Result<ExitCode, Error> {
        let (libraries, game, folder) = match self.library.load()? {
            Some(given) => (given, None, self.dir.unwrap_or(".".into())),
            None => {
                let is_named = self.dir.is_some();
                let folder = self.dir.or_else(home::current).unwrap_or(".".into());
                let file = Run::experiment_file(&folder);
                if !is_named {
                    home::check_trusted(&file)?;
                }
                if file.exists() {
                    Choice::find(Some(&file), None).announced();
                } else {
                    let file = file.display();
                    note(format!("there is no {file} yet, so the studio offers the built-in one"));
                }
                // These nodes are used until the project has a valid experiment.
                let libraries = match WorldKeys::of(Some(&file)).are_external() {
                    true => game.libraries(Some(&file), &[]).unwrap_or_default(),
                    false => game.libraries(None, &[])?,
                };
                (libraries, Some(game), folder)
            }
        };
        let failed = |cause| error(format!("cannot start the server: {cause}"));
        let listener = listen(self.port)?;
        let guard = listener.local_addr().and_then(|at| Guard::new(at.port())).map_err(failed)?;
        let (project, url) = (
            Project::open(&folder, libraries, game, self.threads.map_or_else(cores, usize::from))?,
            guard.url(),
        );
        Output::new(format!("The studio is at {url}\n"), json!({ "url": url })).print(as_json)?;
        note(
            "The address holds a secret. Whoever has it can read and change the project, and run programs as you.",
        );
        note("Ctrl-C ends the studio. Unsaved edits will still be there the next time.");
        if !self.no_open && guard.open_in_browser().is_err() {
            note("note: no browser could be opened, so open that address yourself");
        }
        let Err(cause) = server::serve(listener, guard, project);
        Err(failed(cause))
    }
}

fn listen(port: u16) -> Result<TcpListener, Error> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        let message = match cause.kind() {
            ErrorKind::AddrInUse => format!("port {port} is in use, maybe by another studio"),
            _ => format!("cannot listen on port {port}: {cause}"),
        };
        error_with_help(message, "give another with --port N, or --port 0 for any that is free")
    })
}
