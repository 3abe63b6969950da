//! btlab's commands for the tower defense game, and two for teaching.

mod terminal;

use std::error::Error;
use std::io::IsTerminal;
use std::path::PathBuf;

use bt_lab::evolve::chromosome::{Diagnostic, Source};
use bt_lab::imitate::CaseBase;
use clap::Parser;
use tower_defense::{Lesson, Outpost, Style, demonstration, no_cases, parse_cases};

const DEMONSTRATE: &str = "Have a scripted teacher train the robot for one game";
const TEACH: &str = "Train, test and correct the robot from the keyboard";

#[derive(Parser)]
struct Training {
    /// The case base, as .json or .csv. One that exists is added to
    #[arg(value_name = "CASES")]
    file: PathBuf,
    /// How the hero plays, and a scripted teacher
    #[arg(long, value_enum, default_value_t)]
    strategy: Style,
    /// The seed of the game [default: one that follows from the number of cases, so that each game is new]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

type Printed = Result<String, Box<dyn Error>>;

impl Training {
    fn parse_as(about: &'static str, words: bt_lab::Invocation) -> Self {
        use clap::{CommandFactory, FromArgMatches};
        let matches = Self::command().about(about).get_matches_from(words);
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    /// Writes the file at once, so that nobody teaches for minutes and then cannot save.
    fn open(&self) -> Result<CaseBase, Diagnostic> {
        let source = self.file.exists().then(|| Source::read(&self.file)).transpose()?;
        let cases = source.as_ref().map_or_else(|| Ok(no_cases()), parse_cases)?;
        let is_json = self.file.extension().is_some_and(|own| own.eq_ignore_ascii_case("json"));
        let is_ours = |own: &Source| {
            if is_json {
                own.text().trim_start().starts_with('{')
            } else {
                own.text() == cases.to_csv()
            }
        };
        if !source.as_ref().is_none_or(is_ours) {
            let message =
                format!("`{}` is in another form than saving would give it", self.file.display());
            return Err(
                Diagnostic::error(message).with_help("name a new file; `learn` takes several")
            );
        }
        cases.save(&self.file).map(|()| cases)
    }

    fn seed(&self, cases: &CaseBase) -> u64 {
        self.seed.unwrap_or(1 + cases.len() as u64)
    }

    fn save(&self, cases: &CaseBase) -> Printed {
        cases.save(&self.file)?;
        Ok(format!("{} has {} cases\n", self.file.display(), cases.len()))
    }

    fn demonstrate(self) -> Printed {
        let mut cases = self.open()?;
        cases.append(&demonstration::record(self.strategy, self.seed(&cases)))?;
        self.save(&cases)
    }

    fn teach(self) -> Printed {
        if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
            return Err("`teach` needs a terminal; `demonstrate` has a script teach".into());
        }
        let cases = self.open()?;
        let (seed, mut saved) = (self.seed(&cases), cases.clone());
        let mut lesson = Lesson::new(cases, self.strategy, seed);
        let played = terminal::run(&mut lesson, |cases| {
            if *cases != saved && cases.save(&self.file).is_ok() {
                saved.clone_from(cases);
            }
        });
        played.map_err(Into::into).and(self.save(lesson.cases()))
    }
}

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<Outpost>::new()
        .with_default(&["eval", "--report", "runs/tower-defense.html"])
        .with_file_flag("cases", "What the robot has been taught, in the place of a scripted game")
        .with_command("demonstrate", DEMONSTRATE, |words| {
            Training::parse_as(DEMONSTRATE, words).demonstrate()
        })
        .with_command("teach", TEACH, |words| Training::parse_as(TEACH, words).teach())
        .main()
}
