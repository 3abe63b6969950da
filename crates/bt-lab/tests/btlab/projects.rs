//! Which experiment a command uses, and which folder a run gets.

use std::fs;
use std::process::Stdio;

use crate::{Lab, assert_says};

const SHORT: &str = "--set evolution.generations=1 --set evolution.final_trials=1 \
    --set evolution.report_trials=0 --set evolution.population=4";

/// Writes an experiment of short trials, whose only fitness term has the name `term`.
fn project(lab: &Lab, folder: &str, term: &str) {
    let world = "[world]\nmap = 'small'\ntrial_seconds = 1";
    let text = format!("{world}\n[fitness]\n{term} = {{ measure = 'alive', weight = 1 }}");
    lab.write(&format!("{folder}/experiment.toml"), &text);
    lab.write(&format!("{folder}/manual/tree.kdl"), "wander");
}

/// Returns a lab with the projects `p` and `q`, whose fitness terms are `ours` and `theirs`.
fn two_projects() -> Lab {
    let lab = Lab::new();
    project(&lab, "p", "ours");
    project(&lab, "q", "theirs");
    lab
}

#[test]
fn evolve_and_sweep_take_the_experiment_that_they_run_in() {
    let lab = two_projects();
    let [_, said] = lab.ends_in("p/manual", 0, &format!("evolve {SHORT}"));
    assert_says(&said, &["using the experiment ../experiment.toml"]);
    assert_says(&lab.read("p/manual/runs/1/experiment.toml"), &["[fitness.ours]"]);

    lab.run(&format!("evolve p --out run --set world.humans=11 {SHORT}"));
    lab.ends_in("run/top", 0, "sweep --vary world.trial_seconds=2 --repeats 1 --out ../../grid");
    assert_says(&lab.read("grid/runs/1-1/experiment.toml"), &["humans = 11", "[fitness.ours]"]);

    let built_in = format!("evolve built-in --out plain --set world.trial_seconds=1 {SHORT}");
    assert_says(&lab.ends_in("p", 0, &built_in)[1], &["using the built-in experiment"]);
    assert_says(&lab.read("p/plain/experiment.toml"), &["[fitness.chasing]"]);
}

#[test]
fn a_tree_goes_by_the_folder_that_holds_it_before_the_current_one() {
    let lab = two_projects();
    lab.run(&format!("evolve q --out p/run {SHORT}"));
    lab.write("loose.kdl", "wander");
    for (command, term, file) in [
        ("eval manual/tree.kdl", "ours", "experiment.toml"),
        ("eval ../loose.kdl", "ours", "experiment.toml"),
        ("eval ../q/manual/tree.kdl", "theirs", "../q/experiment.toml"),
        ("eval run/top/1.kdl ../loose.kdl", "theirs", "run/experiment.toml"),
        ("eval run/best.kdl --experiment .", "ours", "./experiment.toml"),
        ("simplify run/best.kdl", "theirs", "run/experiment.toml"),
    ] {
        let said = lab.ends_in("p", 0, &format!("{command} --trials 2")).concat();
        assert_says(&said, &[term, &format!("using the experiment {file}")]);
    }
}

#[test]
fn trees_of_several_experiments_are_compared_only_where_those_agree() {
    let lab = two_projects();
    lab.run(&format!("evolve p --out same --seed 9 {SHORT}"));
    lab.run(&format!("evolve p --out crowded --set world.humans=11 {SHORT}"));
    let [_, said] = lab.ends(0, "eval same/best.kdl p/manual/tree.kdl");
    assert_says(&said, &["using the experiment same/", "p/experiment.toml has the same world"]);
    let both = "eval same/best.kdl crowded/best.kdl";
    lab.fails(both, &["`crowded/experiment.toml`, which differ in the world", "--experiment"]);
    lab.run(&format!("{both} --experiment crowded"));
    lab.run(&format!("{both} --set world.humans=2"));
    lab.fails("eval p/manual/tree.kdl q/manual/tree.kdl", &["differ in the fitness"]);
}

#[test]
fn an_unrelated_experiment_further_up_is_not_taken_and_a_broken_one_is_named() {
    let lab = Lab::new();
    lab.write("up/down/tree.kdl", "wander");
    let check = |code| lab.ends(code, "check up/down/tree.kdl")[1].clone();
    lab.write("up/experiment.toml", "version = 3\n[model]\nlayers = 4");
    assert_says(&check(0), &["passing over up/experiment.toml", "using the built-in"]);
    lab.write("up/experiment.toml", "[world]\ntrail = 'santafe.trl'");
    assert_says(&check(1), &["up/experiment.toml:2:1", "another game's", "--library"]);
    lab.fails("eval up/down/tree.kdl", &["another game's", "`built-in`"]);
    lab.run("check up/down/tree.kdl --experiment built-in");
    lab.write("up/experiment.toml", "[world");
    assert_says(&check(1), &["not valid TOML"]);

    #[cfg(unix)]
    {
        let for_everybody = std::os::unix::fs::PermissionsExt::from_mode(0o1777);
        fs::set_permissions(lab.path("up"), for_everybody).unwrap();
        assert_says(&check(0), &["may be someone else's", "using the built-in"]);
    }
    fs::create_dir(lab.path("up/down/.git")).unwrap();
    assert_eq!(check(0), "using the built-in experiment\n");
}

