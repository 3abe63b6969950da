//! The library as a C program calls it, rightly and wrongly.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

use bt_evolve::chromosome::compile_to_bytes;
use bt_ffi::BtCode::*;
use bt_ffi::*;

const NODES: &str = "key gait choice slow fast; key sight float
    condition seen; decorator once; service look; chooser pick; scorer rate
    action walk { float speed min=0 max=9 default=2; choice gait slow fast default=slow }
    action answer { integer code min=0 max=9 positional=#true }
    action meddle; action unknown; mapped { walk }";

#[derive(Default)]
struct Npc {
    agent: BtAgent,
    trial: BtTrial,
    sees: bool,
    log: Vec<String>,
    codes: Vec<BtCode>,
}

unsafe fn note<'a>(
    user: *mut c_void,
    node: *const BtNode,
    what: &str,
) -> (&'a mut Npc, &'a [BtValue]) {
    let (npc, node) = unsafe { (&mut *user.cast::<Npc>(), &*node) };
    npc.log.push(format!("{what} {}", unsafe { CStr::from_ptr(node.name) }.to_str().unwrap()));
    (npc, unsafe { std::slice::from_raw_parts(node.values, node.value_count as usize) })
}

unsafe extern "C" fn tick(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory) -> i32 {
    unsafe {
        (*memory).words[3] += 1;
        let (npc, values) = note(user, node, &format!("tick {}", (*memory).words[3]));
        match (*node).kind {
            0 => npc.log.push(format!("{} {:?}", values[0].number, CStr::from_ptr(values[1].text))),
            1 => return values[0].number as i32,
            _ => npc.codes.extend([
                bt_agent_tick(npc.agent, 0, null_mut()),
                bt_agent_interrupt(npc.agent),
                bt_agent_free(npc.agent),
            ]),
        }
        bt_trial_add(npc.trial, null(), 0, c"steps".as_ptr(), 1.0);
    }
    BtAnswer::BtRunning as i32
}

unsafe extern "C" fn check(user: *mut c_void, _: *const BtNode) -> i32 {
    unsafe { (*user.cast::<Npc>()).sees.into() }
}

unsafe extern "C" fn exit(user: *mut c_void, node: *const BtNode, _: *mut BtMemory, reason: i32) {
    unsafe { note(user, node, ["failed", "succeeded", "aborted"][reason as usize]) };
}

unsafe extern "C" fn supervise(_: *mut c_void, _: *const BtNode, memory: *mut BtMemory) -> i32 {
    let was_here = std::mem::replace(unsafe { &mut (*memory).words[0] }, 1) == 1;
    (if was_here { BtAnswer::BtSuccess } else { BtAnswer::BtRunning }) as i32
}

unsafe extern "C" fn serve(user: *mut c_void, node: *const BtNode) {
    unsafe { note(user, node, "serve") };
}

extern "C" fn choose(_: *mut c_void, _: *const BtNode, children: i32) -> i32 {
    children - 1
}

unsafe extern "C" fn read_key(user: *mut c_void, _: *const c_char, value: *mut f64) -> i32 {
    unsafe {
        *value = 2.5;
        (*user.cast::<Npc>()).sees.into()
    }
}

unsafe extern "C" fn write_key(user: *mut c_void, key: *const c_char, value: *const f64) {
    unsafe {
        (*user.cast::<Npc>()).log.push(format!("{:?} {:?}", CStr::from_ptr(key), value.as_ref()))
    };
}

fn game() -> BtGame {
    let names = [c"walk", c"answer", c"meddle", c"seen", c"once", c"look", c"pick", c"rate"]
        .map(CStr::as_ptr);
    let callbacks = BtCallbacks {
        size: size_of::<BtCallbacks>(),
        check: Some(check),
        tick: Some(tick),
        exit: Some(exit),
        serve: Some(serve),
        supervise: Some(supervise),
        choose: Some(choose),
        read_key: Some(read_key),
        write_key: Some(write_key),
        ..BtCallbacks::default()
    };
    let mut game = BtGame::default();
    assert_eq!(unsafe { bt_game_new(names.as_ptr(), names.len(), &callbacks, &mut game) }, BtOk);
    game
}

