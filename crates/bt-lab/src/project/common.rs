//! Picks one experiment to score trees that come from several run folders or projects.

use std::path::Path;

use bt_evolve::{Error, Experiment, Run};

use super::{Choice, Loaded};
use crate::support::error_with_help;
use crate::support::output::note;

/// Loads the first of `choices`, if the others would give every tree the same expected score.
pub(crate) fn load_common(
    mut choices: Vec<Choice>,
    load: impl Fn(&Choice) -> Result<Loaded, Error>,
) -> Result<(Choice, Loaded), Error> {
    let first = choices.remove(0).announced();
    let (experiment, world) = load(&first)?;
    for other in choices {
        if let Some(part) = difference(&experiment, &load(&other)?.0) {
            let message =
                format!("the trees belong to `{first}` and `{other}`, which differ in {part}");
            let help = "name the one that is to score them all with --experiment";
            return Err(error_with_help(message, help));
        }
        note(format!("{other} has the same world and fitness"));
    }
    Ok((first, (experiment, world)))
}

fn difference(one: &Experiment, other: &Experiment) -> Option<&'static str> {
    let parts = [("world", "the world"), ("fitness", "the fitness"), ("roles", "the other roles")];
    let differs = |(table, _): &(&str, &str)| contents(one, table) != contents(other, table);
    parts.into_iter().find(differs).map(|(_, part)| part)
}

/// Returns a table of the experiment with every default filled in, and the texts of the files that it names. A
/// run folder keeps those files in a folder with the table's name.
fn contents(experiment: &Experiment, table: &str) -> (Option<toml::Value>, Vec<String>) {
    let (mut keys, mut files) = (None, Vec::new());
    for (name, text) in experiment.to_starter().files() {
        if Path::new(name) == Run::experiment_file("") {
            keys = text.parse::<toml::Table>().unwrap_or_default().remove(table);
        } else if Path::new(name).starts_with(table) {
            files.push(text.to_owned());
        }
    }
    (keys, files)
}
