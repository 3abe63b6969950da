//! The measures of the whole trial, and humans that run trees.

use super::{MIDDLE, Stage, assert_near, facing_a_zombie, idle, runner};

const FAR: [f32; 2] = [5.0, 5.0];
const CHASE: &str = "move_to target=enemy";

#[test]
fn an_attacker_that_lands_no_blow_is_a_near_miss() {
    let near_misses = |human| {
        let mut scene = idle().human(human).after(10);
        assert_eq!(scene.measure("near_misses"), 0.0);
        scene.put(1, FAR).play(1).measure("near_misses")
    };
    assert_eq!([[52.1, 50.0], [51.9, 50.0], [51.2, 50.0]].map(near_misses), [0.0, 1.0, 0.0]);
}

#[test]
fn attackers_are_counted_at_once_and_for_one_human() {
    let stage = Stage::new().zombie("fail", [48.5, 50.0]).zombie("fail", [50.0, 48.5]);
    let scene = stage.zombie("fail", [6.5, 5.0]).human(MIDDLE).human(FAR).after(10);
    assert_eq!(scene.measure("most_attackers"), 2.0);
}

#[test]
fn a_chase_is_escaped_unless_its_human_dies() {
    let chased = || Stage::new().zombie(CHASE, MIDDLE).human([54.7, 50.0]);
    let mut scene = chased().after(9);
    assert_eq!(scene.put(1, FAR).play(30).measure("escaped"), 1.0);
    assert_eq!(scene.0.minds[0].tally.chase.ended, 1);
    assert_eq!(chased().rules(|rules| rules.human.health = 1.0).after(15).measure("escaped"), 0.0);
}

#[test]
fn survival_time_is_the_mean_length_of_a_life() {
    let scene = idle().human([51.0, 50.0]).human(FAR).after(100);
    // Five blows take 4.1 s, and the next life begins 2 s after the last.
    assert_near(scene.measure("survival_time"), (4.1 + 4.0 + 10.0) / 3.0, 1e-9);
    assert_eq!(scene.0.human_records().next().unwrap()[1..3], [1.0, 120.0]);
}

#[test]
fn a_zombie_that_stays_where_it_lost_its_target_searches_and_then_loiters() {
    let mut scene = idle().human([51.5, 50.0]).after(1);
    scene.put(1, FAR).play(99);
    let measures = ["losses", "searching", "loitering"].map(|name| scene.measure(name));
    assert_eq!(measures, [1.0, 6.0, 2.0]);
}

/// How far along x a human with this tree gets in half a second, with a zombie that far to its left.
fn progress(tree: &'static str, zombie: f32) -> f32 {
    let stage = Stage { human_tree: Some(tree), ..runner() };
    let mut scene = facing_a_zombie(stage, [50.0 - zombie, 50.0], -glam::Vec2::X);
    scene.play(5).at(1).x - MIDDLE[0]
}

#[test]
fn a_human_with_a_tree_does_only_what_that_says() {
    let wary = "guard sees_zombie within=7 { run_away sprint=#true }";
    assert!(progress(wary, 6.0) > 0.5);
    let unmoved = [progress(wary, 8.0), progress("run_away", 20.0), progress("wait 1", 6.0)];
    assert_eq!(unmoved, [0.0; 3]);
    assert!((-2.01..-1.3).contains(&progress("roam", 8.0)));
    assert!(progress("roam sprint=#true", 8.0) < -3.4);
}
