//! Checks that the engine makes exactly the same calls as a plain reference interpreter, on random
//! trees.

mod compare;
mod interpreter;
mod recorder;
mod refusals;
mod spec;
mod strategies;

use std::collections::HashSet;

use bt_runtime::{Abort, Agent, NodeId, Observed, Pool};
use compare::compare;
use proptest::prelude::*;
use recorder::{Call, Recorder};
use spec::{Kind, Spec};
use strategies::{events, specs};

fn play(agent: &mut Agent<usize, u32>, game: &mut Recorder, ticks: u32) {
    for _ in 0..ticks {
        game.now += 1;
        agent.tick(game);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap()),
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_engine_makes_the_same_calls(specs in [specs(), specs()], events in events(), seed: u64, is_observed: bool) {
        compare(specs, &events, seed, is_observed);
    }

    #[test]
    fn the_engine_makes_the_same_calls_with_more_guards_than_an_agent_keeps_inline(spec in specs(), events in events(), seed: u64) {
        let dud = Spec(Kind::Guard(false, Abort::Lower), vec![Spec(Kind::Constant(false), vec![])]);
        let crowded = Spec(Kind::Chain(false), [vec![dud; 30], vec![spec.clone(), spec]].concat());
        compare([crowded.clone(), crowded], &events, seed, false);
    }

    #[test]
    fn a_tree_finds_the_games_node_by_its_id(spec in specs()) {
        let tree = spec.compile();
        let mut ids = (0..tree.size() as u32).map(NodeId::new);
        prop_assert!(ids.all(|id| tree.node(id).is_none_or(|&node| node == id.index())));
        prop_assert!(tree.node(NodeId::new(tree.size() as u32)).is_none());
    }

    #[test]
    fn every_enter_has_exactly_one_exit(specs in [specs(), specs()], seed: u64) {
        let (mut game, mut pool) = (Recorder::new(seed, false), Pool::new(&specs[0].compile(), 1));
        let id = pool.spawn();
        play(pool.get_mut(id).unwrap(), &mut game, 15);
        pool.get_mut(id).unwrap().swap(&specs[1].compile(), &mut game);
        play(pool.get_mut(id).unwrap(), &mut game, 15);
        pool.despawn(id, &mut game).unwrap();
        let mut entered = HashSet::new();
        for call in game.calls {
            match call {
                Call::Enter(node, _) => prop_assert!(entered.insert(node)),
                Call::Tick(node, _) => prop_assert!(entered.contains(&node)),
                Call::Exit(node, ..) => prop_assert!(entered.remove(&node)),
                _ => {}
            }
        }
        prop_assert!(entered.is_empty());
    }

    #[test]
    fn an_outside_observer_is_told_what_the_games_own_would_be(spec in specs(), seed: u64) {
        let (mut observed, mut plain) = (Recorder::new(seed, true), Recorder::new(seed, false));
        let (mut agent, mut told) = (Agent::new(&spec.compile()), Vec::new());
        play(&mut agent.clone(), &mut observed, 20);
        for _ in 0..20 {
            plain.now += 1;
            let mut observe = |node: NodeId, what| told.push(Call::Observe(node.index(), what));
            agent.tick(&mut Observed::new(&mut plain, &mut observe));
        }
        let expected = observed.calls.into_iter().partition(|call| matches!(call, Call::Observe(..)));
        assert_eq!((told, plain.calls), expected);
    }

    #[test]
    fn spawning_ticking_and_despawning_allocate_nothing(spec in specs(), seed: u64, is_observed: bool) {
        let (mut game, mut pool) = (Recorder::new(seed, is_observed), Pool::new(&spec.compile(), 2));
        let allocations = allocation_counter::measure(|| {
            for _ in 0..3 {
                for id in [pool.spawn(), pool.spawn()] {
                    play(pool.get_mut(id).unwrap(), &mut game, 8);
                    pool.despawn(id, &mut game).unwrap();
                    game.calls.clear();
                }
            }
        });
        prop_assert_eq!(allocations.count_total, 0);
    }

    #[cfg(feature = "file")]
    #[test]
    fn a_file_gives_the_same_tree_back(spec in specs(), seed: u64) {
        use bt_runtime::{Tree, file::Named};
        let bytes = Tree::new(spec.branch(&mut 0, &|index| Named::new(&index.to_string()))).unwrap().to_bytes();
        let loaded = Tree::from_bytes_with_keys(&bytes, |node| Ok(node.name().parse::<usize>().unwrap()), |key| Ok(key.slot())).unwrap();
        let built = Tree::with_identity(spec.branch(&mut 0, &|index| index), &bytes).unwrap();
        let [original, copy] = [built, loaded].map(|tree| {
            let (mut agent, mut game) = (Agent::new(&tree), Recorder::new(seed, true));
            play(&mut agent, &mut game, 10);
            (game.calls, agent.snapshot())
        });
        prop_assert_eq!(original, copy);
    }
}

#[test]
fn a_thousand_agents_on_one_tree_and_four_threads_each_act_as_they_do_alone() {
    let leaf = || Spec(Kind::Cooldown(3, bt_runtime::Ends::Any), vec![Spec(Kind::Action, vec![])]);
    let guarded = Spec(
        Kind::Guard(false, Abort::Both),
        vec![Spec(Kind::Random, vec![leaf(), leaf(), leaf()])],
    );
    let tree = Spec(Kind::Chain(false), vec![guarded, leaf()]).compile();
    let mut pool = Pool::new(&tree, 1000);
    let mut games: Vec<Recorder> =
        (0..1000).map(|seed| (pool.spawn(), Recorder::new(seed, false)).1).collect();
    let mut crowd: Vec<_> = pool.iter_mut().zip(&mut games).collect();
    std::thread::scope(|scope| {
        for share in crowd.chunks_mut(250) {
            scope.spawn(|| {
                for _ in 0..20 {
                    share.iter_mut().for_each(|((_, agent), game)| play(agent, game, 1));
                }
            });
        }
    });
    for (seed, game) in (0..).zip(&games) {
        let mut alone = Recorder::new(seed, false);
        play(&mut Agent::new(&tree), &mut alone, 20);
        assert_eq!(game.calls, alone.calls);
    }
    assert_ne!(games[0].calls, games[1].calls);
}
