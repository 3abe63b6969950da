//! `btlab trace`

use std::path::PathBuf;

use bt_chromosome::runtime::Agent;
use bt_chromosome::{Library, Source};
use bt_evolve::Error;
use serde_json::json;

use crate::output::Output;
use crate::script::{Script, letter};
use crate::trees;

#[derive(clap::Args)]
pub(crate) struct Trace {
    /// The tree file
    tree: PathBuf,
    /// JSON such as {"ticks": 6, "conditions": {"has_enemy": "FFS"}, "actions": {"move_to": "RRS"}}
    #[arg(long, value_name = "FILE")]
    script: PathBuf,
    /// A node library to hold the tree to [default: any node that the script has]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

impl Trace {
    pub(super) fn run(self) -> Result<Output, Error> {
        let (document, script) =
            (trees::read(&self.tree)?, Script::parse(&Source::read(&self.script)?)?);
        let library = match self.library {
            Some(path) => Library::read(path)?,
            None => document.infer_library(|name| script.role(name)),
        };
        let tree = bt_chromosome::compile(&document.link()?, &library, |call| script.bind(call))?;

        let (mut agent, mut stage) = (Agent::new(&tree), script.stage());
        let (mut text, mut ticks) = (String::new(), Vec::new());
        for tick in 0..script.ticks {
            let status = letter(agent.tick(&mut stage));
            let events = stage.end_tick();
            text += format!("{tick:>4}  {status}  {}", events.join(", ")).trim_end();
            text.push('\n');
            ticks.push(json!({ "status": status, "events": events }));
        }
        Ok(Output::new(text, ticks.into()))
    }
}
