//! Measures the figures that the docs quote, and prints each next to its target.

mod ant;
mod choices;
mod common;
mod contest;
mod demonstration;
mod figure;
mod godot;
mod guards;
mod gymnasium;
mod limits;
mod parts;
mod platformer;
mod platforms;
mod processes;
mod programs;
mod refusals;
mod scale;
mod search;
mod sim;
mod steering;
mod suite;
mod tick;
mod timing;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Measures the figures that the docs quote. Run it on an idle machine.
#[derive(Parser)]
#[command(bin_name = "cargo xtask measure")]
struct Cli {
    /// What to measure
    name: Name,
    /// Print one JSON object of figures
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// The speed of the survival game, and of a default run against release 0.1, which it builds (about 10 minutes)
    Sim,
    /// The speed of the tick engine against hand-written code and two other crates, and from C and Python. It installs into target/python
    Tick,
    /// How a search's own time and memory grow with trees, population and generations (about 15 minutes)
    Scale,
    /// The time and memory that it takes to reject input that exceeds the limits
    Refusals,
    /// What a game in another process costs, and what more workers gain with slow trials (about 4 minutes)
    Processes,
    /// The search in eight small games, against release 0.1 and plain GP (about 5 minutes)
    Suite,
    /// What each part of `explore` adds in five of those games (about 7 minutes)
    SuiteParts,
    /// Records the curves of plain GP in those games, in benches/suite/plain-gp.json (about 7 minutes)
    SuitePlainGp,
    /// What the search finds for the zombies, against the paper's algorithm and the hand-made trees (about 25 minutes)
    Search,
    /// What each part of `explore` adds for the zombies (about 8 minutes)
    SearchParts,
    /// The design tasks of the docs (about a minute)
    Steering,
    /// Limits against sweeps of weights in four games, and a Pareto front of zombies (about 10 minutes)
    Limits,
    /// What is learned from the choices of scripted designers (about 5 minutes)
    Choices,
    /// GP-BT on the platformer (about 2 minutes)
    Platformer,
    /// Koza's effort on the Santa Fe trail, whose file SANTA_FE_TRAIL names (about 5 minutes)
    Ant,
    /// What the tower defense robot learns from one game, and the speed of a query
    Demonstration,
    /// What fine-tune gains for the guards in 200 trials
    Guards,
    /// Trees for three of Gymnasium's tasks. It needs Python, and installs into target/python (about 8 minutes)
    Gymnasium,
    /// The Godot addon in its example. It needs `godot` on the path, and a release template in GODOT_TEMPLATE (about 15 minutes)
    Godot,
    /// Whether Windows under Wine, Arm under qemu and WebAssembly give the same bytes. It needs Debian and Node (about 12 minutes)
    Platforms,
    /// The trials that `sim` runs under callgrind
    #[value(hide = true)]
    CountedTrials,
    /// The largest scene of `sim`, in a process of its own
    #[value(hide = true)]
    Horde,
    /// One run of `scale`, in a process of its own
    #[value(hide = true)]
    ScaledRun,
    /// The games of `processes`
    #[value(hide = true)]
    EmptyGame,
    #[value(hide = true)]
    SleepingGame,
    /// One file of `refusals`, in a process of its own
    #[value(hide = true)]
    Refusal,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let figures = match cli.name {
        Name::Sim => sim::measure(),
        Name::Horde => sim::horde(),
        Name::Tick => tick::measure(),
        Name::Scale => scale::measure(),
        Name::ScaledRun => scale::run(),
        Name::Refusals => refusals::measure(),
        Name::Refusal => refusals::run(),
        Name::Processes => processes::measure(),
        Name::EmptyGame => processes::serve(processes::Game::Empty),
        Name::SleepingGame => processes::serve(processes::Game::Sleeping),
        Name::Suite => suite::measure(),
        Name::SuiteParts => suite::parts(),
        Name::SuitePlainGp => suite::record_plain_gp(),
        Name::Search => search::measure(),
        Name::SearchParts => parts::measure(),
        Name::Steering => steering::measure(),
        Name::Limits => limits::measure(),
        Name::Choices => choices::measure(),
        Name::Platformer => platformer::measure(),
        Name::Ant => ant::measure(),
        Name::Demonstration => demonstration::measure(),
        Name::Guards => guards::measure(),
        Name::Gymnasium => gymnasium::measure(),
        Name::Platforms => platforms::measure(),
        Name::Godot => godot::measure(),
        Name::CountedTrials => sim::counted_trials(),
    };
    match figures {
        Ok(figures) => figure::print(&figures, cli.json),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
