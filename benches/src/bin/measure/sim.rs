//! `measure sim`: the speed of the survival game.

use std::hint::black_box;
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{env, fs, io};

use bt_evolve::{Driver, Evaluation, Experiment, Run};
use btlab_benches::sim::{PlainR3, medium_tiled, play_trial, r3};
use serde_json::Value;
use survival_sim::{Arena, Brain, Simulation, Survival};

use crate::Result;
use crate::common::median;
use crate::figure::Figure;
use crate::programs::btlab;
use crate::timing::{Rounds, apart, peak_megabytes, seconds};

const COUNTED_TRIALS: u64 = 20;
const RELEASE: &str = "62de4e5";
const RUN_SEEDS: std::ops::Range<u64> = 10_000..10_008;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    // This comes first, so that the peak memory is that of the run alone.
    let run_megabytes = default_run_megabytes()?;
    let (usual, tree) = (medium_tiled(1, 1), r3());
    let steps = usual.zombies() as f64 * f64::from(usual.steps());
    let brains = Rounds::new(101, |seed| {
        [time(&usual, &tree, seed), time(&usual, &PlainR3::default(), seed)]
    });
    let cost = |columns: u64, rows: u64, rounds| {
        let (large, tiles) = (medium_tiled(columns as usize, rows as usize), columns * rows);
        let usual =
            |round| (0..tiles).map(|tile| time(&usual, &tree, tiles * round + tile)).sum::<f64>();
        let sizes = Rounds::new(rounds, |round| [usual(round), time(&large, &tree, round)]);
        sizes.median(|[usual, large]| tiles as f64 * large / usual)
    };
    let (horde, [cpu, lead, release_lead]) = (apart("horde", &().into())?, against_release()?);
    Ok(vec![
        Figure::new("instructions_per_step", instructions()?.map(|all| all / steps)).at_most(450.0),
        Figure::new("nanoseconds_per_step", brains.median(|[tree, _]| tree * 1e9 / steps)),
        Figure::new("tree_vs_plain", brains.median(|[tree, plain]| tree / plain)).at_most(1.25),
        Figure::new("ten_times_cost", cost(5, 2, 21)).at_most(13.0),
        Figure::new("hundred_times_cost", cost(10, 10, 5)).at_most(130.0),
        Figure::new("horde_step_milliseconds", horde["step_milliseconds"].as_f64()),
        Figure::new("horde_megabytes", horde["megabytes"].as_f64()),
        Figure::new("two_thread_speedup", two_thread_speedup()?).at_least(1.7),
        Figure::new("default_run_megabytes", run_megabytes).at_most(100.0),
        Figure::new("default_run_vs_release", cpu).at_most(0.5),
        Figure::new("release_lead", release_lead),
        Figure::new("default_run_lead", lead).at_least(release_lead.floor()),
    ])
}

/// Plays 20 seconds with 100,000 zombies and 12,000 humans, at the usual density.
pub(crate) fn horde() -> Result<Vec<Figure>> {
    let arena = medium_tiled(40, 50);
    let mut trial = Simulation::new(&arena, vec![r3(); arena.zombies()], 0);
    let step = median((0..200).map(|_| 1000.0 * seconds(|| _ = trial.step())));
    Ok(vec![Figure::new("step_milliseconds", step), Figure::new("megabytes", peak_megabytes())])
}

/// Returns the time of default runs relative to those of the release, and the mean lead of each over the best hand-made tree. The two
/// run side by side, on one thread each.
fn against_release() -> Result<[f64; 3]> {
    let (programs, mut totals) = ([btlab(None)?, btlab(Some(RELEASE))?], [[0.0; 2]; 2]);
    for seed in RUN_SEEDS {
        let folder = tempfile::tempdir()?;
        let start = |(program, out)| {
            let mut command = Command::new(program);
            command.args([
                "evolve",
                "--json",
                "--threads",
                "1",
                "--seed",
                &seed.to_string(),
                "--out",
                out,
            ]);
            command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        };
        let began = Instant::now();
        let finish = |child: io::Result<Child>| {
            let summary: Value =
                serde_json::from_slice(&child.ok()?.wait_with_output().ok()?.stdout).ok()?;
            let references =
                summary["references"].as_array()?.iter().filter_map(|tree| tree["mean"].as_f64());
            Some([
                began.elapsed().as_secs_f64(),
                summary["best"]["mean"].as_f64()? - references.reduce(f64::max)?,
            ])
        };
        let [ours, theirs] = [(&programs[0], "ours"), (&programs[1], "release")].map(start);
        let (ours, theirs) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| finish(theirs));
            (finish(ours), theirs.join().ok().flatten())
        });
        for (total, run) in totals.iter_mut().zip([ours, theirs]) {
            let [time, lead] = run.ok_or("a default run has failed")?;
            *total = [total[0] + time, total[1] + lead / RUN_SEEDS.count() as f64];
        }
    }
    Ok([totals[0][0] / totals[1][0], totals[0][1], totals[1][1]])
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

fn default_run_megabytes() -> Result<Option<f64>> {
    let (experiment, world) = Experiment::load::<Survival>(None, &[])?;
    let folder = tempfile::tempdir()?;
    let mut run = Run::start(folder.path(), experiment)?;
    Driver::new(0)?.run(&world, &mut run)?;
    Ok(peak_megabytes())
}
