//! Traces save trials in a game that ticks through a `Watch`, and do no harm where they are not sound.

use std::sync::atomic::{AtomicU64, Ordering};

use bt_evolve::chromosome::runtime::{Agent, Game, Status};
use bt_evolve::chromosome::{Library, Tree, compile};
use bt_evolve::operators::Random;
use bt_evolve::{Experiment, Outcome, Search, Technique, Trial, Watch, World};

use crate::common::*;

const NODES: &str = "
    condition red; condition green; condition odd; condition hot { float above }
    action stop; action go; action cool; action wave
    mapped { selector; guard red; guard green; guard odd; stop; go; cool; wave }
    generated { guard hot { float above min=0 max=1000 } }";

const TICKS: u64 = 40;

/// How the game departs from what a replay assumes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Quirk {
    None,
    SeedDoesNotRepeat,
    /// The condition `odd` tosses a coin from the game's own generator.
    RandomCondition,
    /// Evaluating `odd` costs a point.
    SideEffect,
    /// The game compiles `Cast::agents`, which have no probes.
    OwnCompilation,
    /// A trial is so long that its trace is cut off, and only its last ticks give points.
    Long,
}

/// In each tick one action is right: `cool` if the heat, which is at most 100, is above 70, or else the light's.
struct Crossing {
    quirk: Quirk,
    random: Random,
    is_red: bool,
    heat: f64,
    action: String,
    points: f64,
}

impl Game for Crossing {
    type Node = (String, f64);
    type Memory = ();

    fn now(&self) -> u64 {
        0
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, (name, above): &Self::Node) -> bool {
        match name.as_str() {
            "red" | "green" => self.is_red == (name == "red"),
            "hot" => self.heat > *above,
            _ => {
                self.points -= f64::from(self.quirk == Quirk::SideEffect);
                self.quirk == Quirk::RandomCondition && self.random.chance(0.5)
            }
        }
    }

    fn tick(&mut self, (name, _): &Self::Node, (): &mut ()) -> Status {
        self.action.clone_from(name);
        Status::Success
    }
}

fn crossing(quirk: Quirk) -> impl World {
    let (library, played): (Library, _) = (NODES.parse().unwrap(), AtomicU64::new(0));
    world(mining(1, NODES, &["gold"]), move |trial| {
        let agent = |tree: &Tree| {
            compile(tree, &library, |call| {
                Ok((call.name().to_owned(), call.float("above").unwrap_or(0.0)))
            })
            .map(|tree| Agent::new(&tree))
        };
        let mut agent = match quirk {
            Quirk::OwnCompilation => agent(&cast(trial).trees()[0])?,
            _ => cast(trial).compile(agent)?.remove(0),
        };
        let drift = if quirk == Quirk::SeedDoesNotRepeat {
            played.fetch_add(1, Ordering::Relaxed)
        } else {
            0
        };
        let random = Random::stream(trial.seed(), &[drift]);
        let game = &mut Crossing {
            quirk,
            random,
            is_red: false,
            heat: 0.0,
            action: String::new(),
            points: 0.0,
        };
        let mut watch = Watch::new(trial, || None);
        let idle_ticks = if quirk == Quirk::Long { 25_000 } else { 0 };
        for tick in 0..idle_ticks + TICKS {
            game.points = if tick == idle_ticks { 0.0 } else { game.points };
            (game.is_red, game.heat) = (game.random.chance(0.5), 100.0 * game.random.unit());
            watch.tick(("miner", 0), &mut agent, game);
            let right =
                if game.heat > 70.0 { "cool" } else { ["go", "stop"][usize::from(game.is_red)] };
            game.points += f64::from(std::mem::take(&mut game.action) == right);
        }
        Ok(watch.finish(Outcome::new(TICKS).with_records("miner", [[game.points]])))
    })
}

fn experiment(seed: u64, trials: u64) -> Experiment {
    let fitness = weights(&[("gold", 1.0), ("size", -0.1)]);
    let mut experiment =
        Experiment::new(crossing(Quirk::None).describe(), Tree::default(), fitness);
    let evolution = experiment.evolution_mut();
    (evolution.seed, evolution.trials, evolution.final_trials) = (seed, Some(trials), 20);
    experiment
}

