//! `measure sim`: the speed of the survival game.

use std::hint::black_box;
use std::process::Command;
use std::{env, fs, io};

use bt_evolve::{Driver, Evaluation, Experiment, Run};
use btlab_benches::sim::{PlainR3, medium_tiled, play_trial, r3};
use survival_sim::{Arena, Brain, Survival};

use crate::Result;
use crate::figure::Figure;
use crate::timing::{Rounds, peak_megabytes, seconds};

const COUNTED_TRIALS: u64 = 20;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    // This comes first, so that the peak memory is that of the run alone.
    let (run_seconds, run_megabytes) = default_run()?;
    let (usual, tenfold, tree) = (medium_tiled(1, 1), medium_tiled(5, 2), r3());
    let steps = usual.zombies() as f64 * f64::from(usual.steps());
    let brains = Rounds::new(101, |seed| {
        [time(&usual, &tree, seed), time(&usual, &PlainR3::default(), seed)]
    });
    let sizes = Rounds::new(21, |round| {
        let usual: f64 = (0..10).map(|i| time(&usual, &tree, 10 * round + i)).sum();
        [usual / 10.0, time(&tenfold, &tree, round)]
    });
    Ok(vec![
        Figure::new("instructions_per_step", instructions()?.map(|all| all / steps)).at_most(600.0),
        Figure::new("tree_vs_plain", brains.median(|[tree, plain]| tree / plain)).at_most(1.25),
        Figure::new("ten_times_cost", sizes.median(|[usual, tenfold]| tenfold / usual))
            .at_most(13.0),
        Figure::new("two_thread_speedup", two_thread_speedup()?).at_least(1.7),
        Figure::new("default_run_megabytes", run_megabytes).at_most(100.0),
        Figure::new("default_run_seconds", run_seconds),
        Figure::new("nanoseconds_per_step", brains.median(|[tree, _]| tree * 1e9 / steps)),
    ])
}

fn time(arena: &Arena, brain: &(impl Brain + Clone), seed: u64) -> f64 {
    seconds(|| drop(black_box(play_trial(arena, brain, seed))))
}

pub(crate) fn counted_trials() -> Result<Vec<Figure>> {
    let (arena, tree) = (medium_tiled(1, 1), r3());
    for seed in 0..COUNTED_TRIALS {
        black_box(play_trial(&arena, &tree, seed));
    }
    Ok(Vec::new())
}

/// Counts the CPU instructions of one trial, by running this program again under callgrind.
fn instructions() -> Result<Option<f64>> {
    let folder = tempfile::tempdir()?;
    let profile = folder.path().join("callgrind.out");
    let run = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*play_trial*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe()?)
        .arg("counted-trials")
        .output();
    let run = match run {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            eprintln!("valgrind is not installed, so instructions are not counted");
            return Ok(None);
        }
        run => run?,
    };
    let profile = fs::read_to_string(profile).unwrap_or_default();
    let total =
        profile.lines().find_map(|line| line.strip_prefix("summary:")?.trim().parse::<f64>().ok());
    let Some(total) = total.filter(|&total| run.status.success() && total > 0.0) else {
        let messages = String::from_utf8_lossy(&run.stderr);
        return Err(format!("callgrind counted nothing:\n{messages}").into());
    };
    Ok(Some(total / COUNTED_TRIALS as f64))
}

/// Measures how much faster two threads evaluate R3 than one, as in `btlab eval`.
fn two_thread_speedup() -> Result<f64> {
    let (experiment, world) = Experiment::load::<Survival>(None, &[])?;
    let [.., (_, r3)] = survival_sim::hand_made_trees();
    let (evaluation, drivers) =
        (Evaluation::new(&experiment, vec![r3])?, [Driver::new(1)?, Driver::new(2)?]);
    let time = |driver: &Driver| {
        seconds(|| driver.run(&world, &mut evaluation.clone()).expect("R3 can be played"))
    };
    Ok(Rounds::new(9, |_| drivers.each_ref().map(time)).median(|[one, two]| one / two))
}

/// Returns the seconds that a whole default run takes, and the peak memory in megabytes.
fn default_run() -> Result<(Option<f64>, Option<f64>)> {
    let (experiment, world) = Experiment::load::<Survival>(None, &[])?;
    let folder = tempfile::tempdir()?;
    let mut run = Run::start(folder.path(), experiment)?;
    Driver::new(0)?.run(&world, &mut run)?;
    Ok((run.summary().and_then(|summary| summary.seconds()), peak_megabytes()))
}
