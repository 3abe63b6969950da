//! `btlab choices`

use std::path::{Path, PathBuf};

use bt_chromosome::Source;
use bt_evolve::Error;
use bt_evolve::fitness::{Fitness, Term};
use serde_json::{Value, json};

use crate::project::home;
use crate::report::fitness;
use crate::support::error_with_help;
use crate::support::output::Output;
use crate::support::text::counted;

#[derive(clap::Args)]
pub(crate) struct Choices {
    /// The file of choices, or the project that holds it [default: the project that contains the current folder]
    file: Option<PathBuf>,
}

impl Choices {
    pub(super) fn run(self) -> Result<Output, Error> {
        let mut file = self.file.or_else(home::current).unwrap_or(".".into());
        if file.is_dir() {
            file.push(bt_evolve::Choices::FILE_NAME);
        }
        let choices = bt_evolve::Choices::from_json(&Source::read(&file)?)?;
        let (taste, count) = (choices.taste(), choices.choices().len());
        if taste.preferences().is_empty() {
            let message = format!("nothing can be learned from `{}` yet", file.display());
            return Err(error_with_help(
                message,
                "make some choices in the studio's Choose view, and save them",
            ));
        }
        let mut text = format!(
            "# From {}. It is expected to order {:.0}% of all pairs of those trees as you would.\n",
            counted(count, "choice"),
            100.0 * taste.certainty(),
        );
        for preference in taste.preferences() {
            let sentence = preference.to_string().escape_debug().to_string();
            text += &format!("# {sentence} That is {:.0}% sure.\n", 100.0 * preference.certainty);
        }
        let learned =
            bt_evolve::Choices::fitness(&taste, &limits(&file.with_file_name("experiment.toml")))?;
        let terms = Value::from_iter(learned.terms().map(|(name, term)| (name, json!(term))));
        let json = json!({ "choices": count, "certainty": taste.certainty(), "fitness": terms });
        Ok(Output::new(text + &fitness::table(&learned), json))
    }
}

/// Reads the limits of an experiment without loading it, which might start its game.
fn limits(experiment: &Path) -> Fitness {
    let terms = home::keys(experiment)
        .and_then(|mut keys| keys.remove("fitness")?.try_into::<toml::Table>().ok());
    let limit = |(name, term): (String, toml::Value)| {
        let mut keys: toml::Table = term.try_into().ok()?;
        keys.entry("measure").or_insert(name.as_str().into());
        Some((name, keys.try_into().ok().filter(Term::is_limit)?))
    };
    terms
        .into_iter()
        .flatten()
        .filter_map(limit)
        .fold(Fitness::new(), |all, (name, term)| all.with_term(&name, term))
}
