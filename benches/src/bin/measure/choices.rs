//! `measure choices`: scripted designers with hidden tastes choose between zombies.

use bt_evolve::fitness::{Fitness, Term};
use bt_evolve::operators::Random;
use bt_evolve::{Behavior, Better, Breeding, Choice, Choices, Driver, Error, Experiment};
use rayon::prelude::*;
use survival_sim::Survival;

use crate::Result;
use crate::common::{self, mean};
use crate::figure::Figure;

/// The seeds of the designers, and of the trees that they see. The learner was tuned on seeds below 10,000.
const DESIGNERS: std::ops::Range<u64> = 10_000..10_024;
const WRONG_SHARE: f64 = 0.1;
const BREEDING_TRIALS: usize = 1000;
const EVOLVING_TRIALS: u64 = 1000;

fn bred(experiment: &Experiment, world: &Survival, seed: u64) -> Result<Choices, Error> {
    let (mut experiment, mut choices) = (experiment.clone(), Choices::default());
    experiment.evolution_mut().seed = seed;
    let mut breeding = Breeding::new(&experiment, &[], BREEDING_TRIALS)?;
    Driver::new(0)?.run(world, &mut breeding)?;
    choices.add_trees(breeding.specimens());
    Ok(choices)
}

fn behaviors(choices: &Choices) -> impl Iterator<Item = &Behavior> + Clone {
    choices.trees().iter().map(|tree| tree.behavior())
}

/// The standard deviation of the trees' scores.
fn spread(choices: &Choices, fitness: &Fitness) -> f64 {
    let scores = behaviors(choices).map(|behavior| behavior.score(fitness));
    let centre = mean(scores.clone());
    mean(scores.map(|score| (score - centre).powi(2))).sqrt()
}

/// Draws two to four terms on different measures, of which one in four is a band. Each matters up to three times as much as
/// another. A taste that the start tree nearly satisfies is drawn again, since it leaves nothing to gain.
fn hidden_taste(choices: &Choices, random: &mut Random) -> Fitness {
    let start = choices.trees()[0].behavior();
    let single = |term: &Term| Fitness::new().with_term("term", term.clone());
    let mut measures = Vec::from_iter(start.means().map(|(name, _)| name));
    measures.retain(|name| spread(choices, &single(&Term::new(name, 1.0))) > 1e-6);
    random.shuffle(&mut measures);
    let mut taste = Fitness::new();
    for name in measures.into_iter().take(random.between(2, 4) as usize) {
        let means = behaviors(choices).filter_map(|behavior| behavior.mean(name));
        let (low, high) = (means.clone().fold(f64::MAX, f64::min), means.fold(f64::MIN, f64::max));
        let (from, importance) = (0.15 + 0.5 * random.unit(), 100.0 * (1.0 + 2.0 * random.unit()));
        let band = Term::within(name, [from, from + 0.2].map(|share| low + share * (high - low)));
        let term = match band.ok().filter(|_| random.chance(0.25)) {
            Some(band) => band
                .clone()
                .with_penalty(importance * band.weight() / spread(choices, &single(&band))),
            None => {
                let sign = if random.chance(0.5) { 1.0 } else { -1.0 };
                Term::new(name, sign * importance / spread(choices, &single(&Term::new(name, 1.0))))
            }
        };
        taste = taste.with_term(name, term);
    }
    let best = behaviors(choices).map(|behavior| behavior.score(&taste)).fold(f64::MIN, f64::max);
    if best - start.score(&taste) > spread(choices, &taste) {
        taste
    } else {
        hidden_taste(choices, random)
    }
}