/// The winner's share of all the points that there are.
fn share(search: &Search) -> f64 {
    search.summary().unwrap().best().measure("gold").unwrap() / TICKS as f64
}

/// The share of the last hundred trials of the generations that were traced.
fn traced_share((search, trials): &(Search, Vec<Trial>)) -> f64 {
    let last = &trials[..search.history().last().unwrap().trials as usize];
    last.iter().rev().take(100).filter(|trial| cast(trial).wants_trace()).count() as f64 / 100.0
}

#[test]
fn with_traces_a_search_finds_a_narrow_threshold_in_far_fewer_trials() {
    let successes = |without: &[Technique]| {
        let succeeds = |&seed: &u64| {
            let mut experiment = experiment(seed, 500);
            experiment.evolution_mut().without = without.to_vec();
            share(&searched(experiment, &crossing(Quirk::None)).0) > 0.9
        };
        (1..=10).filter(succeeds).count()
    };
    let (with, without) = (successes(&[]), successes(&[Technique::Traces]));
    assert!(with >= 8 && without <= 4, "{with} {without}");
}

#[test]
fn traces_stay_in_use_only_where_they_are_sound_and_the_search_succeeds_either_way() {
    for (quirk, is_sound) in [
        (Quirk::None, true),
        (Quirk::RandomCondition, true),
        (Quirk::OwnCompilation, true),
        (Quirk::SeedDoesNotRepeat, false),
        (Quirk::SideEffect, false),
    ] {
        let run = searched(experiment(1, 1500), &crossing(quirk));
        assert_eq!(traced_share(&run) > 0.5, is_sound, "{quirk:?}");
        assert!(share(&run.0) > 0.65, "{quirk:?}: {}", run.0.top()[0]);
        let (estimate, score) =
            (run.0.history().last().unwrap().best, run.0.summary().unwrap().best().mean());
        assert!((estimate - score).abs() < 5.0, "{quirk:?}: {estimate} {score}");
    }
}

#[test]
fn traces_that_are_cut_off_stay_in_use() {
    let run = searched(experiment(1, 200), &crossing(Quirk::Long));
    assert!(traced_share(&run) > 0.5 && share(&run.0) > 0.3, "{}", run.0.top()[0]);
}

#[test]
fn a_deterministic_game_is_not_blamed_for_the_side_effects_of_probes() {
    let touchy = crossing(Quirk::SideEffect);
    let fixed = world(touchy.describe().deterministic(), |trial| {
        touchy.play(&Trial::new(trial.id(), 7, trial.case(), trial.casts().to_vec()))
    });
    let start = tree("selector { guard red { stop }; guard odd { wave }; go }");
    let mut experiment = Experiment::new(fixed.describe(), start, weights(&[("gold", 1.0)]));
    experiment.evolution_mut().trials = Some(300);
    let run = searched(experiment, &fixed);
    assert_eq!((traced_share(&run), run.0.warnings().count()), (0.0, 0));
}

#[test]
fn a_game_that_ticks_through_no_watch_is_never_given_a_tree_with_probes() {
    let mine = world(mining(1, NODES, &["gold"]), |trial| {
        let compiled = cast(trial).compile(|tree| Ok::<_, bt_evolve::Failure>(tree.clone()))?;
        assert_eq!(compiled, cast(trial).trees());
        Ok(Outcome::new(1).with_records("miner", [[count(&compiled[0], "go").min(2) as f64]]))
    });
    assert_eq!(count(&searched(experiment(1, 300), &mine).0.top()[0], "go"), 2);
}

#[test]
fn a_resume_after_every_generation_changes_nothing_although_traces_are_in_use() {
    for quirk in [Quirk::None, Quirk::RandomCondition, Quirk::SideEffect] {
        let (whole, _) = searched(experiment(2, 400), &crossing(quirk));
        let stopped = finish_with_stops(&experiment(2, 400), &crossing(quirk));
        assert_eq!(result(&stopped), result(&whole));
        let [one, other] =
            [whole, stopped].map(|search| serde_json::to_string(&search.checkpoint()).unwrap());
        assert!(one == other, "{quirk:?}");
    }
}
