//! What a run leaves on disk, and what it leaves alone.

use std::fs;
use std::path::Path;

use bt_evolve::{Ask, AskTell, Error, Experiment, Run, World};

use crate::common::{self, Mine, assert_mentions, finish, load, play_one};

pub(crate) fn run(folder: &Path, settings: &[&str]) {
    let (experiment, mine) = load(settings);
    finish(&mut Run::start(folder, experiment).unwrap(), &mine);
}

pub(crate) fn results(folder: &Path) -> [String; 3] {
    ["best.kdl", "top/1.kdl", "generations.csv"].map(|name| read(folder, name))
}

fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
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
    let resumed = Run::resume(&folder, load(&["evolution.seed=2"]).0);
    assert!(matches!(resumed, Err(Error::Changed { .. })));
    assert_eq!(results(folder.path()), before);

    let replacing = Run::replace(&folder, load(&[]).0).unwrap();
    assert!(["summary.json", "best.kdl"].iter().all(|name| !folder.path().join(name).exists()));
    assert!(matches!(Run::resume(&folder, load(&[]).0), Err(Error::Busy(_))));
    drop(replacing);
}

#[test]
fn a_users_own_files_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("start.kdl"), "mine").unwrap();
    assert_mentions(Run::replace(&folder, load(&[]).0).unwrap_err(), &["start.kdl"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn edits_in_a_run_folder_survive_a_resume_and_are_not_replaced_by_a_run_from_them() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &[]);
    let comments =
        [("best.kdl", "// mine"), ("start.kdl", "// mine"), ("experiment.toml", "# mine")];
    let edited = comments.map(|(name, comment)| {
        let text = format!("{comment}\n{}", read(folder.path(), name));
        write(folder.path(), name, &text);
        (name, text)
    });
    let (experiment, mine) = Experiment::load::<Mine>(Some(folder.path()), &[]).unwrap();
    assert_mentions(Run::replace(&folder, experiment.clone()).unwrap_err(), &["would replace"]);
    finish(&mut Run::resume(&folder, experiment).unwrap(), &mine);
    assert!(edited.iter().all(|(name, text)| read(folder.path(), name) == *text));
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
        assert_mentions(Run::resume(&folder, load(&[]).0).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_new_lock_reaches_the_folder_and_numbered_files_of_the_user_stay() {
    let [folder, inputs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(folder.path(), &[]);
    write(folder.path(), "map/1.kdl", "mine");
    let start = inputs.path().join("start.kdl");
    fs::write(&start, "sequence { nap _lock=node }").unwrap();
    Run::replace(&folder, load(&[&format!("evolution.start={}", start.display())]).0).unwrap();
    assert!(fs::read_to_string(folder.path().join("start.kdl")).unwrap().contains("_lock=node"));
    assert!(folder.path().join("map/1.kdl").exists());
}

#[test]
fn a_games_own_checkpoint_and_lock_do_not_make_its_folder_a_run() {
    for checkpoint in [r#"{"version": 3, "level": "cave"}"#, r#"{"version":1}"#, ""] {
        let folder = tempfile::tempdir().unwrap();
        let files = [("checkpoint.json", checkpoint), (".lock", ""), ("start.kdl", "mine")];
        files.iter().for_each(|(name, text)| write(folder.path(), name, text));
        assert!(!Run::exists(&folder));
        assert_mentions(Run::replace(&folder, load(&[]).0).unwrap_err(), &["would replace"]);
        assert!(files.iter().all(|(name, text)| read(folder.path(), name) == *text));
    }
}

#[test]
fn replacing_a_run_removes_what_it_wrote_and_keeps_what_it_did_not() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    run(folder, &[]);
    let moved = ["best.kdl", "start.kdl", "top/2.kdl", "generations.csv", "report.html"];
    let left = ["top/9.kdl", "notes.txt"];
    moved.iter().chain(&left).for_each(|name| write(folder, name, "mine"));
    assert!(folder.join("top/1.kdl").exists());

    let replacing = Run::replace(folder, load(&[]).0).unwrap();
    assert!(moved.iter().all(|name| read(&folder.join("kept"), name) == "mine"));
    assert!(left.iter().all(|name| read(folder, name) == "mine"));
    let kept = replacing.warnings().filter(|warning| warning.contains("kept/"));
    assert_eq!(kept.count(), moved.len());
    assert!(!folder.join("top/1.kdl").exists() && !folder.join("kept/top/1.kdl").exists());
}

#[test]
fn each_edit_of_the_winner_is_kept_when_an_extended_run_has_a_new_one() {
    // Without a manifest the folder is as release 0.1 has left it.
    for has_manifest in [true, false] {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        run(folder, &["evolution.generations=1"]);
        if !has_manifest {
            fs::remove_file(folder.join(".btlab-run.json")).unwrap();
        }
        for (generations, place) in [(6, "kept/best.kdl"), (60, "kept/2/best.kdl")] {
            write(folder, "best.kdl", place);
            let budget = format!("evolution.generations={generations}");
            let (experiment, mine) = load(&[&budget]);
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
    assert_eq!(read(folder.path(), "earlier/1.kdl"), winner);
    assert_ne!(read(folder.path(), "best.kdl"), winner);

    // So does a strategy that starts again, even with no budget left.
    let winner = read(folder.path(), "best.kdl");
    let json = read(folder.path(), "checkpoint.json");
    write(
        folder.path(),
        "checkpoint.json",
        &json.replace(r#""strategy":""#, r#""strategy":"old "#),
    );
    Run::resume(&folder, load(&["evolution.generations=60"]).0).unwrap();
    assert_eq!(read(folder.path(), "earlier/60.kdl"), winner);
}

#[test]
fn the_start_tree_stands_in_for_the_winner_until_the_confirmation() {
    let (folder, (experiment, mine)) = (tempfile::tempdir().unwrap(), load(&[]));
    let mut run = Run::start(&folder, experiment.clone()).unwrap();
    while run.search().confirming().is_none() {
        play_one(&mut run, &mine).unwrap();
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
            .map(|thread| thread.join().unwrap())
    });
    assert!(table.is_ok() && winner.unwrap_err().contains("best.kdl"));
}