fn last_error() -> String {
    unsafe { CStr::from_ptr(bt_last_error()) }.to_str().unwrap().to_owned()
}

fn load(text: &str) -> Result<BtTree, String> {
    let bytes = compile_to_bytes(&text.parse().unwrap(), &NODES.parse().unwrap()).unwrap();
    let mut tree = BtTree::default();
    let code = unsafe { bt_tree_load(game(), bytes.as_ptr(), bytes.len(), &mut tree) };
    (code == BtOk).then_some(tree).ok_or_else(last_error)
}

/// It is leaked, since the library keeps a pointer to it.
#[derive(Clone, Copy)]
struct Spawned(*mut Npc);

impl Spawned {
    fn new(tree: &str) -> Self {
        let (npc, tree) = (Box::into_raw(Box::<Npc>::default()), load(tree).unwrap());
        assert_eq!(unsafe { bt_agent_new(tree, npc.cast(), &raw mut (*npc).agent) }, BtOk);
        assert_eq!(bt_tree_free(tree), BtOk);
        Self(npc)
    }

    fn npc<'a>(self) -> &'a mut Npc {
        unsafe { &mut *self.0 }
    }

    fn log(self) -> String {
        std::mem::take(&mut self.npc().log).join(", ")
    }

    fn tick(self, now: u64) -> (BtCode, BtAnswer) {
        let mut answer = BtAnswer::BtInterrupt;
        (unsafe { bt_agent_tick(self.npc().agent, now, &mut answer) }, answer)
    }
}

#[test]
fn a_pool_ticks_each_npc_with_its_own_state_and_exits_those_that_leave() {
    unsafe extern "C" fn done(user: *mut c_void, answer: i32) {
        unsafe { (*user.cast::<Npc>()).log.push(format!("done {answer}")) }
    }
    let mut pool = BtPool::default();
    let tree = load("selector { guard seen abort=lower { answer 7 }; answer 2 }").unwrap();
    assert_eq!(unsafe { bt_pool_new(tree, &mut pool) }, BtOk);
    let npcs = [0; 3].map(|_| Spawned(Box::into_raw(Box::default())));
    let [a, b, c] = npcs.map(|npc| npc.0.cast::<c_void>());
    assert_eq!([a, b, c, a].map(|user| bt_pool_add(pool, user)), [BtOk, BtOk, BtOk, BtErrorInput]);
    assert_eq!([5, 4].map(|now| unsafe { bt_pool_tick(pool, now, None) }), [BtOk, BtErrorInput]);
    assert_eq!([a, a].map(|user| bt_pool_remove(pool, user)), [BtOk, BtErrorInput]);
    assert_eq!(
        npcs.map(Spawned::log),
        ["tick 1 answer, aborted answer", "tick 1 answer", "tick 1 answer"]
    );

    // The last NPC has moved to the front, and its wrong answer does not stop the other.
    npcs[2].npc().sees = true;
    assert_eq!(unsafe { bt_pool_tick(pool, 6, Some(done)) }, BtErrorCallback);
    assert_eq!(npcs[1].log(), "tick 2 answer, done 2");
    npcs[2].log();
    assert_eq!(bt_pool_interrupt(pool, c), BtOk);
    assert_eq!(npcs.map(Spawned::log), ["", "", "aborted answer"]);
    assert_eq!([pool, pool].map(|pool| bt_pool_free(pool)), [BtOk, BtErrorStale]);
    assert_eq!(npcs.map(Spawned::log), ["", "aborted answer", ""]);
}

