//! Tests of whole trials.

use bt_chromosome::{Source, Tree};
use survival_sim::{Arena, Map, Rules, Simulation, TreeBrain, hand_made_trees, start_tree};

fn arena(map: &Map, change: impl FnOnce(&mut Rules)) -> Arena {
    let mut rules = Rules::default();
    change(&mut rules);
    Arena::new(map, &rules).unwrap()
}

fn medium() -> Arena {
    arena(&Map::builtin("medium").unwrap(), |_| ())
}

/// Starts a trial in which the trees are assigned to the zombies in rotation.
fn trial<'a>(arena: &'a Arena, trees: &[Tree], seed: u64) -> Simulation<'a, TreeBrain> {
    let trees: Vec<_> = trees.iter().map(|tree| survival_sim::compile(tree).unwrap()).collect();
    let brains = trees.iter().cycle().take(arena.zombies()).map(TreeBrain::new);
    Simulation::new(arena, brains.collect(), seed)
}

/// Parses a map made of `header` and `count` obstacles, each given as `[x, y, width, height]`.
fn generated_map(header: &str, count: u32, obstacle: impl Fn(f64) -> [f64; 4]) -> Map {
    let mut text = header.to_owned();
    for [x, y, width, height] in (0..count).map(f64::from).map(obstacle) {
        text += &format!("\nobstacle x={x} y={y} width={width} height={height}");
    }
    Map::parse(&Source::new("generated", &text)).unwrap()
}

fn mixed_trees() -> Vec<Tree> {
    let blunt = "selector {
        guard has_enemy abort=both { keep_in_cone target=enemy { move_toward target=enemy } }
        sequence { pick_waypoint; time_limit 7 { move_toward target=waypoint }; face target=waypoint }
    }";
    hand_made_trees().map(|(_, tree)| tree).into_iter().chain([blunt.parse().unwrap()]).collect()
}

fn mean_score(arena: &Arena, tree: &Tree, trials: u64) -> f64 {
    let scorer = survival_sim::fitness().scorer(&survival_sim::measures()).unwrap();
    let total = |seed| {
        let mut trial = trial(arena, std::slice::from_ref(tree), seed);
        trial.run();
        trial.ledger().records().map(|record| scorer.score(record, tree.size())).sum::<f64>()
    };
    (0..trials).map(total).sum::<f64>() / (trials as f64 * arena.zombies() as f64)
}

#[test]
fn the_data_has_the_papers_counts() {
    let count = |name| {
        let map = Map::builtin(name).unwrap();
        (map.size(), map.obstacles().len(), map.waypoints().len(), arena(&map, |_| ()).zombies())
    };
    assert_eq!(count("small"), ([26.0, 24.0], 12, 22, 20));
    assert_eq!(count("medium"), ([52.0, 48.0], 48, 88, 50));
    assert_eq!(count("large"), ([126.0, 112.0], 20, 37, 40));
    assert_eq!(hand_made_trees().map(|(_, tree)| tree.size()), [20, 7, 10]);
    let library = survival_sim::library();
    assert_eq!((library.mapped().len(), library.generated().len()), (2 + 8 + 13, 4 + 5));
}

#[test]
fn the_start_tree_scores_little_more_than_its_penalties() {
    // It never moves, but it strikes at and loses humans who pass close by.
    let score = mean_score(&medium(), &start_tree(), 4);
    assert!((-2450.0..-2250.0).contains(&score), "{score}");
    let alone = arena(&Map::builtin("medium").unwrap(), |rules| rules.humans = 0);
    assert_eq!(mean_score(&alone, &start_tree(), 1), -2450.0);
}

#[test]
fn the_hand_made_trees_rank_as_in_the_paper() {
    let [r1, r2, r3] = hand_made_trees().map(|(_, tree)| mean_score(&medium(), &tree, 30));
    assert!(1000.0 < r1 && r1 < r3 && r3 < r2 && r2 < 1600.0, "{r1} {r2} {r3}");
}

#[test]
fn no_body_ever_overlaps_an_obstacle_or_the_edge() {
    for map in Map::builtin_names().map(|name| Map::builtin(name).unwrap()) {
        let crowded = arena(&map, |rules| (rules.zombies, rules.humans) = (Some(150), 30));
        let mut trial = trial(&crowded, &mixed_trees(), 1);
        while trial.step() {
            for [x, y] in trial.zombies().chain(trial.humans()).map(|figure| figure.position) {
                let [width, height] = map.size();
                assert!(x.min(y).min(width - x).min(height - y) > 0.419);
                for [left, top, width, height] in map.obstacles() {
                    let gap =
                        (x - x.clamp(left, left + width)).hypot(y - y.clamp(top, top + height));
                    assert!(gap > 0.419, "({x}, {y}) is {gap} from an obstacle");
                }
            }
        }
    }
}

