//! Case bases in CSV and JSON, and what is learned from them.
#![no_main]

use bt_chromosome::Source;
use bt_imitate::{CaseBase, Policy, RuleLimits, Rules};
use btlab_fuzz::{accepted, source};

fn check(cases: CaseBase) {
    let (json, csv) = (cases.to_json(), cases.to_csv());
    assert_eq!(CaseBase::from_json(&Source::new("written", &json)).expect(&json).to_json(), json);
    let mut back = cases.without_cases();
    back.add_csv(&Source::new("written", &csv)).expect(&csv);
    assert!(back.iter().eq(cases.iter()), "{csv}");

    let Some(rules) = accepted(Rules::learn(&cases, RuleLimits::new(25))) else { return };
    rules.library().validate(&rules.tree()).unwrap();
    let policy = Policy::new(&cases);
    for (situation, _) in cases.iter().take(20) {
        let actions = [policy.choose(situation).unwrap(), rules.choose(situation).unwrap()];
        assert!(actions.iter().all(|&action| action < cases.actions().len()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = source(bytes) else { return };
    let parsed = [CaseBase::from_csv(&source), CaseBase::from_json(&source)];
    parsed.into_iter().filter_map(accepted).for_each(check);
});
