//! `btlab trace`

use std::path::PathBuf;

use bt_chromosome::Library;
use bt_chromosome::runtime::Agent;
use bt_evolve::Error;
use bt_files::{MAX_FILE_BYTES, Source};
use serde_json::json;

use super::script::{Script, letter};
use crate::project::trees;
use crate::support::output::Output;
use crate::support::path_error;

const MAX_CALLS: usize = 500_000;

#[derive(clap::Args)]
pub(crate) struct Trace {
    /// The tree file
    tree: PathBuf,
    /// JSON such as {"ticks": 6, "conditions": {"has_enemy": "FFS"}, "actions": {"move_to": "RRS"}}
    #[arg(long, value_name = "FILE")]
    script: PathBuf,
    /// A node library to check the tree against [default: allow every node that the script has]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

impl Trace {
    pub(super) fn run(self) -> Result<Output, Error> {
        let document = trees::read(&self.tree)?;
        let script = Script::parse(&Source::read(&self.script)?)?;
        let library = match self.library {
            Some(path) => Library::read(path)?,
            None => document.infer_library(|name| script.role(name)),
        };
        let tree = bt_chromosome::compile(&document.link_for(&library)?, &library, |call| {
            script.bind(call)
        })?;

        let (mut agent, mut game) = (Agent::new(&tree), script.start(&library)?);
        let (mut text, mut ticks, mut calls) = (String::new(), Vec::new(), 0);
        for tick in 0..script.ticks {
            let status = letter(agent.tick(&mut game));
            let events = game.end_tick();
            calls += events.len();
            if calls > MAX_CALLS || text.len() > MAX_FILE_BYTES {
                let most = MAX_FILE_BYTES >> 20;
                let problem = format!("gives a trace of more than {MAX_CALLS} calls or {most} MiB");
                let help = format!("let it run up to {} ticks", tick.saturating_sub(1));
                return Err(path_error(&self.script, &problem, &help));
            }
            text += format!("{tick:>4}  {status}  {}", events.join(", ")).trim_end();
            text.push('\n');
            ticks.push(json!({ "status": status, "events": events }));
        }
        Ok(Output::new(text, ticks.into()))
    }
}
