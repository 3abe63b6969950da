//! Tests that invalid trees, stale handles, mismatched snapshots and damaged files are rejected.

use std::time::Duration;

use bt_runtime::blackboard::{KeyError, Schema, Scope};
use bt_runtime::build::{self, action, cooldown, invert, random_selector, sequence, wait};
use bt_runtime::{Abort, Agent, Count, Flaw, Pool, SnapshotError, Status, Tree};

use crate::recorder::Recorder;

/// The game's clock stands still here, so this time never passes.
const LONG: Duration = Duration::from_secs(9);

#[test]
fn an_unfit_tree_names_its_node() {
    let refusal =
        |root| Tree::new(root).map(drop).map_err(|error| (error.node().index(), error.flaw()));
    let too_many = build::parallel_until(Count::Of(2), Count::All, [action('a')]);
    assert_eq!(refusal(invert(too_many)), Err((1, Flaw::ImpossibleCount)));
    let weightless = random_selector([(1.0, action('a')), (0.0, action('b'))]);
    assert_eq!(refusal(weightless), Err((2, Flaw::BadWeight)));
    let deep = (0..256).fold(action('a'), |child, _| invert(child));
    assert_eq!(refusal(deep), Err((256, Flaw::TooDeep)));
    assert_eq!(refusal(sequence(vec![build::fail(); 100_000])), Err((100_000, Flaw::TooLarge)));
}

#[test]
fn a_selector_of_many_guards_compiles_in_proportion() {
    let timed = build::time_limit(LONG, action('a'));
    let root = build::selector(vec![build::guard('g', Abort::Both, timed); 30_000]);
    let allocations = allocation_counter::measure(|| assert!(Tree::new(root).is_ok()));
    assert!(allocations.bytes_max < 90_000 * 600, "{allocations:?}");
}

#[test]
fn a_stale_handle_is_an_error_and_a_reused_slot_starts_clean() {
    let game = &mut Recorder::new(1, false);
    let mut pool = Pool::new(&Tree::new(cooldown(LONG, wait(LONG))).unwrap(), 1);
    let old = pool.spawn();
    assert_eq!(pool.tick(old, game), Ok(Status::Running));
    pool.despawn(old, game).unwrap();
    let new = pool.spawn();
    assert!(pool.tick(old, game).is_err() && pool.despawn(old, game).is_err());
    assert!(!pool.get(new).unwrap().is_running());
    assert_eq!(pool.tick(new, game), Ok(Status::Running), "the cooldown is open again");

    let beyond_capacity = pool.spawn();
    assert_eq!((pool.tick(beyond_capacity, game), pool.len()), (Ok(Status::Running), 2));
    let (fresh, mut selected) = (pool.spawn(), Vec::new());
    pool.tick_all(game, |_, id| selected.push(id));
    assert_eq!(selected, [new, beyond_capacity, fresh]);
    assert!(pool.get(fresh).unwrap().is_running());
}

#[test]
fn a_snapshot_of_another_tree_is_refused_even_if_only_a_leaf_differs() {
    let tree = |leaf| Tree::new(sequence([wait(LONG), action(leaf)])).unwrap();
    let mut agent = Agent::new(&tree(1));
    agent.tick(&mut Recorder::new(1, false));
    assert!(Agent::restore(&tree(1), agent.snapshot()).unwrap().is_running());
    assert_eq!(Agent::restore(&tree(2), agent.snapshot()).unwrap_err(), SnapshotError::OtherTree);
}

#[cfg(feature = "serde")]
#[test]
fn a_changed_snapshot_is_refused_or_runs_but_never_panics() {
    let lanes = build::parallel([build::repeat(Some(3), action(0)), build::delay(LONG, action(1))]);
    let tree = Tree::new(sequence([cooldown(Duration::ZERO, lanes)])).unwrap();
    let (mut agent, game) = (Agent::new(&tree), &mut Recorder::new(1, false));
    agent.tick(game);
    assert_eq!(agent.active_nodes().len(), 6, "all but the delayed action must be running");
    let json = serde_json::to_string(&agent.snapshot()).unwrap();
    let mut errors = Vec::new();
    for (at, _) in json.match_indices(char::is_numeric) {
        for digit in 0..10 {
            let changed = format!("{}{digit}{}", &json[..at], &json[at + 1..]);
            let Ok(snapshot) = serde_json::from_str(&changed) else { continue };
            let restored = Agent::restore(&tree, snapshot);
            errors.extend(restored.map(|mut agent| agent.tick(game)).err());
        }
    }
    assert!(errors.contains(&SnapshotError::Newer(2)) && errors.contains(&SnapshotError::Damaged));
}

#[cfg(feature = "file")]
#[test]
fn a_file_with_any_byte_changed_or_cut_off_is_refused() {
    use bt_runtime::file::{Literal, LoadError, Named};
    let node = Named::new("walk").with_value("to", Literal::Text("home".into()));
    let bytes = Tree::new(invert(action(node))).unwrap().to_bytes();
    let load =
        |bytes: &[u8]| Tree::from_bytes(bytes, |node| node.text("to").map(str::len)).map(drop);
    assert_eq!(load(&bytes), Ok(()));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 2;
        let expected = match at {
            0..4 => LoadError::NotATree,
            4..8 => LoadError::Newer(1 ^ 2 << (8 * (at - 4))),
            _ => LoadError::Damaged,
        };
        assert_eq!(load(&changed), Err(expected));
        assert!(load(&bytes[..at]).is_err());
    }
}

#[test]
fn blackboard_keys_are_checked_by_name_and_type_and_cost_no_allocation() {
    let mut schema = Schema::new();
    let speed = schema.declare::<f32>("speed", Scope::Agent).unwrap();
    assert_eq!(schema.declare::<bool>("speed", Scope::Squad), Err(KeyError::Taken("speed".into())));
    assert_eq!(schema.key::<bool>("sped"), Err(KeyError::Unknown("sped".into())));
    assert!(matches!(schema.key::<i64>("speed"), Err(KeyError::WrongType { .. })));

    let mut board = schema.board(Scope::Agent);
    assert_eq!(allocation_counter::measure(|| board.set(speed, 1.5)).count_total, 0);
    assert_eq!((board.take(speed), board.get(speed)), (Some(1.5), None));
}

#[cfg(feature = "file")]
#[test]
fn a_binder_sees_each_role_and_a_missing_value_is_named() {
    use bt_runtime::NodeRole;
    use bt_runtime::file::Named;
    let root = sequence([build::condition(Named::new("near")), action(Named::new("walk"))]);
    let loaded = Tree::from_bytes(&Tree::new(root).unwrap().to_bytes(), |node| match node.role() {
        NodeRole::Condition => Ok(0.0),
        _ => node.float("speed"),
    });
    assert_eq!(loaded.unwrap_err().to_string(), "in `walk`, node 2: `speed` must be a number");
}

#[test]
fn a_snapshot_outlasts_a_change_to_the_games_nodes_if_the_tree_has_an_identity() {
    let tree = |node, identity| Tree::with_identity(action(node), identity).unwrap();
    let snapshot = Agent::<_>::new(&tree("walk", "guard 1")).snapshot();
    assert!(Agent::restore(&tree("stroll", "guard 1"), snapshot.clone()).is_ok());
    let error = Agent::restore(&tree("walk", "guard 2"), snapshot).unwrap_err();
    assert_eq!(error, SnapshotError::OtherTree);
}
