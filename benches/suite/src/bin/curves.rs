//! Prints the default search's curve in each game of the suite, as JSON.

use std::collections::BTreeMap;

use btlab_suite::{Curve, HELD_BACK, RUN_SEEDS, Scale, TUNED};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut curves = BTreeMap::new();
    for make_task in TUNED.into_iter().chain(HELD_BACK) {
        let curve = Curve::of_default_search(&Scale::new(make_task)?, RUN_SEEDS)?;
        curves.insert(make_task().name, curve);
    }
    println!("{}", serde_json::to_string(&curves)?);
    Ok(())
}
