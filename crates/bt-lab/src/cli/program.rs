//! The command line, with what a game adds to it.

use std::error::Error;
use std::ffi::OsString;
use std::fmt;
use std::marker::PhantomData;
use std::process::ExitCode;

use bt_chromosome::Diagnostic;
use bt_evolve::Loadable;
use clap::{Arg, CommandFactory, FromArgMatches, Parser};
use serde_json::Value;

use crate::commands;
use crate::output::{Output, note};

/// Evolves behavior trees for game characters.
#[derive(Parser)]
#[command(name = "btlab", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    json: bool,
}

type Handler = Box<dyn FnOnce(Invocation) -> Result<String, Box<dyn Error>>>;

/// A call of one of a game's [own commands](Lab::with_command).
///
/// It iterates over the words of the command line, as an argument parser takes them: first the program's name with
/// the command's as one word, and then the arguments, `--help` and `--json` too.
#[derive(Clone, Debug)]
pub struct Invocation {
    words: Vec<OsString>,
}

impl IntoIterator for Invocation {
    type Item = OsString;
    type IntoIter = std::vec::IntoIter<OsString>;

    fn into_iter(self) -> Self::IntoIter {
        self.words.into_iter()
    }
}

/// The command line for the world `W`, to which a game can add flags and commands of its own.
pub struct Lab<W> {
    cli: clap::Command,
    flags: Vec<&'static str>,
    commands: Vec<(&'static str, Handler)>,
    default: &'static [&'static str],
    world: PhantomData<W>,
}

impl<W: Loadable> Lab<W> {
    /// With the commands that every game has.
    pub fn new() -> Self {
        let (flags, commands, default, world) = Default::default();
        Self { cli: Cli::command(), flags, commands, default, world }
    }

    /// Gives the arguments of a call that has none, which otherwise prints the help.
    #[must_use]
    pub fn with_default(self, arguments: &'static [&'static str]) -> Self {
        Self { default: arguments, ..self }
    }

    /// Adds `--KEY FILE`, which is short for `--set world.KEY=FILE`.
    #[must_use]
    pub fn with_file_flag(mut self, key: &'static str, help: &'static str) -> Self {
        let flag = Arg::new(key).long(key).value_name("FILE").help(help);
        self.cli = self.cli.mut_subcommands(|command| {
            let has_settings = command.get_arguments().any(|own| own.get_id() == "set");
            command.args(has_settings.then_some(&flag))
        });
        self.flags.push(key);
        self
    }

    /// Adds a command. `run` returns what to print.
    #[must_use]
    pub fn with_command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: impl FnOnce(Invocation) -> Result<String, Box<dyn Error>> + 'static,
    ) -> Self {
        self.cli = self.cli.subcommand(clap::Command::new(name).about(about));
        self.commands.push((name, Box::new(run)));
        self
    }

    /// Reads the command line and carries it out.
    pub fn main(self) -> ExitCode {
        let mut words = Vec::from_iter(std::env::args_os());
        if words.len() == 1 {
            words.extend(self.default.iter().map(OsString::from));
        }
        if let [_, help, name] = &mut words[..]
            && help == "help"
            && self.commands.iter().any(|(own, _)| name == own)
        {
            *help = std::mem::replace(name, "--help".into());
        }
        let position =
            words.iter().skip(1).position(|word| word != "--json").map_or(0, |at| at + 1);
        let is_called = |(name, _): &(&str, Handler)| position > 0 && words[position] == *name;
        if let Some((_, run)) = self.commands.into_iter().find(is_called) {
            let name = words.remove(position);
            words[0].extend([" ".into(), name]);
            let plain = |error: Box<dyn Error>| Diagnostic::error(format!("{error:#}"));
            let text = run(Invocation { words }).map_err(|error| plain(error).into());
            return conclude(text.and_then(|text| Output::new(text, Value::Null).print(false)));
        }
        if let Some((_, given)) = self.cli.clone().get_matches_from(&words).subcommand() {
            let setting = |key: &&str| {
                let file = given.try_get_one::<String>(key).ok()??;
                Some(format!("--set=world.{key}={}", Value::from(file.as_str())).into())
            };
            words.splice(position + 1..position + 1, self.flags.iter().filter_map(setting));
        }
        let cli = Cli::from_arg_matches(&self.cli.clone().get_matches_from(words));
        let cli = cli.unwrap_or_else(|error| error.exit());
        conclude(cli.command.run::<W>(self.cli, cli.json))
    }
}

fn conclude(result: Result<ExitCode, bt_evolve::Error>) -> ExitCode {
    result.inspect_err(note).unwrap_or(ExitCode::FAILURE)
}

impl<W> fmt::Debug for Lab<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lab").field("flags", &self.flags).finish_non_exhaustive()
    }
}

impl<W: Loadable> Default for Lab<W> {
    fn default() -> Self {
        Self::new()
    }
}
