//! Random trees of every kind of node.

use bt_chromosome::{Builtin, Library, Tree};
use proptest::prelude::*;
use proptest::sample::select;

pub(crate) fn library() -> Library {
    "key n integer min=0 max=2; key m integer default=1
     action a; action b; action c; condition p; condition q; decorator d; service s; chooser w; scorer u"
        .parse()
        .unwrap()
}

const LEAVES: &str = "a|b|c|a|b|c|p|q|succeed|fail|wait 0|wait 0.2|a weight=3|interrupt|wait|wait 0.1 max=0.3|\
    wait \"{n}\" unit=ms|compare n below 1|compare n is \"{m}\"|is_set n|set n 0|set n 2|set m \"{n}\"|clear n";
const DECORATORS: &str = "invert|force_success|force_failure|force_failure|repeat|repeat 0|repeat 1|repeat 2|\
    retry|retry 0|retry 1|retry 2|until_failure|cooldown 0|cooldown 0.3|time_limit 0|time_limit 1e-9|\
    time_limit 0.2|time_limit 0.4|delay 0|delay 0.1|d|service s interval=0.2|cooldown 0.3 after=success|repeat 2 yields=#true|\
    chance 0|chance 0.5|chance 1|run_limit 0|run_limit 2 counts=any|once|once later=failure|repeat \"{n}\"|retry \"{m}\"|\
    time_limit \"{n}\"|time_limit 0 zero_is_off=#true|time_limit 150 unit=ms|cooldown \"{n}\"|delay \"{n}\"";
const COMPOSITES: &str = "sequence|sequence|sequence|selector|selector|selector|selector|selector weight=2|\
    reactive_sequence|reactive_selector|parallel|random_selector|switch w|utility_selector u|random_sequence|\
    memory_sequence|memory_sequence yields=#true resets_on_abort=#true|full_parallel|full_parallel success=2 repeats=#true|switch_on n 0 2";
const BRANCHES: &str = "if_then_else|while_do_else";

#[test]
fn random_trees_use_every_built_in_node() {
    let used = [LEAVES, DECORATORS, COMPOSITES, BRANCHES, "guard"].join("|");
    for name in Builtin::all().iter().map(|builtin| builtin.signature().name()) {
        assert!(used.split(['|', ' ']).any(|word| word == name), "add `{name}` to a list above");
    }
}

pub(crate) fn trees() -> impl Strategy<Value = Tree> {
    let any = |heads: &str| select(Vec::from_iter(heads.split('|').map(str::to_owned)));
    let guard = (any("p|q|p not=#true|compare n above 0|is_set n"), any("none|self|lower|both"))
        .prop_map(|(condition, abort)| format!("guard {condition} abort={abort}"));
    let decorator = prop_oneof![guard, any(DECORATORS)];
    let composite =
        |(head, children): (String, Vec<String>)| format!("{head} {{ {} }}", children.join("; "));
    let branch = any(LEAVES).prop_recursive(6, 40, 3, move |child| {
        prop_oneof![
            4 => (decorator.clone(), child.clone())
                .prop_map(|(head, child)| format!("{head} {{ {child} }}")),
            3 => (any(COMPOSITES), prop::collection::vec(child.clone(), 0..4)).prop_map(composite),
            1 => (any(BRANCHES), prop::collection::vec(child, 2..4)).prop_map(composite),
        ]
    });
    // With a lasting branch to its right, the guards in it are armed.
    let rooted = (branch, any("{}|selector { {}; c }|selector { force_failure { {} }; wait 9 }"));
    rooted.prop_map(|(branch, root)| root.replace("{}", &branch).parse().unwrap())
}