#[test]
fn another_engines_experiment_gives_the_nodes_and_plays_no_trials() {
    let lab = Lab::new();
    lab.write("mine/experiment.toml", "[world]\nnodes = 'nodes.kdl'\nmeasures = ['ore']");
    lab.write("mine/nodes.kdl", "action dig; mapped { dig }");
    lab.write("mine/miner.kdl", "sequence { sequence { dig } }");
    lab.write("zombie.kdl", "wander");
    lab.run("check mine/miner.kdl zombie.kdl");
    lab.run("compile mine/miner.kdl");
    assert_eq!(lab.json("simplify mine/miner.kdl")["tree"], "dig");
    lab.fails("eval mine/miner.kdl", &["has no `world.command`"]);
}

#[test]
fn a_mistake_in_the_start_tree_keeps_no_other_tree_from_being_checked() {
    let lab = two_projects();
    lab.write("p/start.kdl", "selector {");
    let [out, said] = lab.ends(1, "check p/start.kdl p/manual/tree.kdl");
    assert_eq!(out, "p/manual/tree.kdl: ok, 1 node\n");
    assert_eq!(said.matches("using the experiment p/experiment.toml").count(), 1, "{said}");
}

#[test]
fn a_resume_takes_the_runs_own_experiment_and_a_refusal_advises_something_else() {
    let lab = two_projects();
    lab.run(&format!("evolve q --out p/run {SHORT}"));
    assert_says(&lab.ends_in("p", 0, "evolve --out run --resume")[0], &["theirs"]);
    assert_says(&lab.ends_in("p/run/top", 0, "evolve --resume")[1], &["resuming after"]);

    let resume = "evolve --out p/run --resume";
    lab.fails(&format!("{resume} --seed 2"), &[&format!("{resume}` alone")]);
    let edited = lab.read("p/run/experiment.toml").replace("seed = 1", "seed = 2");
    lab.write("p/run/experiment.toml", &edited);
    let [_, said] = lab.ends(1, resume);
    assert_says(&said, &["`evolution.seed` differs", "has been edited", "evolve p/run`"]);
    assert!(!said.contains("--resume"), "{said}");
    for command in ["evolve", "sweep", "paper"] {
        lab.fails(&format!("{command} --out q --resume"), &["to resume", "has no --resume"]);
    }
}

#[test]
fn runs_and_sweeps_that_start_together_each_get_a_folder() {
    let lab = Lab::new();
    project(&lab, ".", "ours");
    let sweep = "sweep --vary world.humans=1 --repeats 1";
    let start = |command| {
        let mut command = lab.command(&format!("{command} --threads 1 {SHORT}"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in ["evolve", "evolve", "evolve", "evolve", sweep, sweep].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert!((1..=4).all(|run| lab.has(&format!("runs/{run}/best.kdl"))));
    assert!(lab.has("runs/sweep/sweep.csv") && lab.has("runs/sweep-2/sweep.csv"));
    lab.notes("sweep --resume", &["the sweep is in runs/sweep-2"]);
    lab.fails("evolve --set evolution.trials=1", &["too low"]);
    assert!(!lab.has("runs/5"));
}

#[test]
fn a_study_keeps_its_projects_experiment_and_another_study_gets_another_folder() {
    let lab = Lab::new();
    project(&lab, ".", "ours");
    let paper = format!("paper --runs 1 {SHORT}");
    lab.notes(&paper, &["using the experiment experiment.toml"]);
    lab.notes(&paper, &["runs/paper: 54 of 54"]);
    let results = lab.read("runs/paper/results.csv");

    lab.write("experiment.toml", &lab.read("experiment.toml").replace("weight = 1", "weight = 2"));
    lab.notes(&paper, &["runs/paper-2: 0 of 54"]);
    assert_ne!(lab.read("runs/paper-2/results.csv"), results);
    fs::remove_dir_all(lab.path("runs/paper/runs/small-3")).unwrap();
    lab.run("paper --out runs/paper --resume");
    assert_eq!(lab.read("runs/paper/results.csv"), results);
}
