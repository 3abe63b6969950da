//! Random trees of every kind of node.

use bt_chromosome::{Builtin, Library, Tree};
use proptest::prelude::*;
use proptest::sample::select;

pub(crate) fn library() -> Library {
    "action a; action b; action c; condition p; condition q; decorator d; service s; chooser w; scorer u"
        .parse()
        .unwrap()
}

const LEAVES: &str = "a|b|c|a|b|c|p|q|succeed|fail|wait 0|wait 0.2|a weight=3|interrupt";
const DECORATORS: &str = "invert|force_success|force_failure|force_failure|repeat|repeat 0|repeat 1|repeat 2|\
    retry|retry 0|retry 1|retry 2|until_failure|cooldown 0|cooldown 0.3|time_limit 0|time_limit 1e-9|\
    time_limit 0.2|time_limit 0.4|delay 0|delay 0.1|d|service s interval=0.2";
const COMPOSITES: &str = "sequence|sequence|sequence|selector|selector|selector|selector|selector weight=2|\
    reactive_sequence|reactive_selector|parallel|random_selector|switch w|utility_selector u";

#[test]
fn random_trees_use_every_built_in_node() {
    let used = [LEAVES, DECORATORS, COMPOSITES, "guard"].join("|");
    for name in Builtin::all().iter().map(|builtin| builtin.signature().name()) {
        assert!(used.split(['|', ' ']).any(|word| word == name), "add `{name}` to a list above");
    }
}

pub(crate) fn trees() -> impl Strategy<Value = Tree> {
    let any = |heads: &str| select(Vec::from_iter(heads.split('|').map(str::to_owned)));
    let guard = (any("p|q|p not=#true"), any("none|self|lower|both"))
        .prop_map(|(condition, abort)| format!("guard {condition} abort={abort}"));
    let decorator = prop_oneof![guard, any(DECORATORS)];
    let branch = any(LEAVES).prop_recursive(6, 40, 3, move |child| {
        prop_oneof![
            (decorator.clone(), child.clone())
                .prop_map(|(head, child)| format!("{head} {{ {child} }}")),
            (any(COMPOSITES), prop::collection::vec(child, 0..4))
                .prop_map(|(head, children)| format!("{head} {{ {} }}", children.join("; "))),
        ]
    });
    // With a lasting branch to its right, the guards in it are armed.
    let rooted = (branch, any("{}|selector { {}; c }|selector { force_failure { {} }; wait 9 }"));
    rooted.prop_map(|(branch, root)| root.replace("{}", &branch).parse().unwrap())
}
