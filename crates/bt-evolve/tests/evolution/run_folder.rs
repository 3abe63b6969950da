//! What a run leaves on disk, and what it leaves alone.

use std::fs;
use std::path::Path;

use bt_evolve::{Ask, AskTell, Error, Experiment, Run, World};

use crate::common::{self, Mine, finish, load};

fn run(folder: &Path, settings: &[&str]) {
    let (experiment, mine) = load(settings);
    finish(&mut Run::start(folder, experiment).unwrap(), &mine);
}

fn results(folder: &Path) -> [String; 3] {
    ["best.kdl", "top/1.kdl", "generations.csv"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

#[test]
fn a_folder_can_repeat_its_run_after_the_inputs_are_gone() {
    let [inputs, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let (tree, survey) = (inputs.path().join("déjà vu.kdl"), inputs.path().join("survey.txt"));
    fs::write(&tree, "sequence { dig }").unwrap();
    fs::write(&survey, "gold below").unwrap();
    let paths = [
        format!("evolution.references=['{}']", tree.display()),
        format!("world.survey={}", survey.display()),
    ];
    run(first.path(), &[&paths[0], &paths[1], "fitness.gold.curve=[]", "evolution.seed=7"]);
    drop(inputs);

    let (experiment, mine) =
        Experiment::load::<Mine>(Some(&Run::experiment_file(&first)), &[]).unwrap();
    assert_eq!(experiment.references().next().unwrap().0, "déjà vu");
    assert!(Run::resume(&first, experiment.clone()).is_ok());
    finish(&mut Run::start(&second, experiment).unwrap(), &mine);
    assert_eq!(results(first.path()), results(second.path()));
    assert_eq!(results(first.path())[2].lines().count(), 11);
}

#[test]
fn a_run_is_never_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &[]);
    let before = results(folder.path());
    assert!(matches!(Run::start(&folder, load(&[]).0), Err(Error::RunExists(_))));
    assert!(matches!(
        Run::resume(&folder, load(&["evolution.seed=2"]).0),
        Err(Error::Changed { .. })
    ));
    assert_eq!(results(folder.path()), before);

    let replacing = Run::replace(&folder, load(&[]).0).unwrap();
    assert!(
        !folder.path().join("summary.json").exists() && !folder.path().join("best.kdl").exists()
    );
    assert!(matches!(Run::resume(&folder, load(&[]).0), Err(Error::Busy(_))));
    drop(replacing);
}

#[test]
fn a_users_own_files_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("start.kdl"), "mine").unwrap();
    let error = Run::replace(&folder, load(&[]).0).unwrap_err();
    assert!(error.to_string().contains("start.kdl"), "{error}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn edits_in_a_run_folder_survive_a_resume_and_are_not_replaced_by_a_run_from_them() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &[]);
    let edit = |name: &str, comment: &str| {
        let text = format!("{comment}\n{}", fs::read_to_string(folder.path().join(name)).unwrap());
        fs::write(folder.path().join(name), &text).unwrap();
        (folder.path().join(name), text)
    };
    let edited = [
        edit("best.kdl", "// mine"),
        edit("start.kdl", "// mine"),
        edit("experiment.toml", "# mine"),
    ];
    let (experiment, mine) = Experiment::load::<Mine>(Some(folder.path()), &[]).unwrap();
    assert!(
        Run::replace(&folder, experiment.clone())
            .unwrap_err()
            .to_string()
            .contains("would replace")
    );
    finish(&mut Run::resume(&folder, experiment).unwrap(), &mine);
    assert!(edited.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
}

#[test]
fn a_damaged_or_newer_checkpoint_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &[]);
    let path = folder.path().join("checkpoint.json");
    let whole = fs::read_to_string(&path).unwrap();
    let changes = [
        (whole[..whole.len() / 2].to_owned(), "damaged"),
        (whole.replace("sequence", "sequins"), "damaged"),
        (whole.replacen("\"version\":2", "\"version\":3", 1), "upgrade"),
    ];
    for (text, cause) in changes {
        fs::write(&path, text).unwrap();
        let error = Run::resume(&folder, load(&[]).0).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[cfg(feature = "rayon")]
#[test]
fn a_world_that_panics_ends_the_run_with_its_checkpoint_intact() {
    use bt_evolve::{Description, Driver, Failure, Outcome, Trial};

    struct Collapsing(Mine);

    impl World for Collapsing {
        fn describe(&self) -> Description {
            self.0.describe()
        }

        fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
            assert!(u64::from(trial.id()) != 9, "cave-in");
            self.0.play(trial)
        }
    }

    let [stopped, whole] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let ((experiment, mine), driver) = (load(&[]), Driver::new(2).unwrap());
    let ended = driver
        .run(&Collapsing(mine.clone()), &mut Run::start(&stopped, experiment.clone()).unwrap());
    assert!(ended.unwrap_err().to_string().contains("panicked: cave-in"));

    let mut resumed = Run::resume(&stopped, experiment).unwrap();
    assert_eq!(resumed.search().history().len(), 4);
    driver.run(&mine, &mut resumed).unwrap();
    run(whole.path(), &[]);
    assert_eq!(results(stopped.path()), results(whole.path()));
}

