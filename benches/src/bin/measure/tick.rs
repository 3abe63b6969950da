//! `measure tick`: the speed of the tick engine, compared with hand-written code and two other
//! crates.

use btlab_benches::tick::{CASES, Crowd, Engine, Holding, Workload, bytes_per_agent};

use crate::Result;
use crate::figure::Figure;
use crate::programs::{python_with, run};
use crate::timing::{Rounds, seconds};

/// For each case, the maximum time relative to hand-written code, and the minimum speed-up over
/// `bhv`.
const TARGETS: [(f64, f64); CASES.len()] = [(1.4, 1.8), (1.4, 6.5), (2.0, 25.0), (4.0, 1.5)];

const ROUNDS: u64 = 15;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for ((name, workload, agents), (most, least)) in CASES.into_iter().zip(TARGETS) {
        let ticks = if workload == Workload::Sweep { 30_000 } else { 300_000 };
        let rounds =
            race(name, Engine::ALL.map(|engine| engine.crowd(workload, agents)), ticks / agents)?;
        let figure = |what, of_times: &dyn Fn([f64; 4]) -> f64| {
            Figure::new(format!("{name}_{what}"), rounds.median(of_times))
        };
        figures.extend([
            figure("vs_hand", &|[hand, ours, ..]| ours / hand).at_most(most),
            figure("over_bhv", &|[_, ours, bhv, _]| bhv / ours).at_least(least),
            figure("over_bonsai", &|[_, ours, _, bonsai]| bonsai / ours),
            figure("nanoseconds", &|[_, ours, ..]| ours * 1e9 / f64::from(ticks)),
        ]);
    }
    figures.push(Figure::new("bytes_per_agent", bytes_per_agent() as f64).at_most(24.0));

    let crowds = [
        Engine::Ours.crowd(Workload::Npc, 1000),
        Holding::Pool.crowd(1000),
        Holding::Agents.crowd(1000),
    ];
    let rounds = race("npc in C", crowds, 300)?;
    figures
        .push(Figure::new("c_vs_rust", rounds.median(|[rust, pool, _]| pool / rust)).at_most(2.0));
    figures.push(Figure::new("c_single_vs_rust", rounds.median(|[rust, _, single]| single / rust)));

    let python: serde_json::Value =
        serde_json::from_slice(&run(python_with("py_trees")?, "benches/python/tick.py")?)?;
    figures
        .push(Figure::new("python_over_py_trees", python["over_py_trees"].as_f64()).at_least(30.0));
    figures.push(Figure::new("python_nanoseconds", python["nanoseconds"].as_f64()));
    Ok(figures)
}

/// Times some frames of each crowd in turn, and fails unless all have made the same calls.
fn race<const N: usize>(
    name: &str,
    mut crowds: [Box<dyn Crowd>; N],
    frames: u32,
) -> Result<Rounds<N>> {
    // The first frames of a turn bring its crowd back into the cache, as it would be in a game.
    let time = |crowd: &mut Box<dyn Crowd>| {
        (0..2).for_each(|_| crowd.frame());
        seconds(|| (0..frames).for_each(|_| crowd.frame()))
    };
    let rounds = Rounds::new(ROUNDS, |_| crowds.each_mut().map(time));
    if crowds.iter().any(|crowd| crowd.checksum() != crowds[0].checksum()) {
        return Err(format!("the engines disagree on {name}").into());
    }
    Ok(rounds)
}
