//! GP-BT and its pruning, in a corridor that can be stepped.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bt_evolve::chromosome::runtime::{Game, Status};
use bt_evolve::chromosome::{Call, Diagnostic, Diagnostics, Library, Tree};
use bt_evolve::{
    Ask, AskTell, BreadthFirstPruning, Case, Description, Ending, Experiment, Failure, Loadable,
    Outcome, Role, Search, Starter, Stepped, Trial, World, WorldTable,
};

use crate::common::{
    Mine, assert_mentions, cast, count, evaluated, finish, finish_with_stops, play_one, result,
    searched, tree,
};

const NODES: &str = "
    condition alarm; condition beam; condition hurdle; condition pipe
    action walk; action crawl; action hop; action hide
    mapped { parallel; reactive_selector; beam; hurdle; pipe; walk; crawl; hop }";

const SAFE: &str = "reactive_sequence { alarm; hide }";

/// Each case is a row of cells. `.` takes `walk`, a beam (`b`) or a pipe (`p`) takes `crawl`, and a hurdle
/// (`h`) both `walk` and `hop`. `!` makes the game panic. In a noisy corridor the seed turns the row.
#[derive(Clone)]
struct Corridor {
    library: Library,
    rows: Vec<String>,
    is_noisy: bool,
    counts: Arc<Counts>,
}

#[derive(Default)]
struct Counts {
    frames: AtomicU64,
    alarms: AtomicU64,
    /// The frames in which the walker hid without an alarm, or did anything else in one.
    lapses: AtomicU64,
}

#[derive(Clone)]
struct Walk {
    cells: Vec<u8>,
    place: usize,
    frame: u64,
    done: Vec<String>,
}

impl Game for Walk {
    type Node = String;
    type Memory = ();

    fn now(&self) -> u64 {
        self.frame
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, name: &String) -> bool {
        match name.as_str() {
            "alarm" => self.frame % 4 == 2,
            name => self.cells.get(self.place) == name.as_bytes().first(),
        }
    }

    fn tick(&mut self, name: &String, (): &mut ()) -> Status {
        self.done.push(name.clone());
        Status::Running
    }
}

impl Stepped for Corridor {
    type Episode = Walk;

    fn library(&self) -> &Library {
        &self.library
    }

    fn bind(&self, call: Call<'_>) -> Result<String, Diagnostic> {
        Ok(call.name().to_owned())
    }

    fn begin(&self, case: &str, seed: u64) -> Result<Walk, Failure> {
        let mut cells = case.as_bytes().to_vec();
        cells.rotate_left(if self.is_noisy { seed as usize % case.len() } else { 0 });
        Ok(Walk { cells, place: 0, frame: 0, done: Vec::new() })
    }

    fn step(&self, walk: &mut Walk) -> Result<Option<Ending>, Failure> {
        let (is_alarm, mut done) = (walk.check(&"alarm".into()), std::mem::take(&mut walk.done));
        self.counts.frames.fetch_add(1, Relaxed);
        self.counts.alarms.fetch_add(is_alarm.into(), Relaxed);
        self.counts.lapses.fetch_add((is_alarm != (done == ["hide"])).into(), Relaxed);
        done.sort();
        done.dedup();
        walk.frame += 1;
        walk.place += usize::from(match walk.cells[walk.place] {
            b'.' => done == ["walk"],
            b'h' => done == ["hop", "walk"],
            b'!' => panic!("the floor gives way"),
            _ => done == ["crawl"],
        });
        let is_late = walk.frame >= 60;
        let won = (walk.place == walk.cells.len()).then_some(Ending::Won);
        Ok(won.or(is_late.then_some(Ending::Lost)))
    }

    fn record(&self, walk: &Walk) -> impl AsRef<[f64]> {
        [walk.place as f64]
    }
}

impl World for Corridor {
    fn describe(&self) -> Description {
        let role = Role::new("walker", 1, self.library.clone(), ["cells"].into_iter().collect());
        let cases = self.rows.iter().map(Case::from);
        let description = Description::new(role).with_cases(cases).stepped(self.clone());
        if self.is_noisy { description } else { description.deterministic() }
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        self.play_episodes(trial)
    }
}

impl Loadable for Corridor {
    fn starter() -> Starter {
        let experiment = "
            evolution = { preset = 'gp-bt', start = 'safe.kdl', window = 3, final_trials = 4 }
            fitness = { cells = 1 }";
        Starter::new(experiment).with_file("safe.kdl", SAFE)
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let (rows, is_noisy) = (table.take_list("rows")?, table.take("noisy")? == Some(true));
        Ok(Self { library: NODES.parse()?, rows, is_noisy, counts: Arc::default() })
    }
}

