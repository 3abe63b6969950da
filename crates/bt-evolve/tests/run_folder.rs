//! What a run leaves on disk, and what it leaves alone.

mod common;

use std::fs;
use std::path::Path;

use bt_evolve::{Error, Experiment, Run};
use common::{Mine, finish, load};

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
        (whole.replacen("\"version\":1", "\"version\":2", 1), "upgrade"),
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
    use bt_evolve::{Description, Driver, Failure, Outcome, Trial, World};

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
    use bt_evolve::{Description, Driver, Error, Failure, Outcome, Search, Trial, World};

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
