//! Reading experiments.

use std::fs;

use bt_evolve::chromosome::Diagnostics;
use bt_evolve::{Experiment, Preset};

use crate::common::{Mine, assert_mentions, load};

fn from_file(text: &str, settings: &[&str]) -> Result<(Experiment, Mine), Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("trees")).unwrap();
    fs::write(folder.path().join("trees/good.kdl"), "sequence { dig; dig }").unwrap();
    fs::write(folder.path().join("trees/bad.kdl"), "sequence {\n  dgi\n}").unwrap();
    fs::write(folder.path().join("e.toml"), text).unwrap();
    let settings = Vec::from_iter(settings.iter().map(|&setting| setting.to_owned()));
    Experiment::load(Some(&folder.path().join("e.toml")), &settings)
}

#[test]
fn settings_override_the_file_and_the_file_the_defaults() {
    let text = "[world]\nagents = 3\nnoise = 2\n[evolution]\nstart = 'trees/good.kdl'\nreferences = ['trees/good.kdl', 'trees/good.kdl']";
    let (experiment, mine) =
        from_file(text, &["world.agents=5", "evolution.preset=random"]).unwrap();
    assert_eq!((mine.agents, mine.noise), (5, 2.0));
    assert_eq!(experiment.evolution().preset(), Preset::Random);
    assert_eq!(experiment.evolution().generations, Some(10));
    assert_eq!(experiment.start().size(), 3);
    assert_eq!(Vec::from_iter(experiment.references().map(|(name, _)| name)), ["good", "good-2"]);
    let mut experiment = experiment;
    ["aux", "GOOD"]
        .into_iter()
        .for_each(|name| experiment.add_reference(name, "dig".parse().unwrap()));
    assert!(experiment.references().skip(2).map(|(name, _)| name).eq(["aux_", "GOOD-3"]));
}

#[test]
fn a_budget_replaces_that_of_the_layer_below_and_settings_add_up() {
    let budget = |text, settings| {
        let evolution = from_file(text, settings).unwrap().0.evolution().clone();
        (evolution.generations, evolution.trials, evolution.minutes)
    };
    assert_eq!(budget("[evolution]\ntrials = 50", &[]), (None, Some(50), None));
    let settings = ["evolution.\"minutes\"=2", "evolution.generations=7"];
    assert_eq!(budget("[evolution]\ntrials = 50", &settings), (Some(7), None, Some(2.0)));
}

#[test]
fn another_preset_brings_its_own_defaults_to_a_file_that_spells_them_out() {
    let text = "[evolution]\npreset = 'paper'\nelite_share = 0.12\ntournament = 9";
    let (experiment, _) = from_file(text, &["evolution.preset=explore"]).unwrap();
    assert_eq!((experiment.evolution().elite_share, experiment.evolution().tournament), (0.25, 9));
}

#[test]
fn a_term_that_a_file_leaves_out_is_off() {
    let (experiment, _) = from_file("[fitness]\nsize = -2", &[]).unwrap();
    assert_eq!(Vec::from_iter(experiment.fitness().terms().map(|(name, _)| name)), ["size"]);
}

#[test]
fn a_default_tree_is_the_one_beside_the_file_if_there_is_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("experiment.toml"), "").unwrap();
    fs::write(folder.path().join("start.kdl"), "dig").unwrap();
    let (experiment, _) = Experiment::load::<Mine>(Some(folder.path()), &[]).unwrap();
    assert_eq!(experiment.start().to_string(), "dig");
}

#[test]
fn a_new_weight_keeps_the_curve_and_an_empty_curve_removes_it() {
    let gold = |setting| {
        let (experiment, _) = load(&[setting]);
        let (_, term) = experiment.fitness().terms().next().unwrap();
        (term.weight(), term.curve().is_some())
    };
    assert_eq!(gold("fitness.gold=4"), (4.0, true));
    assert_eq!(gold("fitness.gold.weight=4.5"), (4.5, true));
    assert_eq!(gold("fitness.gold.curve=[]"), (10.0, false));
}

#[track_caller]
fn check(text: &str, settings: &[&str], parts: &[&str]) {
    assert_mentions(from_file(text, settings).unwrap_err(), parts);
}