fn load(rows: &[&str], settings: &[&str]) -> (Experiment, Corridor) {
    let settings = settings.iter().map(|&setting| setting.to_owned());
    let settings = Vec::from_iter(settings.chain([format!("world.rows={rows:?}")]));
    Experiment::load(None, &settings).unwrap()
}

fn grow(rows: &[&str], settings: &[&str]) -> (Search, Corridor) {
    let (experiment, world) = load(rows, settings);
    (searched(experiment, &world).0, world)
}

fn winner(search: &Search) -> (Tree, f64) {
    let summary = search.summary().unwrap();
    (summary.best().tree().clone(), summary.best().mean())
}

#[test]
fn single_actions_and_a_bred_one_get_the_walker_through() {
    for seed in 1..=10 {
        let (search, _) = grow(&["..b..h..b.h."], &[&format!("evolution.seed={seed}")]);
        let (best, cells) = winner(&search);
        assert_eq!((cells, count(&best, "parallel")), (12.0, 1), "{best}");
        assert!(search.history().len() < 30, "it must end once it wins");
    }
}

#[test]
fn the_best_tree_outlives_a_state_that_is_set_aside() {
    for noisy in ["world.noisy=false", "world.noisy=true"] {
        let (before, _) = grow(&["..b..h..b.h."], &[noisy, "evolution.generations=12"]);
        let json = serde_json::to_string(&before.checkpoint()).unwrap().replace("growth", "other");
        let budget = format!("evolution.generations={}", before.history().len() + 1);
        let (experiment, world) = load(&["..b..h..b.h."], &[noisy, &budget]);
        let mut after = Search::resume(experiment, serde_json::from_str(&json).unwrap()).unwrap();
        finish(&mut after, &world);
        assert_eq!((winner(&before).1, winner(&after).1), (12.0, 12.0), "{noisy}");
    }
}

#[test]
fn nothing_is_bred_where_a_single_action_helps() {
    let (experiment, world) = load(&["..b..b."], &[]);
    let (_, trials) = searched(experiment, &world);
    let trees = Vec::from_iter(trials.iter().flat_map(|trial| cast(trial).trees()));
    assert!(trees.iter().any(|tree| count(tree, "crawl") == 1));
    assert!(trees.iter().all(|tree| count(tree, "parallel") == 0));
}

#[test]
fn action_that_is_there_already_gets_no_second_branch() {
    let (experiment, world) = load(&["..b..p.."], &[]);
    let mut search = Search::new(experiment).unwrap();
    while search.progress() < 1.0 {
        play_one(&mut search, &world).unwrap();
    }
    let grown = search.top().remove(0);
    assert_eq!(["crawl", "beam", "pipe"].map(|name| count(&grown, name)), [1; 3], "{grown}");
}

#[test]
fn safe_subtree_takes_over_in_the_very_tick_while_learning_and_after() {
    // Only the safe subtree may hide.
    let (experiment, world) = load(&["..b..h..p.h."], &["library.exclude=['hide']"]);
    let (mut search, mut in_lessons) = (Search::new(experiment.clone()).unwrap(), 0);
    let Counts { alarms, lapses, .. } = &*world.counts;
    while let Ask::Trial(trial) = search.ask() {
        let (outcome, before) = (world.play(&trial), alarms.load(Relaxed));
        search.tell(trial.id(), outcome).unwrap();
        in_lessons += alarms.load(Relaxed) - before;
    }
    let (best, cells) = winner(&search);
    assert!(in_lessons > 20, "{in_lessons}");
    assert_eq!((cells, lapses.load(Relaxed)), (12.0, 0));
    // It earns nothing, and still the pruning has left it.
    assert_eq!(Tree::new(best.root().children()[0].clone()).unlocked(), tree(SAFE));

    let remembering = best.to_string().replacen("reactive_selector", "selector", 1);
    evaluated(&experiment, &[&remembering], &world);
    assert!(lapses.load(Relaxed) > 0, "a root that is not reactive must be caught");
}

fn starting_with(text: &str) -> (Search, Corridor) {
    let folder = tempfile::tempdir().unwrap();
    let start = folder.path().join("start.kdl");
    std::fs::write(&start, text).unwrap();
    let (experiment, world) = load(&["..b."], &[&format!("evolution.start={:?}", start.display())]);
    (Search::new(experiment).unwrap(), world)
}

#[test]
fn start_tree_of_the_grown_form_is_safe_up_to_its_last_lock() {
    let (mut search, world) = starting_with(
        "reactive_selector {
            reactive_sequence { pipe; hop }
            reactive_sequence _lock=branch { alarm; hide }
            walk
        }",
    );
    finish(&mut search, &world);
    let (best, cells) = winner(&search);
    let counts = ["hop", "hide", "walk"].map(|name| count(&best, name));
    assert_eq!((cells, counts), (4.0, [1; 3]), "{best}");
}

