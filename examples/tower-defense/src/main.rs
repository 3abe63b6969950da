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
    /// The case base, as a .json or .csv file. If it exists, the new cases are added to it
    #[arg(value_name = "CASES")]
    file: PathBuf,
    /// The strategy of the hero and of the scripted teacher
    #[arg(long, value_enum, default_value_t)]
    strategy: Style,
    /// The seed of the game [default: derived from the number of cases, so that each game is new]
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

    /// Reads the case base and writes it back at once, so that nobody teaches for minutes only to
    /// find that it cannot be saved.
    fn open(&self) -> Result<CaseBase, Diagnostic> {
        let source = self.file.exists().then(|| Source::read(&self.file)).transpose()?;
        let cases = source.as_ref().map_or_else(|| Ok(no_cases()), parse_cases)?;
        let is_json = self.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        let keeps_its_form = |file: &Source| match is_json {
            true => file.text().trim_start().starts_with('{'),
            false => file.text() == cases.to_csv(),
        };
        if !source.as_ref().is_none_or(keeps_its_form) {
            let message =
                format!("`{}` would lose its formatting if it were saved", self.file.display());
            let help = "name a new file instead; `learn` can combine several files";
            return Err(Diagnostic::error(message).with_help(help));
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
            return Err("`teach` needs a terminal; use `demonstrate` to let a script teach".into());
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
        .with_file_flag("cases", "A case base to use instead of a scripted teacher's game")
        .with_command("demonstrate", DEMONSTRATE, |words| {
            Training::parse_as(DEMONSTRATE, words).demonstrate()
        })
        .with_command("teach", TEACH, |words| Training::parse_as(TEACH, words).teach())
        .main()
}
