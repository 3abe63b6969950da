//! The game's command line.

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_app::{ScheduleRunnerPlugin, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use clap::Parser;
use foragers::game::{self, Body, FRAME_US, Level, Play};
use foragers::reload;

/// Foragers, a wolf, and no window
#[derive(Parser)]
enum Command {
    /// Print the positions of four foragers in each frame. The tree is reloaded whenever its file
    /// changes
    Play {
        /// A .btree file. A build with the `evolve` feature also accepts a .kdl file
        tree: PathBuf,
        /// Play this many frames as fast as possible [default: play in real time until stopped]
        #[arg(long, value_name = "N")]
        frames: Option<u32>,
    },
    /// Evolve a tree and write a run folder, or resume the run in that folder
    #[cfg(feature = "evolve")]
    Evolve {
        /// The experiment file, or its folder
        experiment: PathBuf,
        /// The run folder
        folder: PathBuf,
        /// Keys to override
        #[arg(value_name = "TABLE.KEY=VALUE")]
        settings: Vec<String>,
    },
}

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), game::plugin));
    set_up(&mut app, Command::parse()).map(App::run).unwrap_or_else(|error| {
        eprintln!("{error}");
        AppExit::error()
    })
}

fn set_up(app: &mut App, command: Command) -> Result<&mut App, Box<dyn Error>> {
    let mut pause = Duration::ZERO;
    match command {
        Command::Play { tree, frames } => {
            pause = frames.map_or(Duration::from_micros(FRAME_US), |_| pause);
            app.insert_resource(Level::new(1, vec![reload::read(&tree)?; 4]))
                .add_plugins(reload::plugin(tree));
            let show = move |level: Res<Level>,
                             bodies: Query<&Body>,
                             mut exit: MessageWriter<AppExit>| {
                if print(&level, &bodies).is_err() || frames.is_some_and(|last| level.frame >= last)
                {
                    exit.write(AppExit::Success);
                }
            };
            app.add_systems(Update, show.after(Play));
        }
        #[cfg(feature = "evolve")]
        Command::Evolve { experiment, folder, settings } => {
            use bt_evolve::{Experiment, External, Run};
            use foragers::evolve::{self, Evolution};
            let (experiment, _) = Experiment::load::<External>(Some(&experiment), &settings)?;
            app.insert_resource(Evolution(Run::resume_or_start(&folder, experiment)?))
                .add_plugins(evolve::plugin);
            let announce = move |evolution: Res<Evolution>| {
                let Evolution(run) = &*evolution;
                let Some(summary) = run.report().and(run.summary()) else { return };
                run.warnings().for_each(|warning| eprintln!("warning: {warning}"));
                if run.search().found_better() == Some(false) {
                    println!("The search found nothing better than the start tree:");
                }
                let (tree, score) = (summary.best().tree(), summary.best().mean());
                let folder = folder.display();
                println!("{tree}\nIt scores {score:.1}. To watch it: btlab report {folder}");
            };
            app.add_systems(Last, announce.run_if(on_message::<AppExit>));
        }
    }
    Ok(app.add_plugins(ScheduleRunnerPlugin::run_loop(pause)))
}

fn print(level: &Level, bodies: &Query<&Body>) -> std::io::Result<()> {
    let mut bodies = Vec::from_iter(bodies);
    bodies.sort_by_key(|body| body.slot);
    let mut line = format!("{:4}  wolf {:5.2}", level.frame, level.wolf);
    for body in bodies {
        let berries = if body.is_carrying { '*' } else { ' ' };
        line += &format!("  {}: {:5.2} {berries}", body.slot, body.place);
    }
    writeln!(std::io::stdout(), "{line}")
}
