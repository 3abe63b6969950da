//! Settings of release 0.1 that have lost their meaning.

use bt_evolve::chromosome::Source;
use bt_evolve::{Checkpoint, Search, Technique};
use serde_json::json;

use crate::common::*;

const OLD: [&str; 3] =
    ["evolution.rivals=12", "evolution.without=['pooling', 'cuts']", "evolution.tournament=7"];

#[test]
fn they_are_reported_in_one_warning_and_are_not_written_again() {
    let (experiment, _) = load(&OLD);
    assert_eq!(experiment.evolution().without, [Technique::Cuts]);
    assert!(experiment.to_starter().files().all(|(_, text)| !text.contains("rivals")));
    let search = Search::new(experiment).unwrap();
    let [warning] = Vec::from_iter(search.warnings())[..] else { panic!("one warning is due") };
    assert_mentions(
        warning,
        &["`rivals`", "\"pooling\" in `without`", "`tournament`", "CHANGELOG.md"],
    );

    assert_eq!(Search::new(load(&[PAPER, OLD[2]]).0).unwrap().warnings().count(), 0);
}

#[test]
fn a_checkpoint_that_has_them_goes_on() {
    let (experiment, mine) = load(&OLD);
    let mut json = json!(searched(experiment.clone(), &mine).0.checkpoint());
    json["experiment"]["evolution.rivals"] = "12".into();
    json["experiment"]["evolution.without"] = r#"["pooling", "cuts"]"#.into();
    let checkpoint = Checkpoint::from_json(&Source::new("c.json", &json.to_string())).unwrap();
    assert_eq!(Search::resume(experiment, checkpoint).unwrap().history().len(), 10);
}
