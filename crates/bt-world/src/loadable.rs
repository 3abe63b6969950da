//! Games that can be set up from an experiment file.

use bt_chromosome::Diagnostics;

use crate::{World, WorldTable};

/// A [`World`] that can be set up from the table `[world]` of an experiment file.
///
/// ```
/// # use bt_world::{chromosome::Diagnostics, *};
/// struct Mine {
///     depth: u32,
/// }
/// # impl World for Mine {
/// #     fn describe(&self) -> Description { unimplemented!() }
/// #     fn play(&self, _: &Trial) -> Result<Outcome, Failure> { unimplemented!() }
/// # }
///
/// impl Loadable for Mine {
///     fn starter() -> Starter {
///         Starter::new("world.depth = 10\nfitness.gold = 1")
///     }
///
///     fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
///         let depth = table.take::<u32>("depth")?;
///         Ok(Self { depth: table.within("depth", depth, 1..=99)? })
///     }
/// }
/// ```
pub trait Loadable: World + Send + Sized + 'static {
    /// Returns the files of the default experiment.
    fn starter() -> Starter;

    /// Sets the world up from the table `[world]`.
    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics>;

    /// Returns the values that an editor should suggest for a key of `[world]`, such as the names
    /// of built-in maps.
    fn choices(_key: &str) -> Vec<String> {
        Vec::new()
    }
}

/// The files that a new project starts with. Its `experiment.toml` also gives the defaults: a user's
/// file need only say what differs, but one that has `[fitness]` must give every term.
#[derive(Clone, Debug)]
pub struct Starter {
    files: Vec<(String, String)>,
}

impl Starter {
    /// The name of an experiment's own file.
    pub const EXPERIMENT_FILE: &str = "experiment.toml";

    /// Makes a starter whose `experiment.toml` has this text.
    pub fn new(experiment: &str) -> Self {
        Self { files: Vec::new() }.with_file(Self::EXPERIMENT_FILE, experiment)
    }

    /// Adds a file that the experiment names, by its path relative to the experiment.
    #[must_use]
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// The path and the text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }
}

/// Collects the path and the text of each file.
impl FromIterator<(String, String)> for Starter {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(files: I) -> Self {
        Self { files: Vec::from_iter(files) }
    }
}
