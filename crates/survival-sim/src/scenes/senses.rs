//! Sight, hearing, memory and melee.

use super::{MIDDLE, Stage, WALL, assert_near, idle};

/// The share of first looks in which the zombie senses a human at an offset from it.
fn sensed(stage: fn() -> Stage, [x, y]: [f32; 2]) -> f64 {
    let look = |&seed: &u64| {
        stage().human([50.0 + x, 50.0 + y]).seed(seed).after(1).mind().enemy.is_some()
    };
    (0..400).filter(look).count() as f64 / 400.0
}

#[test]
fn sight_is_sure_close_by_and_fades_with_distance() {
    let deaf = || idle().rules(|rules| rules.zombie.hearing_range = 0.0);
    assert_eq!(sensed(deaf, [3.9, 0.0]), 1.0);
    assert_near(sensed(deaf, [8.0, 0.0]), 0.5, 0.08);
    assert_near(sensed(deaf, [9.9, 0.0]), 0.4, 0.08);
    assert_eq!(sensed(deaf, [10.1, 0.0]), 0.0);
}

#[test]
fn sight_needs_the_cone_and_a_clear_line() {
    assert!(sensed(idle, [4.1, 3.9]) > 0.5);
    assert_eq!(sensed(idle, [3.9, 4.1]), 0.0);
    assert_eq!(sensed(|| idle().with(WALL), [3.0, 0.0]), 0.0);
}

#[test]
fn hearing_reaches_all_round_and_a_little_through_walls() {
    assert_eq!((sensed(idle, [-4.7, 0.0]), sensed(idle, [-4.9, 0.0])), (1.0, 0.0));
    let walled = || idle().with(WALL);
    assert_eq!((sensed(walled, [1.5, 0.0]), sensed(walled, [1.7, 0.0])), (1.0, 0.0));
}

#[test]
fn each_zombie_senses_twice_a_second_at_its_own_phase() {
    let ring = [[53.0, 50.0], [47.0, 50.0], [50.0, 53.0], [50.0, 47.0], [52.0, 52.0]];
    let stage = ring.into_iter().fold(Stage::new(), |stage, at| stage.zombie("fail", at));
    let scene = stage.human(MIDDLE).after(10);
    assert_eq!(Vec::from_iter(scene.0.minds.iter().map(|mind| mind.sensed_at)), [5, 6, 7, 8, 9]);
}

#[test]
fn the_nearest_sensed_human_becomes_the_enemy() {
    let scene =
        idle().with(WALL).human([46.0, 50.0]).human([52.0, 50.0]).human([50.0, 53.0]).after(1);
    assert_eq!(scene.mind().enemy, Some(2));
    assert_eq!(scene.mind().last_known.unwrap().at, scene.at(3));
}

#[test]
fn the_enemy_clears_after_two_seconds_unsensed_and_the_place_stays() {
    let mut scene = idle().human([53.0, 50.0]).after(1);
    assert!(scene.put(1, [5.0, 5.0]).play(18).mind().enemy.is_some());
    assert!(scene.play(1).mind().enemy.is_none());
    assert_eq!(scene.mind().last_known.unwrap().at.to_array(), [53.0, 50.0]);
}

#[test]
fn a_zombie_strikes_once_a_second_close_in_front() {
    let damage = |stage: Stage, at, steps| stage.human(at).after(steps).measure("damage");
    assert_eq!(damage(idle(), [51.2, 50.0], 10), 24.0);
    assert_eq!(damage(idle(), [51.2, 50.0], 11), 48.0);
    assert_eq!(damage(idle(), [51.3, 50.0], 11), 0.0);
    assert_eq!(damage(idle(), [48.8, 50.0], 11), 0.0);
    assert_eq!(damage(idle().with(WALL), [51.2, 50.0], 11), 0.0);
}

#[test]
fn the_fifth_blow_kills_which_clears_both_keys_until_a_respawn_two_seconds_on() {
    let mut scene = idle().human([51.2, 50.0]).after(40);
    let alive = |scene: &super::Scene| scene.0.humans().all(|human| human.alive);
    assert!(alive(&scene));
    assert!(!alive(scene.play(1)));
    assert!(scene.mind().enemy.is_none() && scene.mind().last_known.is_none());
    assert_eq!(scene.measure("kills"), 1.0);
    assert!(!alive(scene.play(19)));
    assert!(alive(scene.play(1)));
    assert!(scene.0.humans[0].health == 100.0 && scene.at(1).to_array() != [51.2, 50.0]);
}
