//! Compiled tree files, as a shipped game loads them.
#![no_main]

use std::hash::Hasher;

use bt_runtime::{Agent, Tree};
use btlab_fuzz::{accepted, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A random input almost never ends in the right hash, so also try it with the hash corrected.
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let mut hash = fnv::FnvHasher::default();
    hash.write(body);
    let sealed = [body, &hash.finish().to_le_bytes()].concat();
    for bytes in [bytes, &sealed] {
        if let Some(tree) =
            accepted(Tree::from_bytes_with_keys(bytes, |_| Ok(()), |key| Ok(key.slot())))
        {
            play(Agent::new(&tree));
        }
    }
});
