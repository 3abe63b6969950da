//! Tests of evolution, deaths and hot reloading inside the game's own schedule.

use std::path::Path;

use bevy_app::TaskPoolPlugin;
use bevy_app::prelude::*;
use bt_derive::Nodes;
use bt_evolve::{Experiment, External, Run};

use crate::brain::Op;
use crate::evolve::{self, Evolution};
use crate::game::{self, Body, Level};
use crate::reload;

fn app() -> App {
    let mut app = App::new();
    // Use several threads, so that trees are ticked in parallel on any machine.
    let task_pool_options = TaskPoolOptions::with_num_threads(8);
    app.add_plugins((TaskPoolPlugin { task_pool_options }, game::plugin));
    app
}

fn places(app: &mut App) -> Vec<(usize, [f32; 2])> {
    let world = app.world_mut();
    world.query::<&Body>().iter(world).map(|body| (body.slot, body.place.into())).collect()
}

/// Starts or resumes the run in `folder`, and plays at most `frames` frames of it.
fn evolve(folder: &Path, frames: usize) -> App {
    let settings =
        ["trials=80", "final_trials=8", "report_trials=0"].map(|key| format!("evolution.{key}"));
    let (experiment, _) = Experiment::load::<External>(Some(Path::new("data")), &settings).unwrap();
    let mut app = app();
    app.insert_resource(Evolution(Run::resume_or_start(folder, experiment).unwrap()))
        .add_plugins(evolve::plugin);
    _ = (0..frames).any(|_| {
        app.update();
        app.should_exit().is_some()
    });
    app
}

#[test]
fn run_that_is_stopped_in_mid_trial_resumes_to_the_same_result() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut stopped = evolve(parts.path(), 25_123);
            let run = &mut stopped.world_mut().resource_mut::<Evolution>().into_inner().0;
            assert!(!run.search().history().is_empty() && run.summary().is_none());
            run.save().unwrap();
            drop(stopped);
            assert_eq!(evolve(parts.path(), usize::MAX).should_exit(), Some(AppExit::Success));
        });
        let app = evolve(whole.path(), usize::MAX);
        assert_eq!(app.should_exit(), Some(AppExit::Success));
        let start = app.world().resource::<Evolution>().0.summary().unwrap().start();
        assert!(start.measure("deaths").unwrap() > 1.0, "a slot's deaths add up over its NPCs");
    });
    for file in ["best.kdl", "generations.csv"] {
        let [one, other] =
            [&whole, &parts].map(|run| std::fs::read_to_string(run.path().join(file)).unwrap());
        assert_eq!(one, other);
    }
}

#[test]
fn npc_that_dies_is_despawned_and_another_takes_its_slot() {
    let mut app = app();
    app.insert_resource(Level::new(1, vec![reload::read(Path::new("data/start.kdl")).unwrap()]));
    let mut counts = Vec::from_iter((0..400).map(|_| {
        app.update();
        places(&mut app).len()
    }));
    counts.dedup();
    assert_eq!(counts[..4], [1, 0, 1, 0]);
}

#[test]
fn changed_file_takes_over_and_a_broken_one_does_not() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), app());
    let path = folder.path().join("tree.kdl");
    std::fs::write(&path, "wait 99").unwrap();
    app.insert_resource(Level::new(2, vec![reload::read(&path).unwrap()]))
        .add_plugins(reload::plugin(path.clone()));
    let moves = ["wait 99", "gather", "wiat 99", "wait 99"].map(|text| {
        std::fs::write(&path, text).unwrap();
        (0..4).for_each(|_| app.update());
        let before = places(&mut app);
        app.update();
        before != places(&mut app)
    });
    assert_eq!(moves, [false, true, true, false]);
}

/// The `btlab` command does not link this game, so it reads the library from a file.
#[test]
fn the_stored_library_is_the_declared_one() {
    let declared = Op::library().to_string();
    assert!(
        include_str!("../data/nodes.kdl").lines().eq(declared.lines()),
        "write this to data/nodes.kdl:\n{declared}"
    );
}
