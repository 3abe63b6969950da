//! `btlab doctor`

mod examination;
mod findings;
mod prose;
mod tour;

use std::path::PathBuf;
use std::time::Instant;

use bt_evolve::Error;
use serde_json::json;

use super::flags::PlayFlags;
use crate::project::{Choice, Game};
use crate::support::output::{Output, note};
use examination::Examination;
use findings::Findings;

#[derive(clap::Args)]
pub(crate) struct Doctor {
    /// The experiment file or its folder, or `built-in` [default: that of the project that contains the current
    /// folder, or else the built-in one]
    experiment: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Doctor {
    pub(super) fn run(self, game: Game) -> Output {
        let mut starts = false;
        self.examine(game, &mut starts).unwrap_or_else(|error| {
            note(&error);
            let json = json!({ "starts": starts, "repeats": null, "error": format!("{error:#}") });
            Output { text: String::new(), json, ok: false }
        })
    }

    fn examine(&self, game: Game, starts: &mut bool) -> Result<Output, Error> {
        let (choice, began) =
            (Choice::find(self.experiment.as_deref(), None).announced(), Instant::now());
        let (experiment, world) = self.play.load(game, &choice)?;
        let started = world.start(self.play.threads())?;
        let startup = started.log.as_ref().map(|_| began.elapsed());
        *starts = true;
        let examination = Examination::play(&experiment, &*started.world, &self.play.driver()?)?;
        let findings = Findings::new(&experiment, &examination, startup, self.play.threads());
        Ok(Output {
            text: prose::describe(&findings),
            json: json!(findings),
            ok: findings.failures.is_empty(),
        })
    }
}
