//! Tests of the game's rules, each as a small scene.

use bt_lab::evolve::{Experiment, Watch};
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::Castle;
use crate::guard::PERSONAL_SPACE_M;
use crate::scene::{FRAMES_A_SECOND, Scene};
use crate::senses::Noise;

const GUARD: &str = include_str!("../data/guard.kdl");

/// A hall of 20 by 7 metres, with a wall in its upper right.
const HALL: &str = "map='''
....................
...............#....
...............#....
....................
....................
....................
....................'''";

/// Four guards who walk toward the middle of the hall, where the intruder stands.
const FOUR: &str = "guards=[
    { route='stop', points=[[6,4,0],[7,4,0]] }, { route='stop', points=[[14,4,0],[13,4,0]] },
    { route='stop', points=[[10,0,0],[10,1,0]] }, { route='stop', points=[[6,4,0],[7,4,0]] }]";
const ONE: &str = "guards=[{ route='stop', points=[[8,4,0]] }]";
const NO_SHOTS: &str = "shot_seconds=inf";

fn castle(settings: &[&str]) -> Castle {
    let settings = Vec::from_iter(settings.iter().map(|setting| format!("world.{setting}")));
    Experiment::load(None, &settings).unwrap().1
}

fn scene<'a>(castle: &'a Castle, tree: &str, seed: u64) -> Scene<'a> {
    let agent = |_| castle.agent(&tree.parse().unwrap()).unwrap();
    Scene::new(&castle.level, castle.level.settings.guards.iter().map(agent).collect(), seed)
}

/// Starts a scene in which the intruder stands still in the middle of the hall.
fn standoff(castle: &Castle, seed: u64) -> Scene<'_> {
    let mut scene = scene(castle, GUARD, seed);
    (scene.stage.intruder.place, scene.stage.intruder.goal) = (vec2(10.5, 4.5), None);
    scene
}

/// Plays for some seconds, and calls `look` after each frame.
fn play(scene: &mut Scene<'_>, seconds: u32, mut look: impl FnMut(&mut Scene<'_>)) {
    for _ in 0..seconds * FRAMES_A_SECOND {
        scene.step(&mut Watch::default());
        look(scene);
    }
}

fn total_hits(scene: &Scene<'_>) -> u32 {
    scene.stage.guards.iter().map(|guard| guard.hits).sum()
}

#[test]
fn no_more_guards_attack_at_once_than_there_are_tokens() {
    for tokens in 0..=3 {
        let castle = castle(&[HALL, FOUR, NO_SHOTS, &format!("tokens={tokens}")]);
        let (mut scene, mut hits) = (standoff(&castle, 1), vec![0]);
        play(&mut scene, 20, |scene| hits.push(total_hits(scene)));
        // A blow takes ten frames, so all that land within ten were under way together.
        let at_once = hits.windows(11).map(|total| total[10] - total[0]).max();
        assert_eq!(at_once, Some(tokens));
    }
}

#[test]
fn one_token_goes_round_in_an_order_that_the_seed_decides() {
    let castle = castle(&[HALL, FOUR, NO_SHOTS, "tokens=1"]);
    let [one, other] = [1, 2].map(|seed| {
        let (mut scene, mut holders) = (standoff(&castle, seed), Vec::<usize>::new());
        play(&mut scene, 60, |scene| holders.extend(&scene.stage.tokens.holders));
        assert!(scene.stage.guards.iter().all(|guard| guard.hits >= 10));
        holders
    });
    assert_ne!(one, other);
}

#[test]
fn token_comes_back_when_the_intruder_is_out_of_reach() {
    let castle = castle(&[HALL, ONE, NO_SHOTS, "tokens=1"]);
    let mut scene = standoff(&castle, 1);
    let holds = |scene: &mut Scene<'_>| {
        scene.step(&mut Watch::default());
        scene.stage.tokens.is_held_by(0)
    };
    assert!((0..40).any(|_| holds(&mut scene)));
    scene.stage.intruder.place.x += 3.0;
    assert!(!holds(&mut scene));
    assert_eq!((scene.stage.tokens.free, total_hits(&scene)), (1, 0));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn no_token_is_lost_however_an_attack_ends(
        tree in prop::sample::select(&[
            GUARD,
            include_str!("../data/flawed.kdl"),
            "selector { sequence { chase; time_limit 0.3 { attack } }; patrol }",
            "selector { sequence { chase; parallel success=1 { attack; attack; wait 0.4 } }; patrol }",
            "reactive_selector { attack; chase; investigate; patrol }",
        ]),
        seed: u64,
        shot_seconds in 0.0..2.0,
    ) {
        let castle = castle(&[HALL, FOUR, &format!("shot_seconds={shot_seconds}")]);
        let mut scene = scene(&castle, tree, seed);
        let mut held_for = [0; 4];
        play(&mut scene, 60, |Scene { stage, .. }| {
            assert_eq!(stage.tokens.free + stage.tokens.holders.len(), 2);
            for (index, frames) in held_for.iter_mut().enumerate() {
                *frames = if stage.tokens.is_held_by(index) { *frames + 1 } else { 0 };
                assert!(*frames == 0 || stage.guards[index].staggered_frames == 0);
            }
            // A token that is held for longer than a blow takes has leaked.
            assert!(held_for.iter().all(|&frames| frames <= 10), "{held_for:?}");
        });
    }
}

#[test]
fn guard_under_constant_fire_still_acts_because_flinching_wears_off() {
    let hits = |flinches, seed| {
        let castle = castle(&[HALL, ONE, "shot_seconds=0.2", flinches]);
        let mut scene = standoff(&castle, seed);
        play(&mut scene, 20, |_| ());
        assert!(scene.stage.guards[0].times_shot > 10 && scene.stage.guards[0].flinches > 0);
        total_hits(&scene)
    };
    for seed in 0..10 {
        assert!(hits("flinches=3", seed) >= 25);
        assert_eq!(hits("flinches=inf", seed), 0);
    }
}

#[test]
fn paths_loop_backtrack_or_stop_and_guards_idle_at_each_point() {
    let stays = |route| {
        let guards = format!(
            "guards=[{{ route='{route}', points=[[1,1,1],[4,1,3],[4,4,2]], fights=false }}]"
        );
        let (castle, mut places) = (castle(&[HALL, &guards]), Vec::new());
        play(&mut scene(&castle, GUARD, 1), 25, |scene| places.push(scene.stage.guards[0].place));
        let stays = places.chunk_by(Vec2::eq).filter(|spot| spot.len() > 1).take(5);
        let stay = |spot: &[Vec2]| format!("{} {}s", spot[0].as_ivec2(), spot.len() / 20);
        Vec::from_iter(stays.map(stay)).join(", ")
    };
    assert_eq!(stays("loop"), "[1, 1] 1s, [4, 1] 3s, [4, 4] 2s, [1, 1] 1s, [4, 1] 3s");
    assert_eq!(stays("backtrack"), "[1, 1] 1s, [4, 1] 3s, [4, 4] 2s, [4, 1] 3s, [1, 1] 1s");
    assert_eq!(stays("stop"), "[1, 1] 1s, [4, 1] 3s, [4, 4] 17s");
}

#[test]
fn guard_that_never_fights_ignores_an_intruder_under_its_nose() {
    let hits = |guards| {
        let castle = castle(&[HALL, guards]);
        let mut scene = standoff(&castle, 1);
        play(&mut scene, 10, |_| ());
        total_hits(&scene)
    };
    assert!(hits(ONE) > 0);
    assert_eq!(hits(&ONE.replace("]] }", "]], fights=false }")), 0);
}

#[test]
fn guard_sees_in_its_cone_and_hears_shots_further_than_running() {
    let castle = castle(&[HALL, ONE]);
    let senses = |offset, noise| {
        let guard = &mut standoff(&castle, 1).stage.guards[0];
        guard.sense(guard.place + offset, noise, Some(&castle.level.map));
        (guard.intruder.is_some(), guard.noise.is_some())
    };
    let seen = [(7.0, 0.0), (9.0, 0.0), (2.0, 2.0), (1.0, 2.0), (-1.0, 0.0)];
    assert_eq!(seen.map(|at| senses(at.into(), None).0), [true, false, true, false, false]);
    let heard =
        [(-4.0, Noise::Running), (-6.0, Noise::Running), (11.0, Noise::Shot), (13.0, Noise::Shot)];
    let heard = heard.map(|(x, noise)| senses(vec2(x, 0.0), Some(noise)).1);
    assert_eq!(heard, [true, false, true, false]);
}

#[test]
fn wall_hides_the_intruder_until_the_script_turns_line_of_sight_off() {
    let script = "script=[{ second=3, line_of_sight=false }]";
    let castle = castle(&[HALL, "guards=[{ route='stop', points=[[13,1,0]] }]", script]);
    let (mut scene, mut seen) = (standoff(&castle, 1), Vec::new());
    scene.stage.intruder.place = vec2(17.5, 1.5);
    play(&mut scene, 4, |scene| seen.push(scene.stage.guards[0].intruder.is_some()));
    assert_eq!(seen.iter().position(|&is_seen| is_seen), Some(3 * FRAMES_A_SECOND as usize));
}

#[test]
fn guards_who_start_on_one_spot_fight_apart() {
    let castle = castle(&[HALL, FOUR, NO_SHOTS]);
    let mut scene = standoff(&castle, 1);
    let apart =
        |scene: &Scene<'_>| scene.stage.guards[0].place.distance(scene.stage.guards[3].place);
    assert_eq!(apart(&scene), 0.0);
    play(&mut scene, 10, |_| ());
    assert!(apart(&scene) > 0.8 * PERSONAL_SPACE_M, "{}", apart(&scene));
}

#[test]
fn sounds_and_animations_fire_once_for_each_action() {
    let castle =
        castle(&[HALL, "guards=[{ route='stop', points=[[3,4,0]] }]", NO_SHOTS, "tokens=0"]);
    let (mut scene, mut cues) = (standoff(&castle, 1), Vec::new());
    play(&mut scene, 10, |scene| cues.extend(scene.stage.cues.iter().map(|cue| cue.animation)));
    assert_eq!(cues, ["run", "on guard"]);
}
