//! The names of what a game measures.

/// The measure that is always there: the number of nodes in the agent's tree. It is given when a
/// record is scored, so the game sends no event for it.
pub const TREE_SIZE: &str = "size";

/// A registered measure. Sending an event by key looks nothing up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeasureKey(pub(crate) usize);

impl MeasureKey {
    /// The measure's place in a record.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What a game measures about each agent, in the order of a record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    names: Vec<String>,
    of_trial: Vec<MeasureKey>,
}

impl Measures {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a measure. A name that is already there gets the key that it has.
    pub fn register(&mut self, name: &str) -> MeasureKey {
        self.key(name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            MeasureKey(self.names.len() - 1)
        })
    }

    /// Adds a measure of the whole trial, such as how long the player lasts. Every agent's record has
    /// the same value for it: see [`Ledger::set_for_trial`](crate::Ledger::set_for_trial).
    pub fn register_for_trial(&mut self, name: &str) -> MeasureKey {
        let key = self.register(name);
        self.of_trial.extend((!self.is_of_trial(key)).then_some(key));
        key
    }

    /// Whether a measure belongs to the whole trial, so that it cannot tell agents apart.
    pub fn is_of_trial(&self, key: MeasureKey) -> bool {
        self.of_trial.contains(&key)
    }

    /// The key of a registered measure.
    pub fn key(&self, name: &str) -> Option<MeasureKey> {
        self.names().position(|own| own == name).map(MeasureKey)
    }

    /// The names, in the order of a record.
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
