//! `measure tick`: the speed of the tick engine, compared with hand-written code and two other
//! crates.

use btlab_benches::tick::{CASES, Crowd, ENGINES, Workload, bytes_per_agent};

use crate::timing::{Rounds, seconds};
use crate::{Figures, Result};

const ROUNDS: u64 = 15;

pub(crate) fn measure(figures: &mut Figures) -> Result {
    for (name, workload, agents) in CASES {
        let ticks = if workload == Workload::Sweep { 30_000 } else { 300_000 };
        let frames = ticks / agents;
        let mut crowds = ENGINES.map(|(_, crowd)| crowd(workload, agents));
        // The first frames of a turn bring its crowd back into the cache, as it would be in a game.
        let time = |crowd: &mut Box<dyn Crowd>| {
            (0..2).for_each(|_| crowd.frame());
            seconds(|| (0..frames).for_each(|_| crowd.frame()))
        };
        let rounds = Rounds::new(ROUNDS, |_| crowds.each_mut().map(time));
        if crowds.iter().any(|crowd| crowd.checksum() != crowds[0].checksum()) {
            return Err(format!("the engines disagree on {name}").into());
        }
        let mut add = |what: &str, value: f64| figures.add(format!("{name}_{what}"), value);
        add("vs_hand", rounds.median(|[hand, ours, ..]| ours / hand));
        add("over_bhv", rounds.median(|[_, ours, bhv, _]| bhv / ours));
        add("over_bonsai", rounds.median(|[_, ours, _, bonsai]| bonsai / ours));
        add("nanoseconds", rounds.median(|[_, ours, ..]| ours * 1e9 / f64::from(ticks)));
    }
    figures.add("bytes_per_agent", bytes_per_agent() as f64);
    Ok(())
}
