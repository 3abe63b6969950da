//! Compiled tree files, as a shipped game loads them.
#![no_main]

use bt_runtime::{Agent, Tree};
use btlab_fuzz::{accepted, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(tree) = accepted(Tree::from_bytes(bytes, |_| Ok(()))) {
        play(Agent::new(&tree));
    }
});
