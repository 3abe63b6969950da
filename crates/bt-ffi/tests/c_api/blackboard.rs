//! Blackboards, alone and behind a tree's keys.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use bt_evolve::chromosome::compile_to_bytes;
use bt_ffi::BtCode::*;
use bt_ffi::*;

fn blackboard() -> BtBlackboard {
    let mut blackboard = BtBlackboard::default();
    assert_eq!(unsafe { bt_blackboard_new(&mut blackboard) }, BtOk);
    blackboard
}

fn set(blackboard: BtBlackboard, key: &CStr, value: &[f64]) -> BtCode {
    unsafe { bt_blackboard_set(blackboard, key.as_ptr(), value.as_ptr(), value.len()) }
}

fn get(blackboard: BtBlackboard, key: &CStr) -> Option<[f64; 3]> {
    let (mut value, mut is_set) = ([9.0; 3], 0);
    let code =
        unsafe { bt_blackboard_get(blackboard, key.as_ptr(), value.as_mut_ptr(), 3, &mut is_set) };
    assert_eq!(code, BtOk);
    Some(value).filter(|_| is_set == 1)
}

#[test]
fn built_in_nodes_share_a_blackboard_with_the_game() {
    unsafe extern "C" fn read_key(user: *mut c_void, key: *const c_char, value: *mut f64) -> i32 {
        let mut is_set = 0;
        unsafe { bt_blackboard_get(*user.cast(), key, value, 3, &mut is_set) };
        is_set
    }
    unsafe extern "C" fn write_key(user: *mut c_void, key: *const c_char, value: *const f64) {
        unsafe { bt_blackboard_set(*user.cast(), key, value, if value.is_null() { 0 } else { 3 }) };
    }
    let (text, library) = (
        "sequence { compare sight above 2; set gait fast; clear sight }",
        "key gait choice slow fast; key sight float",
    );
    let bytes = compile_to_bytes(&text.parse().unwrap(), &library.parse().unwrap()).unwrap();
    let callbacks = BtCallbacks {
        size: size_of::<BtCallbacks>(),
        read_key: Some(read_key),
        write_key: Some(write_key),
        ..BtCallbacks::default()
    };
    let (mut keys, (mut game, mut tree, mut agent)) = (blackboard(), Default::default());
    unsafe {
        bt_game_new(null(), 0, &callbacks, &mut game);
        bt_tree_load(game, bytes.as_ptr(), bytes.len(), &mut tree);
        bt_agent_new(tree, (&raw mut keys).cast(), &mut agent);
    }
    let answers = [1.5, 2.5].map(|sight| {
        let mut answer = BtAnswer::BtRunning;
        set(keys, c"sight", &[sight]);
        unsafe { bt_agent_tick(agent, 0, &mut answer) };
        answer
    });
    assert_eq!(answers, [BtAnswer::BtFailure, BtAnswer::BtSuccess]);
    assert_eq!([c"gait", c"sight"].map(|key| get(keys, key)), [Some([1.0, 0.0, 0.0]), None]);
}

#[test]
fn a_saved_blackboard_comes_back_whole_and_other_bytes_change_nothing() {
    const FROZEN: &[u8] = include_bytes!("../data/v1/blackboard.bin");
    let (saved, loaded) = (blackboard(), blackboard());
    set(saved, c"goal", &[1.0, 2.0]);
    set(saved, c"foe", &[]);
    let (mut buffer, mut length) = ([0; 64], 0);
    assert_eq!(unsafe { bt_blackboard_save(saved, buffer.as_mut_ptr(), 64, &mut length) }, BtOk);
    assert_eq!(&buffer[..length], FROZEN);

    set(loaded, c"ammo", &[6.0]);
    let load = |bytes: &[u8]| unsafe { bt_blackboard_load(loaded, bytes.as_ptr(), bytes.len()) };
    assert!((0..length).all(|length| load(&FROZEN[..length]) == BtErrorInput));
    assert_eq!(load(b"btkeys\x02"), BtErrorInput);
    assert!(unsafe { CStr::from_ptr(bt_last_error()) }.to_str().unwrap().contains("has version 2"));
    let keys = || [c"ammo", c"goal", c"foe"].map(|key| get(loaded, key));
    assert_eq!(keys(), [Some([6.0, 0.0, 0.0]), None, None]);
    assert_eq!((load(FROZEN), keys()), (BtOk, [None, Some([1.0, 2.0, 0.0]), None]));
}

#[test]
fn misuse_of_a_blackboard_gets_a_code() {
    let keys = blackboard();
    assert_eq!(set(keys, c"goal", &[0.0; 4]), BtErrorInput);
    assert_eq!(
        unsafe { bt_blackboard_get(keys, c"goal".as_ptr(), null_mut(), 1, &mut 0) },
        BtErrorNull
    );
    assert_eq!(unsafe { bt_blackboard_set(keys, null(), null(), 0) }, BtErrorNull);
    assert_eq!((bt_blackboard_free(keys), set(keys, c"goal", &[1.0])), (BtOk, BtErrorStale));
}
