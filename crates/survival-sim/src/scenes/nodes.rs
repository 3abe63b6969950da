//! What each node does, and how bodies move.

use glam::Vec2;

use super::{MIDDLE, Stage, WALL, assert_near};

const PEN: &str = "obstacle x=10 y=10 width=9 height=1; obstacle x=10 y=18 width=9 height=1
                   obstacle x=10 y=10 width=1 height=9; obstacle x=18 y=10 width=1 height=9";

/// A zombie in the middle that picks the only waypoint, then runs `tree` once.
fn with_waypoint(at: [f32; 2], tree: &str) -> Stage {
    let once = format!("sequence {{ pick_waypoint; {tree}; wait 999 }}");
    waypoint_at(at).zombie(&once, MIDDLE)
}

/// Whether a node succeeds, and in which step it ends. It runs after the waypoint has been picked.
fn result(stage: Stage, node: &str, steps: u32) -> Option<(bool, u32)> {
    // Success is marked by a patrol point, and failure by the tree coming to its end.
    let tree =
        format!("sequence {{ force_success {{ pick_waypoint }}; {node}; pick_patrol_point }}");
    let mut scene = stage.zombie(&tree, MIDDLE).start();
    (0..steps).find_map(|step| {
        let ended = !scene.play(1).0.brains()[0].is_running();
        ended.then(|| (scene.mind().patrol_point.is_some(), step))
    })
}

fn waypoint_at([x, y]: [f32; 2]) -> Stage {
    Stage::new().with(&format!("waypoint x={x} y={y}"))
}

#[test]
fn zombies_walk_without_a_target_and_sprint_with_one() {
    let stage = || with_waypoint([90.0, 50.0], "move_to target=waypoint");
    assert_near(stage().after(10).at(0).x, 51.5, 1e-3);
    assert_near(stage().human([50.0, 53.0]).after(10).at(0).x, 54.5, 1e-3);
}

#[test]
fn a_move_ends_at_its_radius_plus_the_bodys() {
    for verb in ["move_to", "move_toward"] {
        let scene =
            with_waypoint([60.0, 50.0], &format!("{verb} target=waypoint radius=1")).after(99);
        assert_near(60.0 - scene.at(0).x, 1.42 - 0.075, 0.075);
    }
}

#[test]
fn move_to_goes_round_a_wall_and_move_toward_gets_stuck() {
    let stage = || waypoint_at([53.0, 50.0]).with(WALL);
    let (arrived, steps) = result(stage(), "move_to target=waypoint", 400).unwrap();
    assert!(arrived);
    assert_near(steps, 42.0 / 0.15, 8.0);
    assert_eq!(result(stage(), "move_toward target=waypoint", 400), Some((false, 50)));
}

#[test]
fn move_to_finds_the_way_through_more_corners_than_a_route_holds() {
    let baffle =
        |i: u32| format!("obstacle x={} y={} width=0.2 height=51", 52 + 2 * i, 49 * (i % 2));
    let maze = (0..14).fold(waypoint_at([85.0, 50.0]), |stage, i| stage.with(&baffle(i)));
    assert!(result(maze, "move_to target=waypoint", 900).unwrap().0);
}

#[test]
fn a_body_slides_along_a_wall() {
    let scene = with_waypoint([60.0, 60.0], "move_toward target=waypoint").with(WALL).after(30);
    assert_near(scene.at(0).x, 50.08, 1e-3);
    assert!(scene.at(0).y > 52.5);
}

#[test]
fn a_move_follows_its_key() {
    let mut scene =
        Stage::new().zombie("move_to target=enemy", MIDDLE).human([54.0, 50.0]).after(1);
    assert!(scene.put(1, [50.0, 54.0]).play(12).at(0).distance(scene.at(1)) < 1.0);
}

#[test]
fn nodes_fail_on_a_key_that_is_not_set() {
    let readers = ["move_to", "move_toward", "face", "path_exists", "in_cone"]
        .map(|n| format!("{n} target=enemy"));
    let others = ["pick_search_point", "has_enemy", "has_last_known", "is_passive"];
    let decorator = "keep_in_cone target=enemy { wait 1 }";
    for node in readers.iter().map(String::as_str).chain(others).chain([decorator]) {
        assert_eq!(result(waypoint_at([5.0, 5.0]), node, 1), Some((false, 0)), "{node}");
    }
    assert!(Stage::new().zombie("pick_waypoint", MIDDLE).after(1).mind().waypoint.is_none());
}

#[test]
fn there_is_no_path_into_a_closed_pen() {
    let toward =
        |at, verb| result(waypoint_at(at).with(PEN), &format!("{verb} target=waypoint"), 1);
    assert_eq!(toward([15.0, 15.0], "path_exists"), Some((false, 0)));
    assert_eq!(toward([15.0, 15.0], "move_to"), Some((false, 0)));
    assert_eq!(toward([5.0, 5.0], "path_exists"), Some((true, 0)));
}

