//! `btlab new`

use std::path::PathBuf;

use bt_evolve::{Error, Starter};
use serde_json::json;

use super::addon::Addon;
use super::home::Home;
use crate::project::Game;
use crate::support::output::Output;
use crate::support::{files, path_error};

#[derive(clap::Args)]
pub(crate) struct New {
    /// The folder to write into. No file in it is replaced
    dir: PathBuf,
    /// Write a small game of your own in this language, to grow from [default: an experiment for the built-in game]
    #[arg(long, value_name = "LANGUAGE")]
    game: Option<Language>,
    /// The checkout of btlab that a game in Rust, C++ or Godot is built with. For C++, the unpacked download will do [default: the one that this program is from]
    #[arg(long, value_name = "DIR", requires = "game")]
    btlab: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Python,
    Rust,
    Cpp,
    Godot,
}

/// The name and the text of a file in the folder `starters`.
macro_rules! starter_file {
    ($folder:literal, $name:literal) => {
        ($name, include_str!(concat!("../../starters/", $folder, $name)))
    };
}

impl New {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let starter =
            self.game.map_or_else(|| Ok((game.starter)()), |language| self.own_game(language))?;
        let paths: Vec<PathBuf> = starter.files().map(|(name, _)| self.dir.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(path_error(taken, "already exists", "name another folder"));
        }
        let addon = self
            .game
            .filter(|&game| game == Language::Godot)
            .map(|_| self.find_addon())
            .transpose()?;
        files::create_all(&self.dir, starter.files())?;
        addon.map(|addon| addon.install(&self.dir)).transpose()?;

        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let list: String = names.iter().map(|name| format!("wrote {name}\n")).collect();
        let next = match self.game {
            None => format!("Edit them, then give `{}` to the `evolve` command.", names[0]),
            Some(language) => format!(
                "{}\nGive `{}` to the `doctor` command to try the game, and then to `evolve`.",
                language.needs(),
                self.dir.display()
            ),
        };
        Ok(Output::new(format!("{list}\n{next}\n"), json!({ "files": names })))
    }

    /// The same game in each language: a diver who gathers pearls, and must come up for air.
    fn own_game(&self, language: Language) -> Result<Starter, Error> {
        const BUILDS_FIRST: &str = "\nstartup_seconds = 900  # the first start builds the game";
        const DESCRIPTION: &str =
            "role = \"diver\"\nnodes = \"nodes.kdl\"\nmeasures = [\"pearls\", \"drowned\"]";
        let (command, sources) = match language {
            Language::Python => {
                let python = if cfg!(windows) { "python" } else { "python3" };
                (format!("[\"{python}\", \"game.py\"]"), vec![starter_file!("python/", "game.py")])
            }
            Language::Rust => {
                // Cargo leaves a folder that has a file of that name out of a package.
                let (_, manifest) = starter_file!("rust/", "manifest.toml");
                let sources = vec![("Cargo.toml", manifest), starter_file!("rust/", "src/main.rs")];
                (format!("[\"cargo\", \"run\", \"--release\"]{BUILDS_FIRST}"), sources)
            }
            Language::Cpp => {
                let sources =
                    vec![starter_file!("cpp/", "Makefile"), starter_file!("cpp/", "game.cpp")];
                (format!("[\"make\", \"serve\"]{BUILDS_FIRST}"), sources)
            }
            Language::Godot => {
                // With the two lists that Godot's editor would write, the game runs before it has been opened there.
                let sources = vec![
                    starter_file!("godot/", "project.godot"),
                    starter_file!("godot/", "sea.tscn"),
                    starter_file!("godot/", "sea.gd"),
                    starter_file!("godot/", "diver.gd"),
                    ("runs/.gdignore", ""),
                    (".godot/extension_list.cfg", starter_file!("godot/", "extension_list.cfg").1),
                    (
                        ".godot/global_script_class_cache.cfg",
                        starter_file!("godot/", "global_script_class_cache.cfg").1,
                    ),
                ];
                (
                    r#"["godot", "--headless", "--fixed-fps", "10", "res://sea.tscn"]"#.to_owned(),
                    sources,
                )
            }
        };
        let named = self.btlab.as_deref();
        let mut placeholders = match language {
            Language::Rust => {
                Home::checkout(named, "name a checkout with --btlab DIR")?.placeholders()?
            }
            Language::Cpp => Home::of_c_library(named)?.placeholders()?,
            Language::Python | Language::Godot => Vec::new(),
        };
        let (description, library) = match language {
            Language::Rust | Language::Godot => {
                ("# The game declares its role, nodes and measures itself.", None)
            }
            Language::Python | Language::Cpp => (DESCRIPTION, Some(starter_file!("", "nodes.kdl"))),
        };
        placeholders
            .extend([("\"@COMMAND@\"", command), ("# @DESCRIPTION@", description.to_owned())]);
        let fill = |text: &str| {
            placeholders
                .iter()
                .fold(text.to_owned(), |text, (word, value)| text.replace(word, value))
        };
        Ok([
            Some(starter_file!("", "experiment.toml")),
            library,
            Some(starter_file!("", "start.kdl")),
        ]
        .into_iter()
        .flatten()
        .chain(sources)
        .map(|(name, text)| (name.to_owned(), fill(text)))
        .collect())
    }

    fn find_addon(&self) -> Result<Addon, Error> {
        let taken = self.dir.join(Addon::FOLDER);
        if taken.symlink_metadata().is_ok() {
            return Err(path_error(&taken, "already exists", "name another folder"));
        }
        let help = "use the `btlab` in the folder `bin` of the Godot addon, or name a checkout with --btlab DIR";
        match Addon::around_this_program().filter(|_| self.btlab.is_none()) {
            Some(addon) if addon.holds(&self.dir) => {
                Err(path_error(&self.dir, "is inside the addon", "name a folder outside it"))
            }
            Some(addon) => Ok(addon),
            None => Ok(Addon::Checkout(Home::checkout(self.btlab.as_deref(), help)?.into_folder())),
        }
    }
}

impl Language {
    fn needs(self) -> &'static str {
        match self {
            Self::Python => {
                "The Python on your path must have the package `btlab`, so activate the environment that has it.\nIt comes from btlab's wheel, or from `pip install ./crates/bt-python` in its checkout."
            }
            Self::Godot => {
                "Open it in Godot 4.5 or later, and use the dock. The commands need `godot` on the path."
            }
            Self::Rust => "Its first start builds the game with cargo, which takes about a minute.",
            Self::Cpp => {
                "Its first start builds the game with make and a C++ compiler. From a checkout, cargo first builds the library, which takes a few minutes."
            }
        }
    }
}
