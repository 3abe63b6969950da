//! The neutral part of a checkpoint, which outlives a strategy's private state.

use bt_evolve::chromosome::Source;
use bt_evolve::{Checkpoint, Error, Search};
use serde_json::{Value, json};

use crate::common::{assert_mentions, count, finish, load, searched, stored};

const PRESETS: [&[&str]; 4] = [
    &["evolution.preset=explore"],
    &["evolution.preset=fine-tune"],
    &["evolution.preset=map-elites", "evolution.axes=[{measure='size', range=[0, 9], cells=3}]"],
    &["evolution.preset=paper", "evolution.mutation_rate=0.3"],
];

/// A search of 30 generations, its checkpoint, and a way to go on from an edited copy of that.
fn finished(preset: &[&str]) -> (Search, Value, impl Fn(&Value, usize) -> Result<Search, Error>) {
    let load = move |generations: usize| {
        let budget = format!("evolution.generations={generations}");
        load(&[preset, &[&budget, "world.noise=0.1"]].concat())
    };
    let (experiment, mine) = load(30);
    let (search, _) = searched(experiment, &mine);
    let json = json!(search.checkpoint());
    let resume = move |json: &Value, generations| {
        let checkpoint = Checkpoint::from_json(&Source::new("c.json", &json.to_string()))?;
        let mut search = Search::resume(load(generations).0, checkpoint)?;
        finish(&mut search, &mine);
        Ok(search)
    };
    (search, json, resume)
}

#[test]
fn a_private_state_of_another_version_is_set_aside_and_the_best_tree_stays() {
    for preset in PRESETS {
        let (before, mut json, resume) = finished(preset);
        json["private"][0]["version"] = 77.into();
        json["private"][0]["state"] = json!({ "unheard_of": true });
        let digs = |search: &Search| count(&search.top()[0], "dig").min(3);
        assert!(digs(&before) >= 2, "{preset:?}");
        for generations in [30, 35] {
            let after = resume(&json, generations).unwrap();
            assert_eq!(after.history().len(), generations);
            assert_eq!(&after.history()[..30], before.history());
            assert!(digs(&after) >= digs(&before), "{preset:?} {}", after.top()[0]);
            assert!(after.warnings().any(|warning| warning.contains("started again")));
            let again = Search::resume(after.experiment().clone(), stored(&after)).unwrap();
            assert!(again.warnings().all(|warning| !warning.contains("started again")));
        }
    }
}

#[test]
fn the_best_trees_are_stored_with_their_scores() {
    let (search, json, _) = finished(PRESETS[0]);
    let best = &json["state"]["roles"][0]["best"][0];
    let samples: Vec<f64> = serde_json::from_value(best["samples"].clone()).unwrap();
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    assert_eq!(best["tree"], json!(search.top()[0]));
    assert!((mean - search.summary().unwrap().best().mean()).abs() < 1.0, "{samples:?}");
}

#[test]
fn a_private_state_of_this_version_that_cannot_be_read_is_damage() {
    for preset in PRESETS {
        let (_, mut json, resume) = finished(preset);
        json["private"][0]["state"] = json!({ "unheard_of": true });
        assert_mentions(resume(&json, 35).unwrap_err(), &["damaged", "c.json"]);
    }
}