#[cfg(feature = "rayon")]
#[test]
fn a_panic_in_a_shared_trial_names_the_seed_and_the_one_tree_at_fault() {
    use bt_evolve::{Description, Driver, Failure, Outcome, Search, Trial};

    struct Touchy(Mine);

    impl World for Touchy {
        fn describe(&self) -> Description {
            self.0.describe()
        }

        fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
            let trees = trial.cast("miner").unwrap().trees();
            assert!(trees.iter().all(|tree| common::count(tree, "dig") < 2), "too deep");
            self.0.play(trial)
        }
    }

    let (experiment, mine) = load(&[]);
    let error = Driver::new(2).unwrap().run(&Touchy(mine), &mut Search::new(experiment).unwrap());
    let error = error.unwrap_err();
    let Error::Trial { trial, .. } = &error else { panic!("{error}") };
    let [tree] = trial.cast("miner").unwrap().trees() else { panic!("{error}") };
    assert!(common::count(tree, "dig") >= 2);
    for part in [format!("seed {}", trial.seed()), format!("`miner` was:\n{tree}")] {
        assert!(error.to_string().contains(&part), "{error}");
    }
}

#[test]
fn a_new_lock_reaches_the_folder_and_numbered_files_of_the_user_stay() {
    let [folder, inputs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(folder.path(), &[]);
    fs::create_dir(folder.path().join("map")).unwrap();
    fs::write(folder.path().join("map/1.kdl"), "mine").unwrap();
    let start = inputs.path().join("start.kdl");
    fs::write(&start, "sequence { nap _lock=node }").unwrap();
    Run::replace(&folder, load(&[&format!("evolution.start={}", start.display())]).0).unwrap();
    assert!(fs::read_to_string(folder.path().join("start.kdl")).unwrap().contains("_lock=node"));
    assert!(folder.path().join("map/1.kdl").exists());
}

fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

const EXPLORE: &str = "evolution.preset=explore";

#[test]
fn a_games_own_checkpoint_and_lock_do_not_make_its_folder_a_run() {
    for checkpoint in [r#"{"version": 3, "level": "cave"}"#, r#"{"version":1}"#, ""] {
        let folder = tempfile::tempdir().unwrap();
        let files = [("checkpoint.json", checkpoint), (".lock", ""), ("start.kdl", "mine")];
        files.iter().for_each(|(name, text)| write(folder.path(), name, text));
        assert!(!Run::exists(&folder));
        let error = Run::replace(&folder, load(&[]).0).unwrap_err().to_string();
        assert!(error.contains("would replace"), "{error}");
        assert!(files.iter().all(|(name, text)| read(folder.path(), name) == *text));
    }
}

#[test]
fn replacing_a_run_removes_what_it_wrote_and_keeps_what_it_did_not() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    run(folder, &[EXPLORE]);
    let moved = ["best.kdl", "start.kdl", "top/2.kdl", "generations.csv", "report.html"];
    let left = ["top/9.kdl", "notes.txt"];
    moved.iter().chain(&left).for_each(|name| write(folder, name, "mine"));
    assert!(folder.join("top/1.kdl").exists());

    let replacing = Run::replace(folder, load(&[]).0).unwrap();
    assert!(moved.iter().all(|name| read(&folder.join("kept"), name) == "mine"));
    assert!(left.iter().all(|name| read(folder, name) == "mine"));
    assert_eq!(
        replacing.warnings().filter(|warning| warning.contains("kept/")).count(),
        moved.len()
    );
    assert!(!folder.join("top/1.kdl").exists() && !folder.join("kept/top/1.kdl").exists());
}

