//! `measure search`: compares the default search with the paper's algorithm and with the hand-made
//! trees.

use bt_evolve::{Driver, Error, Experiment, Review, Run, Score, Search};
use survival_sim::Survival;

use crate::Result;
use crate::common::{mean, median};
use crate::contest::{Condition, PAPERS_TRIALS, for_all, for_runs, lead, mean_score};
use crate::figure::Figure;
use crate::timing::{Rounds, seconds};

const RUNS: u32 = 3;

/// Settings for 60 steps a second, at which a trial costs six times as much.
const SIXTY_STEPS: [&str; 2] = ["world.step_seconds=0.016667", "evolution.final_trials=50"];

/// All scores of one condition.
struct Row {
    name: String,
    hand_made: Vec<Score>,
    paper: Vec<Score>,
    random: Vec<Score>,
    /// At the paper's budget and at ten times that.
    explore: [Vec<Score>; 2],
    /// The lead of the same trees at 60 steps a second.
    leads_at_sixty: [f64; 2],
}

fn without_size(score: &Score) -> f64 {
    score.terms().filter(|(term, _)| !["size", "too_small"].contains(term)).map(|term| term.1).sum()
}

impl Row {
    fn new(condition: Condition) -> Result<Self, Error> {
        let baseline = |preset| {
            for_runs(RUNS, |run| {
                let [tree] = condition.search(run, &[preset], [PAPERS_TRIALS])?;
                condition.score(tree, &[])
            })
        };
        let winners =
            for_runs(RUNS, |run| condition.search(run, &[], [PAPERS_TRIALS, 10 * PAPERS_TRIALS]))?;
        let scores = |budget: usize, settings| {
            for_runs(RUNS, |run| condition.score(winners[run as usize][budget].clone(), settings))
        };
        let hand_made = condition.hand_made(&SIXTY_STEPS)?;
        let at_sixty =
            |budget| scores(budget, &SIXTY_STEPS).map(|runs| lead(&runs, &hand_made, Score::mean));
        let name = format!("{}_{}", condition.map, condition.humans);
        for [_, tree] in &winners {
            let text = tree.clone().bare().to_string();
            eprintln!("{name}: {}", Vec::from_iter(text.split_whitespace()).join(" "));
        }
        Ok(Self {
            name,
            hand_made: condition.hand_made(&[])?,
            paper: baseline("evolution.preset=paper")?,
            random: baseline("evolution.preset=random")?,
            explore: [scores(0, &[])?, scores(1, &[])?],
            leads_at_sixty: [at_sixty(0)?, at_sixty(1)?],
        })
    }

    fn lead(&self, budget: usize) -> f64 {
        lead(&self.explore[budget], &self.hand_made, Score::mean)
    }

    /// The standard error of the lead that comes from the fresh trials.
    fn error(&self, budget: usize) -> f64 {
        let variance = |score: &Score| score.stderr().unwrap_or(f64::NAN).powi(2);
        let best = self.hand_made.iter().max_by(|a, b| a.mean().total_cmp(&b.mean()));
        let of_runs = mean(self.explore[budget].iter().map(variance)) / f64::from(RUNS);
        (of_runs + best.map_or(0.0, variance)).sqrt()
    }

    fn figures(&self) -> Vec<Figure> {
        let hand_made = ["r1", "r2", "r3"].into_iter().zip(self.hand_made.iter().map(Score::mean));
        let others = [
            ("random", mean_score(&self.random)),
            ("paper", mean_score(&self.paper)),
            ("lead_1x", self.lead(0)),
            ("lead_10x", self.lead(1)),
            ("error_10x", self.error(1)),
        ];
        Figure::group(&self.name, hand_made.chain(others))
    }
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut figures = default_run()?;
    let rows = for_all(Row::new)?;
    let count = |holds: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count() as f64;
    let average = |figure: &dyn Fn(&Row) -> f64| mean(rows.iter().map(figure));
    let winners = rows.iter().flat_map(|row| &row.explore[1]);
    let sizes = winners.map(|score| score.tree().size() as f64);
    let paper_wins = count(&|row| mean_score(&row.paper) > mean_score(&row.random));
    figures.extend([
        Figure::new("paper_beats_random", paper_wins).at_least(8.0),
        Figure::new("paper_lead", average(&|row| lead(&row.paper, &row.hand_made, Score::mean))),
        Figure::new("wins_1x", count(&|row| row.lead(0) > 0.0)).at_least(7.0),
        Figure::new("lead_1x", average(&|row| row.lead(0))).at_least(70.0),
        Figure::new("wins_10x", count(&|row| row.lead(1) > 2.0 * row.error(1))).at_least(9.0),
        Figure::new("lead_10x", average(&|row| row.lead(1))).at_least(120.0),
        Figure::new("median_nodes", median(sizes.clone())).at_most(10.0),
        Figure::new("most_nodes", sizes.reduce(f64::max)).at_most(20.0),
    ]);
    for (budget, name) in ["1x", "10x"].into_iter().enumerate() {
        let sizeless = average(&|row| lead(&row.explore[budget], &row.hand_made, without_size));
        let at_sixty = average(&|row| row.leads_at_sixty[budget]);
        let leads = [("without_size", sizeless), ("at_60_steps", at_sixty)];
        figures.extend(Figure::group(&format!("lead_{name}"), leads));
    }
    figures.extend(rows.iter().flat_map(Row::figures));
    Ok(figures)
}

/// Measures the search that `btlab evolve --seed N` runs, for the seeds 1 to 10.
fn default_run() -> Result<Vec<Figure>> {
    let load = |seed: u64| Experiment::load::<Survival>(None, &[format!("evolution.seed={seed}")]);
    let (drivers, (experiment, world)) = ([Driver::new(1)?, Driver::new(2)?], load(1)?);
    let time = |driver: &Driver| {
        let folder = tempfile::tempdir().expect("there is a folder for temporary files");
        let mut run =
            Run::start(folder.path(), experiment.clone()).expect("the default experiment is valid");
        seconds(|| driver.run(&world, &mut run).expect("the default experiment can be played"))
    };
    let times = Rounds::new(3, |_| drivers.each_ref().map(time));
    let runs = for_runs(10, |run| {
        let mut search = Search::new(load(1 + u64::from(run))?.0)?;
        Driver::new(1)?.run(&world, &mut search)?;
        let (scoring, _) = search.scoring().unwrap_or_default();
        let (_, review) = Review::of_search(&search)?.trials_done();
        let summary = search.summary().expect("the driver has played every trial");
        let hand_made = Vec::from_iter(summary.references().map(|(_, score)| score.clone()));
        let lead = lead(std::slice::from_ref(summary.best()), &hand_made, Score::mean);
        Ok((lead, summary.trials() + (scoring + review) as u64))
    })?;
    let budget =
        runs.iter().map(|(_, trials)| *trials as f64 / PAPERS_TRIALS as f64).fold(0.0, f64::max);
    Ok(vec![
        Figure::new("default_budget", budget).at_most(5.0),
        Figure::new("default_seconds", times.median(|[_, two]| two)),
        Figure::new("default_speedup", times.median(|[one, two]| one / two)).at_least(1.6),
        Figure::new("default_wins", runs.iter().filter(|(lead, _)| *lead > 0.0).count() as f64)
            .at_least(9.0),
        Figure::new("default_lead", mean(runs.iter().map(|(lead, _)| *lead))),
    ])
}
