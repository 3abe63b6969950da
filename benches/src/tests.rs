//! Checks that the implementations that a benchmark compares all do the same work.

use crate::query::{self, Scan};
use crate::sim::{PlainR3, medium_tiled, play_trial, r3};
use crate::tick::{Engine, Holding, Workload};

#[test]
fn every_engine_gives_the_checksums() {
    let expected = [
        (Workload::Npc, 1000, (0x5bdf_f033_5a8a_f91b, 3481)),
        (Workload::Resume, 100, (0xa23e_bb43_c888_d260, 0)),
        (Workload::Sweep, 20, (0xde14_a65d_f8f5_8d5c, 0)),
    ];
    for (workload, frames, checksum) in expected {
        let in_c =
            [Holding::Pool, Holding::Agents].into_iter().filter(|_| workload == Workload::Npc);
        let crowds = Engine::ALL.map(|engine| engine.crowd(workload, 100));
        for (engine, mut crowd) in
            crowds.into_iter().chain(in_c.map(|holding| holding.crowd(100))).enumerate()
        {
            (0..frames).for_each(|_| crowd.frame());
            assert_eq!(crowd.checksum(), checksum, "{workload:?} on engine {engine}");
        }
    }
}

#[test]
fn scan_and_index_give_the_same_answers() {
    for workload in [query::Workload::demonstration(), query::Workload::scattered()] {
        assert_eq!((workload.cases.len(), workload.queries.len()), (6000, 1000));
        let (mut scan, index) =
            (Scan::new(&workload.cases), bt_imitate::Policy::new(&workload.cases));
        for query in &workload.queries {
            assert_eq!(Ok(scan.choose(query)), index.choose(query));
        }
    }
}

#[test]
fn plain_r3_plays_the_same_trial_as_the_tree() {
    let arena = medium_tiled(1, 1);
    for seed in 0..10 {
        let plain = play_trial(&arena, &PlainR3::default(), seed);
        assert_eq!(plain.ledger(), play_trial(&arena, &r3(), seed).ledger());
    }
}