/// The share of the pairs that were not asked about which two functions order alike. A tie of the learned one counts half.
fn agreement(choices: &Choices, hidden: &Fitness, learned: &Fitness) -> f64 {
    let scores =
        Vec::from_iter(behaviors(choices).map(|one| [hidden, learned].map(|all| one.score(all))));
    let was_asked = |one, other| {
        choices
            .choices()
            .iter()
            .any(|asked| [[one, other], [other, one]].contains(&[asked.left, asked.right]))
    };
    let pairs = (0..scores.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
    let leads = pairs.filter(|&(one, other)| !was_asked(one, other));
    let leads =
        leads.map(|(one, other)| [0, 1].map(|side| scores[one][side] - scores[other][side]));
    let agrees = |[hidden, learned]: [f64; 2]| {
        if learned == 0.0 { 0.5 } else { f64::from(hidden * learned > 0.0) }
    };
    mean(leads.filter(|[hidden, _]| *hidden != 0.0).map(agrees))
}

/// Answers until there are so many choices, and returns the learned function with its certainty.
fn interview(
    choices: &mut Choices,
    hidden: &Fitness,
    answers: usize,
    random: &mut Random,
) -> Result<(Fitness, f64), Error> {
    loop {
        let taste = choices.taste();
        let Some([left, right]) = taste.next_pair().filter(|_| choices.choices().len() < answers)
        else {
            return Ok((taste.fitness(), taste.certainty()));
        };
        let [one, other] =
            [left, right].map(|index| choices.trees()[index].behavior().score(hidden));
        let is_left = (one > other) != random.chance(WRONG_SHARE);
        choices.choose(Choice {
            left,
            right,
            better: if is_left { Better::Left } else { Better::Right },
        })?;
    }
}

/// What a tree that is evolved on each function gains over the start tree, by the hidden function on fresh seeds.
fn gains(
    experiment: &Experiment,
    world: &Survival,
    [hidden, learned]: [&Fitness; 2],
    seed: u64,
) -> Result<[f64; 2], Error> {
    let mut judged = experiment.clone();
    judged.set_fitness(hidden.clone());
    let evolution = judged.evolution_mut();
    (evolution.seed, evolution.trials, evolution.final_trials) = (seed, Some(EVOLVING_TRIALS), 30);
    let start = common::score(&judged, world, judged.start().clone())?.mean();
    let gain = |fitness: &Fitness| {
        let mut steered = judged.clone();
        steered.set_fitness(fitness.clone());
        Ok::<_, Error>(
            common::score(&judged, world, common::winner(steered, world)?)?.mean() - start,
        )
    };
    Ok([gain(hidden)?, gain(learned)?])
}

struct Designer {
    agreements: [f64; 2],
    on_other_trees: f64,
    certainty: f64,
    /// The gains by the hidden and by the learned function, in standard deviations of the scores of the trees that were shown.
    gains: [f64; 2],
}

pub(crate) fn measure() -> Result<Vec<Figure>> {
    let (experiment, world) = Experiment::load::<Survival>(None, &[])?;
    let [first, second] = [0, 1].map(|offset| bred(&experiment, &world, DESIGNERS.start + offset));
    let sets = [first?, second?];
    let designer = |seed: u64| {
        let (mut choices, others) = (sets[seed as usize % 2].clone(), &sets[1 - seed as usize % 2]);
        let random = &mut Random::new(seed);
        let hidden = hidden_taste(&choices, random);
        let (early, _) = interview(&mut choices, &hidden, 20, random)?;
        let after_20 = agreement(&choices, &hidden, &early);
        let (learned, certainty) = interview(&mut choices, &hidden, 30, random)?;
        let gains = gains(&experiment, &world, [&hidden, &learned], seed)?;
        Ok::<_, Error>(Designer {
            agreements: [after_20, agreement(&choices, &hidden, &learned)],
            on_other_trees: agreement(others, &hidden, &learned),
            certainty,
            gains: gains.map(|gain| gain / spread(&choices, &hidden)),
        })
    };
    let designers = DESIGNERS.into_par_iter().map(designer).collect::<Result<Vec<_>, _>>()?;
    let average = |figure: fn(&Designer) -> f64| mean(designers.iter().map(figure));
    let shares = designers.iter().map(|designer| designer.gains[1] / designer.gains[0]);
    Ok(vec![
        Figure::new("designers", designers.len() as f64).at_least(20.0),
        Figure::new("trees", mean(sets.iter().map(|set| set.trees().len() as f64))),
        Figure::new("agreement_20", average(|designer| designer.agreements[0])).at_least(0.85),
        Figure::new("agreement_30", average(|designer| designer.agreements[1])).at_least(0.88),
        Figure::new("certainty_30", average(|designer| designer.certainty)),
        Figure::new("agreement_30_on_other_trees", average(|designer| designer.on_other_trees)),
        Figure::new("evolved_share", average(|one| one.gains[1]) / average(|one| one.gains[0]))
            .at_least(0.8),
        Figure::new("median_evolved_share", common::median(shares)),
    ])
}
