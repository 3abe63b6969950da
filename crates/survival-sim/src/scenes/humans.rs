//! How humans run.

use glam::Vec2;

use super::{MIDDLE, Scene, Stage, assert_near, facing_a_zombie, runner};

/// The human's speed in each of the next steps, if both bodies are put back before each.
fn speeds(scene: &mut Scene, zombie: [f32; 2], steps: usize) -> Vec<u32> {
    let speed = |_| {
        (scene.put(0, zombie).put(1, MIDDLE).play(1).at(1).distance(MIDDLE.into()) * 10.0).round()
    };
    (0..steps).map(speed).map(|speed| speed as u32).collect()
}

#[test]
fn a_human_sprints_only_while_it_sees_a_zombie() {
    let speed = |stage, zombie| speeds(&mut facing_a_zombie(stage, zombie, Vec2::X), zombie, 1)[0];
    assert_eq!(speed(runner(), [41.1, 50.0]), 10);
    assert_eq!(speed(runner(), [40.9, 50.0]), 4);
    assert_eq!(speed(runner().with("obstacle x=45 y=45 width=1 height=10"), [42.0, 50.0]), 4);
}

#[test]
fn stamina_lasts_eight_seconds_and_must_half_refill() {
    let mut scene = facing_a_zombie(runner(), [45.0, 50.0], Vec2::X);
    let expected = [vec![10; 80], vec![4; 80], vec![10; 40], vec![4; 80]].concat();
    assert_eq!(speeds(&mut scene, [45.0, 50.0], 280), expected);
}

/// The directions that a human takes, over many seeds.
fn directions(stage: fn() -> Stage, zombie: [f32; 2], heading: Vec2) -> Vec<Vec2> {
    let first_step =
        |seed| facing_a_zombie(stage().seed(seed), zombie, heading).play(1).0.humans[0].heading;
    (0..60).map(first_step).collect()
}

#[test]
fn a_calm_human_picks_at_random_among_the_places_ahead() {
    let taken = directions(runner, [5.0, 5.0], Vec2::Y);
    assert!(taken.iter().all(|direction| direction.y > 0.7));
    assert!(taken.iter().any(|direction| direction.x > 0.7) && taken.iter().any(|d| d.x < -0.7));
}

#[test]
fn an_alarmed_human_never_runs_at_the_zombie() {
    assert!(directions(runner, [46.0, 50.0], Vec2::Y).iter().all(|direction| direction.x > -0.5));
}

#[test]
fn an_alarmed_human_prefers_cover() {
    let stage = || runner().with("obstacle x=46.5 y=52 width=2 height=2");
    assert!(directions(stage, [44.0, 50.0], Vec2::NEG_Y).iter().all(|direction| direction.y > 0.7));
}

#[test]
fn a_human_does_not_head_into_a_wall() {
    let stage = || runner().with("obstacle x=52 y=30 width=1 height=40");
    assert!(directions(stage, [5.0, 5.0], Vec2::X).iter().all(|direction| direction.x < 0.1));
}

#[test]
fn a_human_in_a_nook_still_moves() {
    let nook = "obstacle x=47 y=47 width=6 height=1; obstacle x=47 y=52 width=6 height=1
                obstacle x=47 y=47 width=1 height=6; obstacle x=52 y=47 width=1 height=6";
    let mut scene = facing_a_zombie(runner().with(nook), [5.0, 5.0], Vec2::X);
    assert_near(scene.play(1).at(1).distance(MIDDLE.into()), 0.4, 1e-3);
}
