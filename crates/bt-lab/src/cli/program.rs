//! Parses the command line, including the flags and commands that a game has added.

use std::ffi::OsString;
use std::process::ExitCode;

use bt_evolve::Error;
use clap::{Arg, ArgMatches};
use serde_json::Value;

use crate::support::error;
use crate::support::output::Output;

type GameCommand = Box<dyn FnOnce(Invocation) -> Result<String, Box<dyn std::error::Error>>>;

/// The words of the command line, for a command that a game has [added](crate::Lab::with_command).
///
/// Iterate over it, or hand it to an argument parser. The first word holds the names of the program and the
/// command. The arguments follow, including `--help` and `--json`.
///
/// ```
/// #[derive(clap::Parser)]
/// struct Greet {
///     name: String,
/// }
///
/// fn greet(words: bt_lab::Invocation) -> String {
///     let Greet { name } = clap::Parser::parse_from(words);
///     format!("Hello, {name}.\n")
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Invocation(Vec<OsString>);

impl IntoIterator for Invocation {
    type Item = OsString;
    type IntoIter = std::vec::IntoIter<OsString>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// What a game has added to the command line through a [`Lab`](crate::Lab).
#[derive(Default)]
pub(crate) struct Additions {
    pub default_arguments: &'static [&'static str],
    /// The key and the help of each flag. Every command that has `--set` gets them.
    pub file_flags: Vec<(&'static str, &'static str)>,
    /// The name, the summary and the code of each command.
    pub commands: Vec<(&'static str, &'static str, GameCommand)>,
}

impl Additions {
    fn add_to(&self, mut parser: clap::Command) -> clap::Command {
        for &(key, help) in &self.file_flags {
            let flag = Arg::new(key).long(key).value_name("FILE").help(help);
            parser = parser.mut_subcommands(|command| {
                let has_set = command.get_arguments().any(|argument| argument.get_id() == "set");
                if has_set { command.arg(&flag) } else { command }
            });
        }
        let commands = self.commands.iter();
        parser.subcommands(commands.map(|&(name, about, _)| clap::Command::new(name).about(about)))
    }

    /// Runs the command that the program's arguments name. One that `parser` already has is left to
    /// `run_built_in`, which also gets the whole parser, for shell completions.
    pub(crate) fn run(
        self,
        parser: clap::Command,
        run_built_in: impl FnOnce(clap::Command, &ArgMatches) -> Result<ExitCode, Error>,
    ) -> Result<ExitCode, Error> {
        let parser = self.add_to(parser);
        let mut words = Vec::from_iter(std::env::args_os());
        if words.len() == 1 {
            words.extend(self.default_arguments.iter().map(OsString::from));
        }
        // Only the game knows its command's flags, so `help NAME` becomes `NAME --help`.
        if let [_, help, name] = &mut words[..]
            && help == "help"
            && self.commands.iter().any(|(command, ..)| name == command)
        {
            *help = std::mem::replace(name, "--help".into());
        }
        let name_at = (1..words.len()).find(|&index| words[index] != "--json").unwrap_or(0);
        for (name, _, run) in self.commands {
            if name_at > 0 && words[name_at] == name {
                words.remove(name_at);
                words[0].push(format!(" {name}"));
                let text = run(Invocation(words)).map_err(|cause| error(format!("{cause:#}")))?;
                return Output::new(text, Value::Null).print(false);
            }
        }
        if let Some((_, given)) = parser.clone().get_matches_from(&words).subcommand() {
            let settings = self.file_flags.iter().filter_map(|(key, _)| {
                let file = given.try_get_one::<String>(key).ok()??;
                Some(format!("--set=world.{key}={}", Value::from(file.as_str())).into())
            });
            words.splice(name_at + 1..name_at + 1, settings);
        }
        let matches = parser.clone().get_matches_from(words);
        run_built_in(parser, &matches)
    }
}
