//! Sequences of operators and locks. Every tree stays valid and within its limits, and keeps what is locked.
#![no_main]

#[path = "../../crates/gp-ops/tests/operators/rig.rs"]
mod rig;

use std::sync::LazyLock;

use bt_chromosome::{Library, Lock, Tree};
use gp_ops::{Limits, Random, Variation};
use rig::{assert_fit, locked_parts};

static LIBRARY: LazyLock<Library> = LazyLock::new(rig::library);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(([nodes, depth], steps)) = bytes.split_first_chunk() else { return };
    let limits = Limits::new(4 + usize::from(nodes % 60), 3 + usize::from(depth % 10));
    let (variation, operators) =
        (Variation::new(LIBRARY.clone(), limits).unwrap(), rig::operators());
    let mut pair = [Tree::default(), "sequence { wait 0.5; invert { wait 1 } }".parse().unwrap()];
    for &[which, seed] in steps.as_chunks().0.iter().take(200) {
        let ([tree, mate], mut random) = (&mut pair, Random::new(seed.into()));
        let node = usize::from(seed) % tree.size();
        let which = usize::from(which) % (operators.len() + 5);
        let children = match which.checked_sub(operators.len()) {
            None => Vec::from_iter(variation.apply(&*operators[which], tree, mate, &mut random)),
            Some(0) => vec![LIBRARY.simplify(tree)],
            Some(1) => gp_ops::cuts(&LIBRARY, tree, node),
            Some(2) => {
                let entries = Vec::from_iter((0..tree.size()).map(|_| random.bits() % 2));
                vec![gp_ops::cut_unentered(&LIBRARY, tree, &entries)]
            }
            Some(3) => {
                let lock = *random.pick(&[None, Some(Lock::Node), Some(Lock::Branch)]).unwrap();
                tree.node_mut(node).unwrap().set_lock(lock);
                continue;
            }
            Some(_) => {
                pair.swap(0, 1);
                continue;
            }
        };
        let locked = locked_parts(tree.root(), "");
        for child in children {
            assert_fit(&child, &LIBRARY, limits);
            assert_eq!(locked_parts(child.root(), ""), locked, "from {tree} to {child}");
            *tree = child;
        }
    }
});
