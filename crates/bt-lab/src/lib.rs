#![doc = include_str!("../README.md")]

// The layers, from the bottom. Each imports only from those before it, and the last two not from each other:
// support, project, report, stats, batch, cli, studio.
mod batch;
mod cli;
mod project;
mod report;
mod stats;
#[cfg(feature = "studio")]
mod studio;
mod support;

use std::error::Error;
use std::fmt;
use std::marker::PhantomData;
use std::process::ExitCode;

pub use bt_evolve as evolve;
use bt_evolve::Loadable;
pub use bt_imitate as imitate;
use clap::{CommandFactory, FromArgMatches};
use cli::Additions;
pub use cli::Invocation;
use project::Game;
pub use project::load_experiment;
pub use support::folders::ResultFolder;

/// Runs the `btlab` command line on the game `W`. Use [`Lab`] to add flags or commands.
pub fn main<W: Loadable>() -> ExitCode {
    Lab::<W>::new().main()
}

/// The `btlab` command line for the game `W`, to which the game can add flags and commands.
///
/// ```no_run
/// # fn example<MyGame: bt_lab::evolve::Loadable>() -> std::process::ExitCode {
/// bt_lab::Lab::<MyGame>::new()
///     .with_file_flag("level", "The level to play")
///     .with_command("rules", "Print the rules", |_words| Ok("Stay alive.\n".to_owned()))
///     .main()
/// # }
/// ```
pub struct Lab<W>(Additions, PhantomData<W>);

impl<W: Loadable> Lab<W> {
    /// Creates the command line with the commands that every game has.
    pub fn new() -> Self {
        Self(Additions::default(), PhantomData)
    }

    /// Sets the arguments to use when the program is called without any. By default it prints the help.
    #[must_use]
    pub fn with_default(mut self, arguments: &'static [&'static str]) -> Self {
        self.0.default_arguments = arguments;
        self
    }

    /// Adds the flag `--KEY FILE`, which is short for `--set world.KEY=FILE`.
    #[must_use]
    pub fn with_file_flag(mut self, key: &'static str, help: &'static str) -> Self {
        self.0.file_flags.push((key, help));
        self
    }

    /// Adds a command. `run` parses the command's arguments itself, and returns the text to print.
    #[must_use]
    pub fn with_command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: impl FnOnce(Invocation) -> Result<String, Box<dyn Error>> + 'static,
    ) -> Self {
        self.0.commands.push((name, about, Box::new(run)));
        self
    }

    /// Parses the program's arguments, runs the command that they name, and returns the exit code.
    pub fn main(self) -> ExitCode {
        run(Game::of::<W>(), self.0)
    }
}

impl<W: Loadable> Default for Lab<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Lab<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lab").finish_non_exhaustive()
    }
}

/// Evolves behavior trees for game characters.
#[derive(clap::Parser)]
#[command(name = "btlab", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Cli(Box<cli::Command>),
    /// Edit, evolve, watch and play trees in a browser
    #[cfg(feature = "studio")]
    #[command(display_order = 0)]
    Studio(studio::Studio),
}

/// This is not generic, so that a game's crate does not compile the parser again.
fn run(game: Game, additions: Additions) -> ExitCode {
    let result = additions.run(Arguments::command(), |parser, matches| {
        let arguments = Arguments::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
        match arguments.command {
            Command::Cli(command) => command.run(game, parser)?.print(arguments.json),
            #[cfg(feature = "studio")]
            Command::Studio(command) => command.run(game, arguments.json),
        }
    });
    result.inspect_err(|error| support::output::note(error)).unwrap_or(ExitCode::FAILURE)
}
