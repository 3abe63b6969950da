//! `measure gymnasium`: evolves new trees with `examples/gymnasium`, in a separate virtual
//! environment.

use crate::Result;
use crate::common::median;
use crate::figure::Figure;
use crate::programs::{python_with, run};

/// The search was tuned on seeds below 10,000.
const SEEDS: std::ops::Range<u64> = 10_000..10_005;

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let python = python_with("./crates/bt-python[gymnasium]")?;
    let search = |seed| -> Result<serde_json::Value> {
        let words = format!("examples/gymnasium/control.py --json --seed {seed}");
        Ok(serde_json::from_slice(&run(&python, &words)?)?)
    };
    let runs = SEEDS.map(search).collect::<Result<Vec<_>>>()?;
    let (mut figures, mut nodes) = (Vec::new(), Vec::new());
    for (name, task) in runs[0].as_object().into_iter().flatten() {
        let threshold = task["threshold"].as_f64().ok_or("a task has no threshold")?;
        let rewards = || runs.iter().filter_map(|run| run[name]["reward"].as_f64());
        let passes = rewards().filter(|&reward| reward >= threshold).count();
        figures.push(Figure::new(name, median(rewards())).at_least(threshold));
        figures.push(Figure::new(format!("{name}_passes"), passes as f64).at_least(4.0));
        nodes.extend(runs.iter().filter_map(|run| run[name]["nodes"].as_f64()));
    }
    figures.push(Figure::new("most_nodes", nodes.into_iter().reduce(f64::max)).at_most(25.0));
    Ok(figures)
}