#[test]
fn a_lone_zombie_never_gets_stuck_on_its_way() {
    let tour = "sequence { pick_waypoint; time_limit 300 { move_to target=waypoint } }";
    let tree: Tree = format!("until_failure {{ {tour} }}").parse().unwrap();
    let corners = "waypoint x=1 y=1; waypoint x=269 y=1; waypoint x=1 y=119; waypoint x=269 y=119";
    let wall = |i: f64| {
        let stretch = i % 2.0 * 14.0;
        [5.0 + i * 37.0 % 240.0, 5.0 + i * 53.0 % 89.0, 1.0 + stretch, 15.0 - stretch]
    };
    let header = format!("size width=270 height=120; zombies 1; {corners}");
    let maze = generated_map(&header, 200, wall);
    for map in Map::builtin_names().map(|name| Map::builtin(name).unwrap()).chain([maze]) {
        let lonely = arena(&map, |rules| {
            (rules.zombies, rules.humans, rules.trial_seconds) = (Some(1), 0, 30_000.0)
        });
        let mut trial = trial(&lonely, std::slice::from_ref(&tree), 1);
        while trial.step() {
            assert!(trial.brains()[0].is_running(), "{:?}", trial.zombies().next());
        }
    }
}

#[test]
fn a_step_allocates_nothing() {
    let arena = medium();
    let mut trial = trial(&arena, &mixed_trees(), 1);
    assert_eq!(allocation_counter::measure(|| trial.run()).count_total, 0);
}

#[test]
fn thousands_of_bodies_and_obstacles_are_no_trouble() {
    let post = |i: f64| [2.0 + i % 50.0 * 6.0, 2.0 + (i / 50.0).floor() * 6.0, 1.0, 1.0];
    let map = generated_map("size width=300 height=300; zombies 2000", 2500, post);
    let forest = arena(&map, |rules| (rules.humans, rules.trial_seconds) = (200, 20.0));
    let r2 = &hand_made_trees()[1].1;
    assert!(mean_score(&forest, r2, 1) > 0.0);
}

/// If this hash changes, so has the game, and every figure in the docs must be measured again.
#[test]
fn a_trial_is_the_same_on_every_machine() {
    let arena = medium();
    let mut trial = trial(&arena, &mixed_trees(), 42);
    trial.run();
    let ledger = trial.ledger();
    let positions = trial.zombies().chain(trial.humans()).flat_map(|figure| figure.position);
    let papers_measures = ledger.records().flat_map(|record| &record[..9]);
    let numbers = papers_measures.copied().chain(positions.map(f64::from));
    let hash = numbers
        .fold(0u64, |hash, x| (hash.rotate_left(23) ^ x.to_bits()).wrapping_mul(0x100_0000_01b3));
    assert_eq!(format!("{hash:016x}"), "1e7c48fd767c9789");
}

#[test]
fn bad_maps_are_refused_with_their_line() {
    let check = |more: &str, cause: &str, line: u32| {
        let source =
            Source::new("yard.kdl", &format!("size width=10 height=10\nzombies 2\n{more}"));
        let error =
            Map::parse(&source).and_then(|map| Arena::new(&map, &Rules::default())).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.location().unwrap().line_and_column().unwrap().0, line);
    };
    check("obstacle x=0.5 y=0.5 width=9 height=9", "no free space", 1);
    check("obstacle x=2 y=2 width=2 height=2\nwaypoint x=3 y=3", "no body can stand", 4);
    check("obstacle x=20 y=2 width=2 height=2", "outside the map", 3);
    check("obstacle x=2 y=2 width=-2 height=2", "`width` must be", 3);
    check("obstacle 2 2 2 2", "takes x=", 3);
    check("waypiont x=1 y=1", "`waypoint`?", 3);
    check("zombies 3", "twice", 3);
    check("version 2", "upgrade", 3);
}

#[test]
fn large_obstacles_that_lie_over_each_other_still_block() {
    let slab = |i| [5.0 + i / 100.0, 5.0, 9000.0, 9000.0];
    let map = generated_map("size width=10000 height=10000; zombies 5", 2000, slab);
    let slabs = arena(&map, |rules| rules.trial_seconds = 1.0);
    let mut trial = trial(&slabs, &mixed_trees(), 1);
    trial.run();
    let is_clear = |place: [f32; 2]| place.iter().any(|at| !(5.0..9005.0).contains(at));
    assert!(trial.humans().all(|human| is_clear(human.position)));
}