#[test]
fn a_saved_agent_goes_on_where_it_was_and_other_bytes_change_nothing() {
    const TREE: &str = "time_limit 1 { answer 2 }";
    // Version 1, after two ticks of that tree at time 0.
    const FROZEN: &[u8] = include_bytes!("../data/v1/snapshot.bin");
    let [saved, loaded, other] = [TREE, TREE, "answer 2"].map(Spawned::new);
    _ = [saved, saved, loaded].map(|spawned| spawned.tick(0));
    let (mut buffer, mut length) = ([0; 64], 0);
    let mut save = |capacity| unsafe {
        bt_agent_save(saved.npc().agent, buffer.as_mut_ptr(), capacity, &mut length)
    };
    assert_eq!([save(3), save(64)], [BtErrorInput, BtOk]);
    assert_eq!(&buffer[..length], FROZEN);

    let load =
        |into: Spawned, length| unsafe { bt_agent_load(into.npc().agent, FROZEN.as_ptr(), length) };
    assert!((0..length).all(|length| load(loaded, length) == BtErrorInput));
    assert_eq!((load(other, length), last_error().contains("another tree")), (BtErrorInput, true));
    assert_eq!(load(loaded, length), BtOk);
    assert_eq!(
        [5, 1_000_000].map(|now| loaded.tick(now).1),
        [BtAnswer::BtRunning, BtAnswer::BtFailure]
    );
    assert_eq!(loaded.log(), "tick 1 answer, aborted answer, tick 3 answer, aborted answer");
}

#[test]
fn loading_one_npc_of_a_pool_leaves_the_cooldowns_of_the_others() {
    let mut pool = BtPool::default();
    let tree = load("selector { cooldown 10 { answer 2 }; walk }").unwrap();
    let npcs = [0; 2].map(|_| Spawned(Box::into_raw(Box::default())));
    let [loaded, other] = npcs.map(|npc| npc.0.cast::<c_void>());
    let (mut bytes, mut length) = ([0; 64], 0);
    let codes = unsafe {
        [
            bt_pool_new(tree, &mut pool),
            bt_pool_add(pool, loaded),
            bt_pool_add(pool, other),
            bt_pool_tick(pool, 100_000_000, None),
            bt_pool_save(pool, loaded, bytes.as_mut_ptr(), 64, &mut length),
            bt_pool_load(pool, loaded, bytes.as_ptr(), length),
            bt_pool_interrupt(pool, other),
            bt_pool_tick(pool, 101_000_000, None),
        ]
    };
    assert_eq!(codes, [BtOk; 8]);
    let expected = [
        "tick 1 answer, aborted answer, tick 2 answer",
        "tick 1 answer, aborted answer, tick 1 walk, 2 \"slow\"",
    ];
    assert_eq!(npcs.map(Spawned::log), expected);
}

#[test]
fn callbacks_get_values_memory_and_one_exit_for_each_start() {
    let spawned = Spawned::new("selector { guard seen abort=lower { answer 1 }; walk gait=fast }");
    let trace = [false, false, true, false].map(|sees| {
        spawned.npc().sees = sees;
        format!("{:?}: {}", spawned.tick(0).1, spawned.log())
    });
    let expected = [
        "BtRunning: tick 1 walk, 2 \"fast\"",
        "BtRunning: tick 2 walk, 2 \"fast\"",
        "BtSuccess: aborted walk, tick 1 answer, succeeded answer",
        "BtRunning: tick 1 walk, 2 \"fast\"",
    ];
    assert_eq!(trace, expected);
    assert_eq!(bt_agent_swap(spawned.npc().agent, load("answer 2").unwrap()), BtOk);
    spawned.tick(0);
    assert_eq!(bt_agent_free(spawned.npc().agent), BtOk);
    assert_eq!(spawned.log(), "aborted walk, tick 1 answer, aborted answer");
}

