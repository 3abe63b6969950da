//! `btlab choices`

use std::path::PathBuf;

use bt_chromosome::Source;
use bt_evolve::Error;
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
        let learned = taste.fitness();
        let terms = Value::from_iter(learned.terms().map(|(name, term)| (name, json!(term))));
        let json = json!({ "choices": count, "certainty": taste.certainty(), "fitness": terms });
        Ok(Output::new(text + &fitness::table(&learned), json))
    }
}
