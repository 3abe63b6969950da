//! A game that its experiment describes, played through a tally.

use bt_evolve::chromosome::runtime::{NodeId, Tree};
use bt_evolve::{Ask, AskTell, Experiment, External, Run, Search, Starter, Tally, World};

use crate::common::{assert_mentions, next_trial};

const EXPERIMENT: &str = "
    [world]
    role = 'wolf'
    nodes = 'wolf.kdl'
    agents = 3
    measures = ['bites']
    trial_measures = ['seconds']
    held_out = ['swamp']
    roles.sheep = { nodes = 'sheep.kdl', measures = ['grass'], agents = 2 }
    game = { speed = 2.5 }
    [evolution]
    trials = 300
    final_trials = 3
    report_trials = 2
    [fitness]
    bites = 1
    [roles.sheep]
    mode = 'fixed'";

fn load(settings: &[&str]) -> Result<(Experiment, External), String> {
    let starter = Starter::new(EXPERIMENT)
        .with_file("wolf.kdl", "action bite; action howl; mapped { bite; howl; }")
        .with_file("sheep.kdl", "action graze");
    let settings = Vec::from_iter(settings.iter().map(|setting| format!("world.{setting}")));
    Experiment::load_over(starter, None, &settings).map_err(|error| error.to_string())
}

fn first_tally() -> Tally {
    let (experiment, world) = load(&[]).unwrap();
    Tally::new(&world.describe(), next_trial(&mut Search::new(experiment).unwrap())).unwrap()
}

#[test]
fn run_folder_holds_all_that_describes_the_game() {
    let (folder, (experiment, world)) = (tempfile::tempdir().unwrap(), load(&[]).unwrap());
    let mut run = Run::start(&folder, experiment).unwrap();
    while let Ask::Trial(trial) = run.ask() {
        let (id, mut tally) = (trial.id(), Tally::new(&world.describe(), trial).unwrap());
        for wolf in [0, 1, 2].map(|place| ("wolf", place)) {
            let bytes = tally.tree(wolf).unwrap();
            let tree = Tree::from_bytes(bytes, |node| Ok(node.name() == "bite")).unwrap();
            let bites = (0..tree.size() as u32).any(|id| tree.node(NodeId::new(id)) == Some(&true));
            tally.set(wolf, "bites", f64::from(bites)).unwrap();
        }
        run.tell(id, Ok(tally.finish())).unwrap();
    }
    assert_eq!(run.summary().unwrap().best().held_out().unwrap().mean(), 1.0);
    drop(run);

    let (again, world) = Experiment::load::<External>(Some(folder.path()), &[]).unwrap();
    assert_eq!(world.settings::<serde_json::Value>().unwrap()["speed"], 2.5);
    let (without_files, _) =
        Experiment::load_over::<External>(again.to_starter(), None, &[]).unwrap();
    Run::resume(&folder, without_files).unwrap();
}

#[test]
fn measure_of_the_trial_goes_to_every_agent_of_the_role() {
    let mut tally = first_tally();
    tally.add(("wolf", 1), "bites", 2.0).unwrap();
    tally.add(("wolf", 1), "seconds", 7.0).unwrap();
    tally.add(("sheep", 0), "grass", 1.0).unwrap();
    let outcome = tally.finish();
    assert_eq!(Vec::from_iter(outcome.records("wolf")), [[0.0, 7.0], [2.0, 7.0], [0.0, 7.0]]);
    assert_eq!(Vec::from_iter(outcome.records("sheep")), [[1.0], [0.0]]);
}

#[test]
fn wrong_role_place_or_measure_is_an_error() {
    for (agent, measure, cause) in [
        (("wolfe", 0), "bites", "did you mean `wolf`"),
        (("wolf", 3), "bites", "the trial has 3"),
        (("wolf", 0), "bits", "did you mean `bites`"),
    ] {
        assert_mentions(first_tally().add(agent, measure, 1.0).unwrap_err(), &[cause]);
    }
}

#[test]
fn faulty_description_is_refused_with_its_key() {
    for (setting, cause) in [
        ("agents=0", "`world.agents` must be from 1"),
        ("measures=['bites', 'seconds']", "each once"),
        ("roles.sheep.measures=[]", "`world.roles.sheep.measures` must list"),
        ("roles.fox={ measures=['a'] }", "`world.roles.fox.nodes` must name"),
        ("roles.wolf={}", "cannot have one called `wolf`"),
        ("mesures=[]", "did you mean `measures`"),
    ] {
        assert_mentions(load(&[setting]).unwrap_err(), &[cause]);
    }
}
