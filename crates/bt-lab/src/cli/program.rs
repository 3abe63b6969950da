//! Parses the command line, including the flags and commands that a game has added.

use std::ffi::OsString;
use std::process::ExitCode;

use bt_evolve::Error;
use clap::{Arg, ArgMatches};
use serde_json::Value;

use crate::project::Game;
use crate::support::error;
use crate::support::output::{Output, note};

type GameCommand = Box<dyn FnOnce(Invocation) -> Result<String, Box<dyn std::error::Error>>>;

/// Runs a built-in command. It gets the whole parser too, for shell completions.
type Dispatch = fn(Game, clap::Command, &ArgMatches) -> Result<ExitCode, Error>;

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

/// What a [`Lab`](crate::Lab) holds, without the game's type.
pub(crate) struct Program {
    game: Game,
    parser: clap::Command,
    file_flags: Vec<&'static str>,
    game_commands: Vec<(&'static str, GameCommand)>,
    pub default_arguments: &'static [&'static str],
}

impl Program {
    pub(crate) fn new(game: Game, parser: clap::Command) -> Self {
        Self { game, parser, file_flags: vec![], game_commands: vec![], default_arguments: &[] }
    }

    /// Adds the flag to every command that has `--set`.
    pub(crate) fn with_file_flag(mut self, key: &'static str, help: &'static str) -> Self {
        let flag = Arg::new(key).long(key).value_name("FILE").help(help);
        self.parser = self.parser.mut_subcommands(|command| {
            let has_set = command.get_arguments().any(|argument| argument.get_id() == "set");
            if has_set { command.arg(&flag) } else { command }
        });
        self.file_flags.push(key);
        self
    }

    pub(crate) fn with_command(
        mut self,
        name: &'static str,
        about: &str,
        run: GameCommand,
    ) -> Self {
        self.parser = self.parser.subcommand(clap::Command::new(name).about(about.to_owned()));
        self.game_commands.push((name, run));
        self
    }

    pub(crate) fn main(self, dispatch: Dispatch) -> ExitCode {
        self.run(dispatch).inspect_err(|error| note(error)).unwrap_or(ExitCode::FAILURE)
    }

    fn run(self, dispatch: Dispatch) -> Result<ExitCode, Error> {
        let mut words = Vec::from_iter(std::env::args_os());
        if words.len() == 1 {
            words.extend(self.default_arguments.iter().map(OsString::from));
        }
        // Only the game knows its command's flags, so `help NAME` becomes `NAME --help`.
        if let [_, help, name] = &mut words[..]
            && help == "help"
            && self.game_commands.iter().any(|(command, _)| name == command)
        {
            *help = std::mem::replace(name, "--help".into());
        }
        let name_at = (1..words.len()).find(|&index| words[index] != "--json").unwrap_or(0);
        for (name, run) in self.game_commands {
            if name_at > 0 && words[name_at] == name {
                words.remove(name_at);
                words[0].push(format!(" {name}"));
                let text = run(Invocation(words)).map_err(|cause| error(format!("{cause:#}")))?;
                return Output::new(text, Value::Null).print(false);
            }
        }
        if let Some((_, given)) = self.parser.clone().get_matches_from(&words).subcommand() {
            let settings = self.file_flags.iter().filter_map(|key| {
                let file = given.try_get_one::<String>(key).ok()??;
                Some(format!("--set=world.{key}={}", Value::from(file.as_str())).into())
            });
            words.splice(name_at + 1..name_at + 1, settings);
        }
        let matches = self.parser.clone().get_matches_from(words);
        dispatch(self.game, self.parser, &matches)
    }
}
