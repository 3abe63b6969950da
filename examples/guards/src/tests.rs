//! Tests of loading a level and evolving a tree for it.

use bt_lab::evolve::{Driver, Experiment, Search};

use crate::Castle;

#[test]
fn fine_tune_mends_the_flawed_tree_within_200_trials_of_four_guards() {
    let is_mended = |seed: &u64| {
        let (experiment, world) =
            Experiment::load::<Castle>(None, &[format!("evolution.seed={seed}")]).unwrap();
        let mut search = Search::new(experiment).unwrap();
        Driver::new(0).unwrap().run(&world, &mut search).unwrap();
        let summary = search.summary().unwrap();
        assert!(summary.trials() <= 200, "{}", summary.trials());
        assert_eq!(summary.agent_steps(), summary.trials() * 4 * 1200);
        let (best, start) = (summary.best(), summary.start());
        best.mean() - start.mean() > 2.0 * best.stderr().unwrap().hypot(start.stderr().unwrap())
    };
    let mended = Vec::from_iter((101..=110).filter(is_mended));
    assert!(mended.len() >= 8, "{mended:?}");
}

#[test]
fn faulty_level_is_refused_with_its_cause() {
    for (setting, cause) in [
        ("map='..x'", "`x` in row 0"),
        ("guards=[]", "must list 1 to 32"),
        ("guards=[{ route='loop', points=[] }]", "guard 1 no point"),
        ("guards=[{ route='loop', points=[[0,0,1]] }]", "0, 0, which is not on the floor"),
        ("guards=[{ route='loop', points=[[1,1,-1]] }]", "an idle time of -1"),
        ("guards=[{ route='circle', points=[[1,1,1]] }]", "backtrack"),
        ("flinches=nan", "must be above 0"),
    ] {
        let error = Experiment::load::<Castle>(None, &[format!("world.{setting}")]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
