//! Puts the doctor's findings into words.

use super::findings::Findings;
use crate::support::text::{counted, decimals, number};

/// The width at which a finding's text is broken.
const WIDTH: usize = 100;

const MAX_CAUSES: usize = 3;

const FINE: &str = "ok";
const LOOK: &str = "check";
const FACT: &str = "";

type Line = (&'static str, String);

pub(super) fn describe(findings: &Findings) -> String {
    let lines = [starting, repeating, differing, measures, nodes, replay, noise, time]
        .map(|line| line(findings));
    let mut text = String::from_iter(lines.iter().map(wrapped));
    text.extend(
        findings
            .failures
            .iter()
            .take(MAX_CAUSES)
            .map(|cause| format!("\nA trial has failed every time: {cause}\n")),
    );
    text
}

fn wrapped((mark, text): &Line) -> String {
    let mut lines = vec![format!("{mark:<6}")];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{:<6} {word}", "")),
        }
    }
    lines.join("\n") + "\n"
}

fn starting(findings: &Findings) -> Line {
    let starts = findings.startup_seconds.map_or("The game is built in".to_owned(), |seconds| {
        format!("The game starts in {}", duration(seconds))
    });
    let trials = counted(findings.trials, "trial");
    if findings.failures.is_empty() {
        return (FINE, format!("{starts}, and has played {trials}."));
    }
    let nodes = Vec::from_iter(findings.breaking_nodes.iter().cloned());
    let trees = if nodes.is_empty() {
        "some other trees".to_owned()
    } else {
        format!("trees with {}", names(&nodes))
    };
    (
        LOOK,
        format!(
            "{starts} and plays the start tree, but fails on {trees}. Such trees will rank last. The cause is below."
        ),
    )
}

fn repeating(findings: &Findings) -> Line {
    if findings.repeats {
        return (FINE, "A seed repeats its trial.".to_owned());
    }
    let text = "One seed gave two different outcomes. The search still works, but needs more trials, and a run cannot be \
        repeated. Take all chance from the trial's seed, use a fixed time step, and reset everything between trials.";
    (LOOK, text.to_owned())
}

fn differing(findings: &Findings) -> Line {
    let (mark, text) = match (findings.seeds_differ, findings.claims_determinism) {
        (true, false) => (FINE, "Two seeds give different outcomes."),
        (false, true) => {
            (FINE, "All seeds gave one outcome, as they should in a deterministic game.")
        }
        (true, true) => (
            LOOK,
            "Two seeds gave different outcomes, although the game claims to be deterministic.",
        ),
        (false, false) => (
            LOOK,
            "Different seeds gave one outcome. Check that the trial's seed reaches the game. If the game has no chance, \
            set `world.deterministic = true`, which saves most trials.",
        ),
    };
    (mark, text.to_owned())
}

fn measures(findings: &Findings) -> Line {
    let constant =
        findings.constant_measures.iter().map(|(name, value)| format!("`{name}` (always {value})"));
    let (constant, mut parts) = (Vec::from_iter(constant).join(", "), Vec::new());
    if !constant.is_empty() {
        parts.push(format!("These measures never moved: {constant}. Either the game does not report them, or it takes a better tree."));
    }
    if !findings.invalid_measures.is_empty() {
        parts.push(format!(
            "These were NaN or infinite, which counts against a tree: {}.",
            names(&findings.invalid_measures)
        ));
    }
    if parts.is_empty() {
        (FINE, "Every measure moves.".to_owned())
    } else {
        (LOOK, parts.join(" "))
    }
}

fn nodes(findings: &Findings) -> Line {
    match &findings.failing_nodes {
        None => (
            FACT,
            "The game reports no coverage, so it is not known whether some nodes always fail."
                .to_owned(),
        ),
        Some(nodes) if nodes.is_empty() => {
            (FINE, "No action or condition failed every time.".to_owned())
        }
        Some(nodes) => (
            LOOK,
            format!(
                "These nodes always failed: {}. Either they are broken, or they need a situation that these trials did not reach.",
                names(nodes)
            ),
        ),
    }
}

fn replay(findings: &Findings) -> Line {
    match findings.has_replay {
        true => (FINE, "The game records replays.".to_owned()),
        false => (
            FACT,
            "The game records no replay, so the report and the studio cannot show it.".to_owned(),
        ),
    }
}

fn noise(Findings { start_score, score_deviation, .. }: &Findings) -> Line {
    let shown = |value: f64| number(value, decimals([*start_score, *score_deviation]));
    let start = format!("The start tree scores about {}.", shown(*start_score));
    if *score_deviation == 0.0 {
        return (FACT, format!("{start} No score varied from seed to seed."));
    }
    // That is two standard errors of the difference of two means of 32 trials each.
    let (deviation, gain) = (shown(*score_deviation), shown(score_deviation / 2.0));
    (
        FACT,
        format!(
            "{start} A tree's score varies by up to {deviation} from seed to seed (one standard deviation), so a gain of {gain} takes about 30 trials to show."
        ),
    )
}

fn time(findings: &Findings) -> Line {
    let trial = format!("A trial takes {}.", duration(findings.trial_seconds));
    let Some((trials, seconds)) = findings.budget_trials.zip(findings.budget_seconds) else {
        return (
            FACT,
            format!("{trial} A budget in generations does not say how many a run will play."),
        );
    };
    let (trials, workers) =
        (counted(trials as usize, "trial"), counted(findings.workers, "worker"));
    (
        FACT,
        format!(
            "{trial} With its final scoring and its report, a run plays about {trials}, which takes at least {} on {workers}.",
            duration(seconds)
        ),
    )
}

fn names(names: &[String]) -> String {
    format!("`{}`", names.join("`, `"))
}

fn duration(seconds: f64) -> String {
    let (amount, unit) = match seconds {
        ..0.1 => (1000.0 * seconds, "ms"),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "minutes"),
        _ => (seconds / 3600.0, "hours"),
    };
    format!("{} {unit}", number(amount, usize::from(amount < 10.0)))
}
