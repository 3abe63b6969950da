//! The points that each fitness term gives.

use super::{MIDDLE, Scene, Stage, assert_near, idle};

fn points(scene: &Scene, tree_size: usize, term: &str) -> f64 {
    let scorer = crate::fitness().scorer(&crate::measures()).unwrap();
    let ledger = scene.0.ledger();
    let mut points = scorer.terms().zip(scorer.points(ledger.record(0), tree_size));
    points.find(|(name, _)| *name == term).unwrap().1
}

#[test]
fn a_zombie_that_never_moves_pays_for_every_second() {
    let scene = idle().after(900);
    let terms =
        ["alive", "never_moved", "standing_still", "distance"].map(|t| points(&scene, 1, t));
    assert_eq!(terms, [10.0, -500.0, -1800.0, 0.0]);
}

#[test]
fn every_node_costs_and_so_does_every_node_short_of_six() {
    let scene = idle().after(1);
    assert_eq!([4, 6, 9].map(|size| points(&scene, size, "size")), [-80.0, -120.0, -180.0]);
    assert_eq!([4, 6, 9].map(|size| points(&scene, size, "too_small")), [-200.0, 0.0, 0.0]);
}

#[test]
fn only_the_first_fifty_metres_count() {
    let tree = "sequence { wait 2; pick_waypoint; move_to target=waypoint }";
    let mut scene = Stage::new().with("waypoint x=95 y=95").zombie(tree, [5.0, 5.0]).after(120);
    assert_near(points(&scene, 4, "distance"), 45.0, 0.1);
    assert_eq!(points(&scene, 4, "never_moved"), 0.0);
    assert_eq!(points(&scene, 4, "standing_still"), -40.0);
    assert_eq!(points(scene.play(400), 4, "distance"), 150.0);
}

#[test]
fn pushing_against_a_wall_is_standing_still() {
    let tree = "sequence { pick_waypoint; move_toward target=waypoint }";
    let scene =
        Stage::new().with(super::WALL).with("waypoint x=60 y=50").zombie(tree, MIDDLE).after(31);
    assert_eq!(points(&scene, 3, "standing_still"), -60.0);
}

#[test]
fn chasing_pays_by_the_second_and_too_often_costs() {
    let mut scene = Stage::new().zombie("move_to target=enemy", MIDDLE).human([54.0, 50.0]).start();
    for _ in 0..3 {
        // Four seconds on a treadmill, then three with the human out of reach.
        for _ in 0..40 {
            scene.put(0, MIDDLE).put(1, [54.0, 50.0]).play(1);
        }
        scene.put(1, [5.0, 5.0]).play(30);
    }
    assert_near(points(&scene, 1, "chasing"), 3.0 * 100.0 * (4.0 - 0.7 + 1.0), 1e-9);
    assert_eq!(points(&scene, 1, "chasing_again"), -50.0);
}

#[test]
fn damage_pays_by_the_point() {
    let scene = idle().human([51.0, 50.0]).after(11);
    assert_eq!(points(&scene, 1, "damage"), 120.0);
}

#[test]
fn searching_pays_from_losing_the_target_until_eight_seconds_after_sensing_it() {
    let searching = |last_seen| {
        let mut scene = idle().human(last_seen).after(1);
        points(scene.put(1, [5.0, 5.0]).play(200), 1, "searching")
    };
    assert_eq!((searching([51.9, 50.0]), searching([52.1, 50.0])), (150.0, 0.0));
}