#[test]
fn safe_subtree_that_never_gives_way_is_an_error() {
    let (mut search, world) = starting_with("walk");
    assert_mentions(play_one(&mut search, &world).unwrap_err(), &["never gives way"]);
}

#[test]
fn win_ends_the_search_though_the_tree_pauses_for_a_window() {
    // Every alarm is such a pause.
    let (search, _) = grow(&["......"], &["evolution.window=1"]);
    assert!(winner(&search).1 == 6.0 && search.history().len() < 10);
}

#[test]
fn one_tree_learns_all_cases() {
    let (search, _) = grow(&[".b.b", ".h..", "p..p"], &[]);
    assert_eq!(winner(&search).1, 4.0);
}

#[test]
fn noisy_world_is_learned_on_changing_seeds() {
    let (search, _) = grow(&["..b..h.."], &["world.noisy=true", "evolution.generations=40"]);
    assert_eq!((winner(&search).1, search.history().len()), (8.0, 40));
}

#[test]
fn every_frame_is_counted_and_the_budget_in_frames_ends_the_search() {
    let (search, world) = grow(&["..b..h..p.h."], &[]);
    let summary = serde_json::to_value(search.summary().unwrap()).unwrap();
    let parts = ["/agent_steps", "/pruning/agent_steps", "/scoring_agent_steps"];
    let counted: u64 = parts.iter().map(|at| summary.pointer(at).unwrap().as_u64().unwrap()).sum();
    assert_eq!(counted, world.counts.frames.load(Relaxed));

    let budget = search.history().last().unwrap().agent_steps;
    let (short, _) = grow(&["..b..h..p.h."], &[&format!("evolution.agent_steps={budget}")]);
    let generations = short.history().len();
    assert!((2..search.history().len()).contains(&generations), "{generations}");
    assert_eq!(short.history(), &search.history()[..generations]);
}

#[test]
fn resuming_after_every_generation_changes_nothing() {
    for settings in [&[][..], &["world.noisy=true", "evolution.generations=12"]] {
        let (experiment, world) = load(&["..b..h.", "p.h."], settings);
        let (straight, _) = grow(&["..b..h.", "p.h."], settings);
        assert_eq!(result(&finish_with_stops(&experiment, &world)), result(&straight));
    }
}

#[test]
fn game_that_panics_in_a_lesson_gives_an_error_with_the_case_and_the_tree() {
    let (experiment, world) = load(&[".!"], &[]);
    let mut search = Search::new(experiment).unwrap();
    let error = play_one(&mut search, &world).unwrap_err();
    assert_mentions(error, &["a lesson", "case `.!`", "the floor gives way", "hide"]);
    assert!(search.history().is_empty());
}

#[test]
fn world_that_cannot_be_stepped_is_refused() {
    let error = Experiment::load::<Mine>(None, &["evolution.preset=gp-bt".to_owned()]).unwrap_err();
    assert_mentions(error, &["stepped, saved and restored"]);
}

const PRUNED: &str = "reactive_selector { reactive_sequence { beam; crawl }; walk }";

fn pruned(text: &str) -> Tree {
    let (experiment, world) = load(&["..b."], &[]);
    let mut pruning = BreadthFirstPruning::new(experiment, tree(text)).unwrap();
    finish(&mut pruning, &world);
    pruning.tree().clone()
}

#[test]
fn pruning_deletes_whatever_costs_no_reward() {
    let padded = "reactive_selector {
        reactive_sequence { hurdle; hop }
        reactive_sequence { beam; invert { pipe }; crawl }
        walk
    }";
    assert_eq!(pruned(padded), tree(PRUNED));
}

#[test]
fn pruning_tries_a_shallow_branch_before_a_deep_one() {
    // Either way to crawl would do. The deeper one comes first in the text.
    let twice = "reactive_selector {
        reactive_selector { reactive_sequence { beam; crawl }; reactive_sequence { invert { beam }; walk } }
        crawl
    }";
    let (experiment, world) = load(&["..b."], &[]);
    let trials = finish(&mut BreadthFirstPruning::new(experiment, tree(twice)).unwrap(), &world);
    let sizes = trials.iter().map(|trial| cast(trial).trees()[0].size());
    // The whole tree plays twice, to check that the world is deterministic.
    assert_eq!(Vec::from_iter(sizes.take(5)), [10, 10, 2, 9, 6]);
    assert_eq!(pruned(twice), tree(PRUNED));
}