#[test]
fn an_unknown_key_gets_its_place_and_a_suggestion() {
    check("[evolution]\n\ngeneratons = 5", &[], &["e.toml:3:1", "`generatons`", "`generations`?"]);
    check("[evolution]\nstrat = 'x'", &[], &["e.toml:2:1", "`start`?"]);
    check("[world]\nsurvay = 'x'", &[], &["e.toml:2:1", "`survey`?"]);
    check("[wrold]", &[], &["e.toml:1:2", "`world`?"]);
    check("seed = 1", &[], &["outside any table"]);
    check("[fitness]\ngolf = 1", &[], &["e.toml:2:1", "`gold`?"]);
    check("[fitness]\ngold = { wieght = 1 }", &[], &["e.toml:2:10", "`weight`?"]);
    check("[library]\nexclude = ['npa']", &[], &["e.toml:2:1", "unknown node `npa`"]);
    check("", &["evolution.preset=papr"], &["--set evolution.preset=papr", "`paper`?"]);
}

#[test]
fn a_wrong_value_gets_its_place_and_the_cause() {
    check("[evolution]\nelite_share = 12", &[], &["e.toml:2:1", "from 0 to 1, not 12"]);
    check("[evolution]\npopulation = 1000000000", &[], &["e.toml:2:1", "from 1 to 100000"]);
    check("[evolution]\ntrials = -1", &[], &["evolution.trials", "a whole number from 0 up"]);
    check("[fitness]\ngold = nan", &[], &["e.toml:2:1", "finite"]);
    check("[fitness]\ngold = 'lots'", &[], &["e.toml:2:1", "expected a number"]);
    let falling = "[fitness]\ngold.curve = [[1, 1], [0, 0]]\ngold.weight = 1";
    check(falling, &[], &["e.toml:2:6", "rising"]);
    check("[library]\nmapped = ['delay']", &[], &["e.toml:2:1", "needs `seconds`"]);
    check("[world]\nagents = 3", &["world.agents=many"], &["--set world.agents=many"]);
    check("", &["agents=3"], &["TABLE.KEY=VALUE"]);
    check("[world\n", &[], &["e.toml:1:", "not valid TOML"]);
    check("version = 2\n[future]", &[], &["version 2", "upgrade"]);
}

#[test]
fn a_badly_written_number_is_named() {
    check("[fitness]\ngold = 2,5", &[], &["e.toml:2:", "`2,5`", "no comma"]);
    check("[fitness]\ngold = { weight = 2,5, measure = 'gold' }", &[], &["`2,5`", "no comma"]);
    check("[fitness]\ngold = [0, .5]", &[], &["`.5`", "both sides of its point"]);
    let axes = "[evolution]\naxes = [{ measure = 'gold', range = [0,5, 1,5], cells = 2 }]";
    check(axes, &[], &["e.toml:2:", "decimals with a point"]);
    check("[evolution]\nminutes = 2m", &[], &["`2m`", "without a unit"]);
    for number in ["3,500", "3 500", "3'500", "3.500", "1.000.000"] {
        check(&format!("[evolution]\ntrials = {number}"), &[], &["e.toml:2:", "thousands"]);
        check("", &[&format!("evolution.trials={number}")], &["--set", "thousands"]);
    }
    check("", &["fitness.gold=2,5"], &["--set fitness.gold=2,5", "no comma"]);
    check("", &["fitness.gold={ weight = 2,5 }"], &["`2,5`", "no comma"]);
}

