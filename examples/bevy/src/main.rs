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
    /// Print where four foragers are in each frame. The tree's file is read again whenever it changes
    Play {
        /// A .btree file, or unless this build can only play, a .kdl file
        tree: PathBuf,
        /// Play so many frames as fast as can be [default: in real time, for ever]
        #[arg(long, value_name = "N")]
        frames: Option<u32>,
    },
    /// Evolve a tree into a run folder, or go on with the run that is there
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
                if let Some(best) =
                    evolution.0.report().and(evolution.0.summary()).map(|own| own.best())
                {
                    evolution.0.warnings().for_each(|warning| eprintln!("warning: {warning}"));
                    if evolution.0.search().found_better() == Some(false) {
                        println!("The search found nothing better than the start tree:");
                    }
                    println!(
                        "{}\nIt scores {:.1}. To watch it: btlab report {}",
                        best.tree(),
                        best.mean(),
                        folder.display()
                    );
                }
            };
            app.add_systems(Last, announce.run_if(on_message::<AppExit>));
        }
    }
    Ok(app.add_plugins(ScheduleRunnerPlugin::run_loop(pause)))
}

fn print(level: &Level, bodies: &Query<&Body>) -> std::io::Result<()> {
    let mut bodies = Vec::from_iter(bodies);
    bodies.sort_by_key(|body| body.seat);
    let places = bodies.iter().map(|own| {
        format!("  {}: {:5.2} {}", own.seat, own.place, if own.is_carrying { '*' } else { ' ' })
    });
    writeln!(
        std::io::stdout(),
        "{:4}  wolf {:5.2}{}",
        level.frame,
        level.wolf,
        String::from_iter(places)
    )
}
