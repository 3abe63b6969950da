//! The names of what a game measures.

/// The name of a built-in measure: the number of nodes in the agent's tree. The game does not
/// report it, because the size is passed to the [`Scorer`](crate::Scorer) directly.
pub const TREE_SIZE: &str = "size";

/// A handle to a registered measure. It lets the game report a value without a lookup by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeasureKey(pub(crate) usize);

impl MeasureKey {
    /// Returns the measure's index in a record.
    pub fn index(self) -> usize {
        self.0
    }
}

/// The names of a game's measures, in the order in which they appear in a record.
///
/// ```
/// let measures = fitness_events::Measures::from_iter(["damage", "distance"]);
/// assert_eq!(measures.key("distance").map(|key| key.index()), Some(1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    names: Vec<String>,
    of_trial: Vec<MeasureKey>,
}

impl Measures {
    /// Creates an empty list of measures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a measure and returns its key. Registering a name again returns the same key.
    pub fn register(&mut self, name: &str) -> MeasureKey {
        self.key(name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            MeasureKey(self.names.len() - 1)
        })
    }

    /// Adds a measure of the whole trial, such as how long the player survives. It has the same
    /// value in every agent's record. Report it with
    /// [`Ledger::set_for_trial`](crate::Ledger::set_for_trial).
    pub fn register_for_trial(&mut self, name: &str) -> MeasureKey {
        let key = self.register(name);
        if !self.is_of_trial(key) {
            self.of_trial.push(key);
        }
        key
    }

    /// Returns `true` if a measure belongs to the whole trial. Such a measure cannot rank the
    /// agents of one trial.
    pub fn is_of_trial(&self, key: MeasureKey) -> bool {
        self.of_trial.contains(&key)
    }

    /// Looks up a measure by name.
    pub fn key(&self, name: &str) -> Option<MeasureKey> {
        self.names().position(|registered| registered == name).map(MeasureKey)
    }

    /// Lists the names in the order of a record.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

impl<'a> FromIterator<&'a str> for Measures {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut measures = Self::new();
        for name in names {
            measures.register(name);
        }
        measures
    }
}
