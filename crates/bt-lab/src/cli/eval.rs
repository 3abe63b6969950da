//! `btlab eval`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Tree};
use bt_evolve::{
    Description, Error, Evaluation, Experiment, Failure, LimitCheck, Outcome, Review, Role, Score,
    Trial, World,
};
use serde::Serialize;
use serde_json::json;

use super::flags::ScoreFlags;
use crate::project::{self, AnyWorld, Choice, Game, trees};
use crate::report::{page, scores};
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::error_with_help;
use crate::support::output::{Output, note, warn};
use crate::support::progress::Progress;

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The tree files [default: the experiment's first start tree, and its references]
    #[arg(value_name = "TREE")]
    trees: Vec<PathBuf>,
    /// Also write an HTML report with each tree's nodes, fitness terms and replay
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Also print the mean of each of the game's measures
    #[arg(long)]
    measures: bool,
    /// Play only the trial with this seed, in each case. A run's failed/ gives the seed on which a tree has failed
    #[arg(long, value_name = "N", conflicts_with_all = ["trials", "seed"])]
    trial_seed: Option<u64>,
    #[command(flatten)]
    scoring: ScoreFlags,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    #[serde(flatten)]
    score: &'a Score,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    limits: Vec<LimitCheck>,
}

impl Eval {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let choices = Choice::find_each(self.scoring.experiment.as_deref(), &self.trees);
        let (choice, (mut experiment, world)) =
            project::load_common(choices, |choice| self.scoring.load(game, choice))?;
        if self.trial_seed.is_some() {
            experiment.evolution_mut().final_trials = 1;
        }
        let sources = if self.trees.is_empty() { choice.file.as_slice() } else { &self.trees };
        let mut writer = Writer::new(sources, self.force);
        writer.protect(experiment.sources());
        let (names, trees) = named_trees(&self.trees, &experiment, &mut writer)?;
        let report_file = self.report.map(|path| {
            Destination::new(&path, Kind::Report).recognized(page::shows_only(&path, &names))
        });
        report_file.iter().try_for_each(|file| writer.check(file))?;

        let mut evaluation = Evaluation::new(&experiment, trees.clone())
            .inspect_err(|_| suggest_role(&experiment, &trees))?;
        let (driver, world) =
            (self.scoring.play.driver()?, world.start(self.scoring.play.threads())?.world);
        let world = Seeded { world, seed: self.trial_seed };
        let bar = progress_bar("trial", Evaluation::trials_done);
        driver
            .run_with(&world, &mut evaluation, bar)
            .map_err(|error| world.with_own_seed(error))?;
        evaluation.warnings().for_each(warn);
        let columns: Vec<_> = names.iter().map(String::as_str).zip(evaluation.scores()).collect();
        if columns.iter().all(|(_, score)| !score.mean().is_finite()) {
            let help = "check the fitness weights, and what the game measures";
            return Err(error_with_help(format!("`{}` has no finite score", names[0]), help));
        }

        let start = evaluation.scores().iter().find(|score| score.tree() == experiment.start());
        let json = json!({
            "seed": experiment.evolution().seed,
            "trials": experiment.evolution().final_trials,
            "agent_steps": evaluation.agent_steps(),
            "trees": Vec::from_iter(columns.iter().map(|&(file, score)| Entry { file, score, limits: score.limits(start) })),
        });
        let mut text = scores::explained(&experiment, &columns, &format!(" of {choice}"));
        if self.measures {
            text += &format!("\nMean measures:\n\n{}", scores::measures(&columns));
        }
        if let Some(file) = report_file {
            let mut review = Review::new(&experiment, columns)?;
            let bar = progress_bar("report trial", Review::trials_done);
            driver.run_with(&world, &mut review, bar)?;
            let report = review.report().expect("the driver has played every trial");
            text += &format!("\nThe report is {}.\n", file.path.display());
            writer.write(&[(file, page::render(&report).as_bytes())])?;
        }
        Ok(Output::new(text, json))
    }
}

/// A world that plays every trial with one seed, if it has any.
struct Seeded {
    world: Arc<AnyWorld>,
    seed: Option<u64>,
}

impl Seeded {
    /// Makes an error name the seed that was played.
    fn with_own_seed(&self, mut error: Error) -> Error {
        if let (Error::Trial { trial, .. }, Some(seed)) = (&mut error, self.seed) {
            **trial = trial.as_ref().clone().with_seed(seed);
        }
        error
    }
}

impl World for Seeded {
    fn describe(&self) -> Description {
        self.world.describe()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        self.world.play(&trial.clone().with_seed(self.seed.unwrap_or(trial.seed())))
    }

    fn retries(&self) -> Option<u32> {
        self.world.retries()
    }
}

/// Returns a callback for the driver that shows how many trials are done, and of how many.
fn progress_bar<S>(
    unit: &'static str,
    count: fn(&S) -> (usize, usize),
) -> impl FnMut(&S) -> ControlFlow<()> {
    let mut progress = Progress::new(unit, 0, 1);
    move |source| {
        let (done, all) = count(source);
        progress.show(done, all, "");
        ControlFlow::Continue(())
    }
}

/// Tells the user if trees that the main role cannot run are valid for another role.
fn suggest_role(experiment: &Experiment, trees: &[Tree]) {
    let fits = |role: &&Role| trees.iter().all(|tree| role.library().validate(tree).is_ok());
    if let Some(role) = experiment.description().roles()[1..].iter().find(fits) {
        note(format!("note: for trees of `{0}`, give --role {0}\n", role.name()));
    }
}

/// Returns the names and the trees of the files, or without files the start tree and the references. A limit that
/// refers to the start tree adds that.
fn named_trees(
    files: &[PathBuf],
    experiment: &Experiment,
    writer: &mut Writer,
) -> Result<(Vec<String>, Vec<Tree>), Diagnostic> {
    if files.is_empty() {
        let named = [("start", experiment.start())].into_iter().chain(experiment.references());
        return Ok(named.map(|(name, tree)| (name.to_owned(), tree.clone())).collect());
    }
    let read = |path: &PathBuf| {
        Ok((
            path.display().to_string(),
            trees::read_input(path, writer)?.link_for(experiment.description().role().library())?,
        ))
    };
    let (mut names, mut trees): (Vec<_>, Vec<_>) =
        files.iter().map(read).collect::<Result<_, Diagnostic>>()?;
    if experiment.fitness().refers_to_start() && !trees.contains(experiment.start()) {
        names.push("start".to_owned());
        trees.push(experiment.start().clone());
    }
    Ok((names, trees))
}
