//! Saves a tree that the game keeps failing on, with all that is known about the failure.

use bt_chromosome::Tree;
use bt_world::{Failure, Trial};

use crate::config::kdl;
use crate::stats::Fingerprint;

pub(super) const FOLDER: &str = "failed";

/// Later trees are only counted.
pub(super) const MAX_REPORTS: usize = 100;

/// Returns the path and the text of a tree file for each tree of the trial's first cast.
pub(super) fn files<'a>(
    trial: &'a Trial,
    failure: &Failure,
) -> impl Iterator<Item = (String, String)> + 'a {
    let (seed, seed32, case) = (trial.seed(), trial.seed32(), trial.case());
    let (own, others) = trial.casts().split_at(trial.casts().len().min(1));
    let mut report = String::from_iter(own.iter().map(|cast| {
        let company = if cast.trees().len() > 1 { ", but only together with others" } else { "" };
        format!("The game has failed every time that `{}` ran this tree{company}.\n", cast.role())
    }));
    report += &format!("The seed was {seed} ({seed32} in 32 bits), and the case `{case}`.\n");
    report += &format!("The cause was: {failure}\n");
    for cast in others {
        report.extend(
            cast.trees().iter().map(|tree| format!("The tree of `{}` was:\n{tree}\n", cast.role())),
        );
    }
    let comment = String::from_iter(report.lines().map(comment_line));
    own.iter()
        .flat_map(|cast| cast.trees())
        .map(move |tree| (path(tree), format!("{comment}{}", kdl(tree))))
}

/// The name depends on the tree alone, so that each has one report.
fn path(tree: &Tree) -> String {
    format!("{FOLDER}/{}.kdl", &String::from(Fingerprint::of(tree))[..8])
}

/// KDL ends a comment at several characters besides the line feed, and forbids some others.
fn comment_line(text: &str) -> String {
    let is_unfit = |c: char| {
        c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    format!("// {}\n", text.replace(is_unfit, " "))
}