#[test]
fn each_edit_of_the_winner_is_kept_when_an_extended_run_has_a_new_one() {
    // Without a manifest the folder is as release 0.1 has left it.
    for has_manifest in [true, false] {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        run(folder, &["evolution.generations=1", "evolution.first_rounds=0"]);
        if !has_manifest {
            fs::remove_file(folder.join(".btlab-run.json")).unwrap();
        }
        for (generations, place) in [(6, "kept/best.kdl"), (60, "kept/2/best.kdl")] {
            write(folder, "best.kdl", place);
            let (experiment, mine) = load(&[
                &format!("evolution.generations={generations}"),
                "evolution.first_rounds=0",
            ]);
            let mut resumed = Run::resume(folder, experiment).unwrap();
            finish(&mut resumed, &mine);
            assert_eq!(read(folder, place), place);
            assert_eq!(read(folder, "best.kdl"), read(folder, "top/1.kdl"));
            let warnings = Vec::from_iter(resumed.summary().unwrap().warnings());
            assert!(matches!(warnings[..], [only] if only.contains(place)), "{warnings:?}");
        }
    }
}

#[test]
fn extending_a_finished_run_keeps_its_winner() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["evolution.generations=1"]);
    let winner = read(folder.path(), "best.kdl");
    let (experiment, mine) = load(&["evolution.generations=60"]);
    finish(&mut Run::resume(&folder, experiment).unwrap(), &mine);
    assert!(
        read(folder.path(), "earlier/1.kdl") == winner && read(folder.path(), "best.kdl") != winner
    );
}

#[test]
fn the_start_tree_stands_in_for_the_winner_until_the_confirmation() {
    let (folder, (experiment, mine)) = (tempfile::tempdir().unwrap(), load(&[EXPLORE]));
    let mut run = Run::start(&folder, experiment.clone()).unwrap();
    while run.search().confirming().is_none() {
        let Ask::Trial(trial) = run.ask() else { panic!("it has trials") };
        run.tell(trial.id(), mine.play(&trial)).unwrap();
    }
    let trees = || ["best.kdl", "top/1.kdl"].map(|name| common::tree(&read(folder.path(), name)));
    assert!(trees()[0] == *experiment.start() && trees()[1] != *experiment.start());
    finish(&mut run, &mine);
    assert!(trees().iter().all(|tree| tree == run.summary().unwrap().best().tree()));
    assert_ne!(trees()[0], *experiment.start());
}

/// A folder in a file's place cannot be replaced, just as a file that a spreadsheet holds on Windows.
#[test]
fn files_that_are_held_for_a_while_cost_neither_the_run_nor_its_checkpoint() {
    let [held, whole] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (experiment, mine) = load(&[common::PAPER]);
    let mut run = Run::start(&held, experiment).unwrap();
    let generations = || read(held.path(), "checkpoint.json").matches("\"stage\"").count();
    for (number, name) in (1..).zip(["generations.csv", "best.kdl", "checkpoint.json"]) {
        let path = held.path().join(name);
        fs::remove_file(&path).unwrap();
        fs::create_dir(&path).unwrap();
        for trial in common::ask_all(&mut run) {
            run.tell(trial.id(), mine.play(&trial)).unwrap();
        }
        run.save().unwrap();
        assert!(run.warnings().any(|warning| warning.contains(name)));
        assert!(name == "checkpoint.json" || generations() == number);
        fs::remove_dir(&path).unwrap();
        run.save().unwrap();
        assert!(path.is_file() && run.warnings().count() == 0);
    }
    finish(&mut run, &mine);
    self::run(whole.path(), &[common::PAPER]);
    assert_eq!(results(held.path()), results(whole.path()));
}

#[test]
fn a_table_that_is_held_to_the_end_is_a_warning_and_a_winner_that_is_an_error() {
    let ending = |name: &str| {
        let (folder, (experiment, mine)) = (tempfile::tempdir().unwrap(), load(&[]));
        let mut run = Run::start(&folder, experiment).unwrap();
        _ = fs::remove_file(folder.path().join(name));
        fs::create_dir(folder.path().join(name)).unwrap();
        let mut told = Ok(());
        while let Ask::Trial(trial) = run.ask() {
            told = run.tell(trial.id(), mine.play(&trial));
        }
        assert!(read(folder.path(), "summary.json").contains(&format!("`{name}` is out of date")));
        told.map_err(|error| error.to_string())
    };
    let [table, winner] = std::thread::scope(|scope| {
        ["generations.csv", "best.kdl"]
            .map(|name| scope.spawn(move || ending(name)))
            .map(|own| own.join().unwrap())
    });
    assert!(table.is_ok() && winner.unwrap_err().contains("best.kdl"));
}