#[test]
fn a_backslash_in_a_path_is_named() {
    let parts = ["backslash", "with `/`"];
    for path in [r"trees\r1.kdl", r"trees\tall.kdl", r"a\new.kdl", r"C:\Users\a.kdl", r"a\z", r"a\"]
    {
        check(&format!("[evolution]\nreferences = [\"{path}\"]"), &[], &parts);
        check(&format!("[evolution]\nstart = {path}"), &[], &parts);
        check("", &[&format!("evolution.references=[\"{path}\"]")], &parts);
        if !cfg!(windows) {
            check(&format!("[evolution]\nstart = '{path}'"), &[], &parts);
            check("", &[&format!("evolution.start={path}")], &parts);
        }
    }
}

#[test]
fn trees_and_the_library_are_checked_before_any_work() {
    check("[evolution]\nstart = 'trees/bad.kdl'", &[], &["bad.kdl:2:3", "unknown node `dgi`"]);
    check("[evolution]\nreferences = ['trees/none.kdl']", &[], &["e.toml:2:1", "cannot read"]);
    let too_large = "[evolution]\nstart = 'trees/good.kdl'\nmax_nodes = 2";
    check(too_large, &[], &["limit of 2", "max_nodes"]);
    check("[library]\nexclude = ['dig', 'nap']", &[], &["e.toml:2:1", "no action"]);
}

#[test]
fn a_band_takes_the_place_of_a_weight_and_the_other_way_round() {
    let points =
        |settings: &[&str]| load(settings).0.fitness().terms().next().unwrap().1.points(200.0);
    assert_eq!(points(&["fitness.gold=[0, 100]"]), -1000.0);
    assert_eq!(points(&["fitness.gold.band=[0, 100]", "fitness.gold.penalty=3"]), -3.0);
    assert_eq!(points(&["fitness.gold={ band = [0, 1], penalty = 3 }", "fitness.gold=2"]), 400.0);
}

#[test]
fn wrong_steering_gets_its_place_and_the_cause() {
    check("[fitness]\ngold = { band = [2, 1] }", &[], &["e.toml:2:1", "the lower first"]);
    let both = "[fitness]\ngold = { band = [1, 2], weight = 1 }";
    check(both, &[], &["e.toml:2:1", "either a `weight`"]);
    check("[library.weights]\ndigg = 2", &[], &["e.toml:2:1", "`dig`?"]);
    check("[library.weights]\ndig = -1", &[], &["e.toml:2:1", "from 0 to 1000"]);
    check("[library]\nweights = { dig = 0, nap = 0 }", &[], &["e.toml:2:1", "no action"]);
    check("[evolution.mutators]\nadd_acton = 2", &[], &["e.toml:2:1", "`add_action`?"]);
    check("[evolution]\nstart = 'trees'", &[], &["e.toml:2:1", "not that of a run"]);
    check("[roles.boss]", &[], &["e.toml:1:", "unknown role `boss`"]);
    check("[roles.miner]", &[], &["e.toml:1:", "is the main role"]);

    let axes = "[evolution]\naxes = [{ measure = 'glod', range = [0, 1], cells = 2 }]";
    check(axes, &[], &["e.toml:2:1", "map-elites"]);
    check(axes, &["evolution.preset=map-elites"], &["e.toml:2:1", "`gold`?"]);
    check("", &["evolution.preset=map-elites"], &["must list 1 to 4 axes"]);
}

#[test]
fn a_limit_takes_the_place_of_a_weight_and_its_two_sides_add_up() {
    let term = |settings: &[&str]| {
        serde_json::to_string(load(settings).0.fitness().terms().next().unwrap().1).unwrap()
    };
    let both = term(&["fitness.gold.at_most=2", "fitness.gold.at_least=start"]);
    assert_eq!(both, r#"{"measure":"gold","at_least":"start","at_most":2.0}"#);
    assert_eq!(
        term(&["fitness.gold.at_most=2", "fitness.gold=3"]),
        r#"{"weight":3.0,"measure":"gold"}"#
    );
}

#[test]
fn wrong_limits_and_objectives_get_their_place_and_the_cause() {
    check(
        "[fitness]\ngold = { at_least = 2, at_most = 1 }",
        &[],
        &["e.toml:2:1", "must not be above"],
    );
    check("[fitness]\ngold = { at_most = nan }", &[], &["e.toml:2:1", "must be finite"]);
    check("[fitness]\ngold = { at_most = 'mine' }", &[], &["e.toml:2:", "a number, or \"start\""]);
    check("[fitness]\ngold = { at_most = 1, weight = 1 }", &[], &["e.toml:2:1", "another name"]);
    check("[fitness]\ngold = 'start'", &[], &["e.toml:2:1", "{ at_most = \"start\" }"]);
    check("[fitness]\nglod = { at_most = 1 }", &[], &["e.toml:2:1", "`gold`?"]);

    let pareto = ["evolution.preset=pareto"];
    let objectives = |table: &str| format!("[evolution]\nobjectives = {table}");
    check(&objectives("{ gold = 'more', size = 'less' }"), &[], &["e.toml:2:1", "\"pareto\""]);
    check(&objectives("{ gold = 'more' }"), &pareto, &["e.toml:2:1", "two or three"]);
    check(&objectives("{ glod = 'more', size = 'less' }"), &pareto, &["e.toml:2:16", "`gold`?"]);
    check(&objectives("{ gold = 'max', size = 'less' }"), &pareto, &["e.toml:2:", "more, less"]);
    check(&objectives("['gold', 'size']"), &pareto, &["e.toml:2:1", "a table such as"]);
}