#[test]
fn services_switches_decorators_and_interrupts_reach_the_game() {
    let spawned = Spawned::new(
        "sequence { service look interval=9 { once { switch pick { walk; answer 2 } } }; answer 3 }",
    );
    spawned.tick(0);
    assert_eq!(spawned.log(), "serve look, tick 1 answer");
    assert_eq!(spawned.tick(1), (BtOk, BtAnswer::BtRunning));
    assert_eq!(spawned.log(), "aborted answer, succeeded once, tick 1 answer, aborted answer");
}

#[test]
fn built_in_nodes_read_and_write_keys_through_the_game() {
    let spawned = Spawned::new("sequence { compare sight above 2; set gait fast; clear sight }");
    assert_eq!(spawned.tick(0), (BtOk, BtAnswer::BtFailure));
    spawned.npc().sees = true;
    assert_eq!(spawned.tick(0), (BtOk, BtAnswer::BtSuccess));
    assert_eq!(spawned.log(), r#""gait" Some(1.0), "sight" None"#);
}

#[test]
fn callback_that_re_enters_gets_a_code_and_the_agent_goes_on() {
    let spawned = Spawned::new("meddle");
    assert_eq!([0, 1].map(|now| spawned.tick(now).0), [BtOk; 2]);
    assert_eq!(spawned.npc().codes, [BtErrorBusy; 6]);
    assert_eq!(spawned.log(), "tick 1 meddle, tick 2 meddle");
}

#[test]
fn wrong_answers_and_times_are_errors() {
    let spawned = Spawned::new("answer 7");
    assert_eq!(spawned.tick(5), (BtErrorCallback, BtAnswer::BtFailure));
    assert!(last_error().contains("answered 7 for `answer`"));
    assert_eq!(spawned.tick(4).0, BtErrorInput);
    assert_eq!((bt_agent_reset(spawned.npc().agent), spawned.tick(4).0), (BtOk, BtErrorCallback));
}

#[test]
fn tree_is_refused_if_the_game_lacks_a_node_or_a_callback() {
    for (tree, cause) in [
        ("unknown", "no node for `unknown`"),
        ("utility_selector rate { walk }", "the callback `score`"),
        ("random_selector { walk }", "the callback `random`"),
    ] {
        assert!(load(tree).unwrap_err().contains(cause), "{}", last_error());
    }
}

#[test]
fn null_pointers_and_stale_handles_get_codes() {
    let (game, tree, agent) = (game(), load("walk").unwrap(), Spawned::new("walk").npc().agent);
    let (mut new_game, mut new_tree, mut run) = Default::default();
    let empty = BtCallbacks::default();
    unsafe {
        let nulls = [
            bt_game_new(null(), 1, &empty, &mut new_game),
            bt_game_new([null()].as_ptr(), 1, &empty, &mut new_game),
            bt_game_new(null(), 0, null(), &mut new_game),
            bt_tree_load(game, null(), 9, &mut new_tree),
            bt_tree_read(game, null(), null(), &mut new_tree),
            bt_run_open(c"a".as_ptr(), null(), 0, null(), 0, &mut run),
            bt_replay_scenery(BtTrial::default(), null()),
            bt_agent_new(tree, null_mut(), null_mut()),
        ];
        assert_eq!((nulls, last_error()), ([BtErrorNull; 8], "`agent` is null".to_owned()));
        let invalid = [
            bt_game_new(null(), 0, &empty, &mut new_game),
            bt_tree_load(game, b"BTRE".as_ptr(), 4, &mut new_tree),
            bt_tree_read(game, c"\xff".as_ptr(), c"".as_ptr(), &mut new_tree),
            bt_replay_begin(BtTrial::default(), 9.0, 9.0, f64::NAN, &mut 0),
        ];
        assert_eq!(invalid, [BtErrorInput; 4]);
        assert_eq!([bt_game_free(game), bt_agent_free(agent)], [BtOk; 2]);
        let stale = [
            bt_game_free(game),
            bt_agent_free(agent),
            bt_agent_tick(agent, 0, null_mut()),
            bt_agent_reset(BtAgent { id: tree.id }),
            bt_run_free(BtRun::default()),
            bt_trial_tell(BtTrial { id: u64::MAX }),
        ];
        assert_eq!(stale, [BtErrorStale; 6]);
    }
}

#[test]
fn run_takes_events_from_callbacks_retries_a_failure_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let experiment = "world = { nodes = 'nodes.kdl', measures = ['steps'], game = { name = 'é' } }
        evolution = { trials = 300, final_trials = 2, report_trials = 2 }
        fitness = { steps = 1 }";
    for (name, text) in [("experiment.toml", experiment), ("nodes.kdl", NODES)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let [file, out] =
        ["", "run"].map(|name| CString::new(folder.path().join(name).to_str().unwrap()).unwrap());
    let (game, mut run, mut score, mut name) = (game(), BtRun::default(), 0.0, null());
    let spawned = Spawned::new("walk");
    unsafe {
        let open = |opening: BtOpening, run| {
            bt_run_open(file.as_ptr(), out.as_ptr(), opening as i32, null(), 0, run)
        };
        assert_eq!(open(BtOpening::BtResume, &raw mut run), BtOk);
        assert_eq!(bt_run_text(run, c"name".as_ptr(), &mut name), BtOk);
        assert_eq!(CStr::from_ptr(name), c"é");
        assert_eq!(bt_run_number(run, c"name".as_ptr(), &mut score), BtErrorInput);
        bt_run_ask(run, &mut spawned.npc().trial);
        assert_eq!(bt_trial_fail(spawned.npc().trial, c"no disc".as_ptr()), BtErrorTrial);
        assert!(last_error().contains("trial 0 (seed") && last_error().contains("no disc"));
        for _ in 0..2 {
            for _ in (0..999).take_while(|_| bt_run_ask(run, &mut spawned.npc().trial) == BtOk) {
                let Npc { trial, agent, .. } = spawned.npc();
                let made = bt_trial_agent_new(*trial, null(), 0, game, spawned.0.cast(), agent);
                assert_eq!(made, BtOk);
                (0..3).for_each(|now| _ = spawned.tick(now));
                assert_eq!(bt_trial_tell(spawned.npc().trial), BtOk);
                assert_eq!(bt_agent_free(spawned.npc().agent), BtOk);
            }
            let (mut found_better, mut warnings) = (0, null());
            assert_eq!((bt_run_found_better(run, &mut found_better), found_better), (BtOk, 1));
            assert_eq!((bt_run_warnings(run, &mut warnings), *warnings), (BtOk, 0));
            assert_eq!((bt_run_score(run, &mut score), bt_run_free(run)), (BtOk, BtOk));
            assert!(score >= 3.0, "{score}");
            assert_eq!(open(BtOpening::BtStart, &raw mut run), BtErrorInput);
            assert_eq!(open(BtOpening::BtResume, &raw mut run), BtOk);
        }
    }
}

#[test]
fn agent_that_another_thread_ticks_is_never_called_after_it_has_been_freed() {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    let current = AtomicU64::new(u64::MAX);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while current.load(SeqCst) != 0 {
                unsafe { bt_agent_tick(BtAgent { id: current.load(SeqCst) }, 0, null_mut()) };
            }
        });
        let tree = load("answer 2").unwrap();
        let npcs = Vec::from_iter((0..20_000).map(|_| {
            let (npc, mut agent) = (Box::into_raw(Box::<Npc>::default()), BtAgent::default());
            unsafe { bt_agent_new(tree, npc.cast(), &mut agent) };
            current.store(agent.id, SeqCst);
            while bt_agent_free(agent) == BtErrorBusy {}
            Spawned(npc)
        }));
        current.store(0, SeqCst);
        let mut last_calls = npcs.iter().filter_map(|spawned| spawned.npc().log.last());
        assert!(last_calls.all(|last| last == "aborted answer"));
    });
}