#[test]
fn a_zombie_turns_a_full_circle_a_second() {
    let face = |at, node| result(waypoint_at(at), node, 9);
    assert_eq!(face([40.0, 50.0], "face target=waypoint precision=2.5"), Some((true, 5)));
    assert_eq!(face([50.0, 60.0], "face target=waypoint precision=20"), Some((true, 2)));
    let walker = with_waypoint([10.0, 50.0], "move_to target=waypoint").after(5);
    assert!(walker.mind().facing.abs_diff_eq(Vec2::NEG_X, 1e-3));
}

#[test]
fn the_useless_actions_take_their_time_and_succeed() {
    assert_eq!(result(waypoint_at([5.0, 5.0]), "melee_animation", 20), Some((true, 10)));
    assert_eq!(result(waypoint_at([5.0, 5.0]), "make_noise", 20), Some((true, 0)));
}

#[test]
fn a_cone_points_at_a_key_or_where_the_zombie_faces() {
    let holds = |cone: &str| {
        let stage = waypoint_at([55.0, 60.0]).human([50.0, 53.0]);
        result(stage, &format!("in_cone target=waypoint {cone}"), 1).unwrap().0
    };
    assert!(holds("toward=enemy half_angle=27") && !holds("toward=enemy half_angle=26"));
    assert!(holds("half_angle=64") && !holds("half_angle=63"));
}

#[test]
fn keep_in_cone_fails_once_its_target_has_moved_far_enough_round() {
    // Passing 3 m from the human, the zombie has it 45° further round after 3 m of sprinting.
    let stage = waypoint_at([90.0, 50.0]).human([50.0, 53.0]);
    let node = "keep_in_cone target=enemy half_angle=45 { move_to target=waypoint }";
    assert_eq!(result(stage, node, 20), Some((false, 7)));
}

#[test]
fn patrol_points_fill_the_free_space_within_two_metres() {
    for (tree, centre) in [
        ("sequence { pick_waypoint; pick_patrol_point }", [49.0, 40.0]),
        ("pick_search_point", [49.0, 52.0]),
    ] {
        let mut scene =
            waypoint_at([49.0, 40.0]).with(WALL).zombie(tree, MIDDLE).human([49.0, 52.0]).start();
        let points: Vec<Vec2> =
            (0..300).map(|_| scene.play(1).mind().patrol_point.unwrap().at).collect();
        let furthest = points.iter().map(|point| point.distance(centre.into())).fold(0.0, f32::max);
        assert_near(furthest, 1.95, 0.05);
        assert!(points.iter().all(|point| (point.x - 50.55).abs() >= 0.469));
    }
}

#[test]
fn a_zombie_can_forget() {
    let scene = Stage::new().zombie("forget_last_known", MIDDLE).human([53.0, 50.0]).after(1);
    assert!(scene.mind().enemy.is_some() && scene.mind().last_known.is_none());
}

#[test]
fn wandering_is_mostly_near_and_sometimes_far() {
    let reach = |seed| {
        Stage::new().zombie("sequence { wander; wait 999 }", MIDDLE).seed(seed).after(400).at(0)
    };
    let mut distances: Vec<f32> =
        (0..200).map(|seed| reach(seed).distance(MIDDLE.into())).collect();
    distances.sort_by(f32::total_cmp);
    assert!((5.0..11.0).contains(&distances[100]) && (30.0..55.0).contains(&distances[199]));
}

#[test]
fn a_moving_body_is_pushed_aside_and_a_standing_one_is_not() {
    let mut scene =
        with_waypoint([60.0, 50.0], "move_to target=waypoint").zombie("fail", [53.0, 50.1]).start();
    for _ in 0..80 {
        assert!(scene.play(1).at(0).distance(scene.at(1)) > 0.839);
    }
    assert_eq!(scene.at(1).to_array(), [53.0, 50.1]);
    assert!(scene.at(0).x > 59.0);
}

#[test]
fn thresholds_ask_how_far_the_enemy_is_and_how_long_ago_one_was_sensed() {
    let holds = |stage: Stage, condition: &str| {
        result(stage, &format!("wait 1; {condition}"), 20).expect("it ends").0
    };
    let alone = || waypoint_at([20.0, 20.0]);
    let company = || alone().human([53.0, 50.0]);
    assert!(holds(company(), "enemy_distance_below 3.1; enemy_distance_at_least 2.9"));
    assert!(holds(company(), "since_sensed_below 0.6"));
    assert!(!holds(company(), "enemy_distance_below 2.9"));
    assert!(holds(alone(), "enemy_distance_at_least 15; since_sensed_at_least 30"));
    assert!(!holds(alone(), "since_sensed_below 30"));
}
