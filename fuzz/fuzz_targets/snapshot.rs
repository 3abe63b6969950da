//! Snapshots of an agent, against the tree that they claim to be of.
#![no_main]

use std::sync::LazyLock;

use bt_runtime::{Agent, Tree};
use btlab_fuzz::{accepted, path, play};

static TREE: LazyLock<Tree<()>> = LazyLock::new(|| {
    let bytes = std::fs::read(path("crates/bt-lab/tests/data/v1/tree.btree")).unwrap();
    Tree::from_bytes(&bytes, |_| Ok(())).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let snapshot = accepted(serde_json::from_slice(bytes));
    snapshot.and_then(|snapshot| accepted(Agent::restore(&TREE, snapshot))).map(play);
});
