//! The case base, which stores what a teacher has demonstrated.

use std::collections::BTreeSet;

use bt_files::{Diagnostic, composed};

use crate::{Attribute, Error};

/// The largest number of attributes that a case base may have.
pub const MAX_ATTRIBUTES: usize = 256;

/// The largest number of actions that a case base may have.
pub const MAX_ACTIONS: usize = 256;

/// The largest number of nearest cases that may vote.
pub const MAX_NEIGHBOURS: usize = 256;

const NEIGHBOURS: usize = 10;

/// The name of the column of actions, which no attribute can have.
pub(crate) const ACTION: &str = "action";

/// The training data: a list of *cases*, each of which is a situation and the action that a teacher chose in it.
///
/// A *situation* has one value for each attribute, in their order. An action is identified by its index. Values
/// are stored unscaled, so ranges and weights can change at any time. A name is the same whether its accents
/// are composed or not.
///
/// ```
/// use bt_imitate::{Attribute, CaseBase, Policy};
///
/// let mut cases = CaseBase::new([Attribute::new("energy", [0.0, 100.0])], ["fight", "recharge"])?;
/// cases.record(&[90.0], cases.action("fight")?)?;
/// cases.record(&[10.0], cases.action("recharge")?)?;
/// assert_eq!(Policy::new(&cases).choose(&[20.0])?, cases.action("recharge")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CaseBase {
    attributes: Vec<Attribute>,
    actions: Vec<String>,
    neighbours: usize,
    /// The values of all situations, joined.
    values: Vec<f64>,
    choices: Vec<usize>,
}

impl CaseBase {
    /// Creates an empty case base. It needs at least one attribute and one action, and their names must differ.
    pub fn new(
        attributes: impl IntoIterator<Item = Attribute>,
        actions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, Diagnostic> {
        let attributes = Vec::from_iter(attributes);
        let actions = Vec::from_iter(actions.into_iter().map(Into::into));
        let columns = Vec::from_iter(attributes.iter().map(Attribute::name).map(column_key));
        check_names("attribute", &columns, MAX_ATTRIBUTES)?;
        check_names("action", &actions, MAX_ACTIONS)?;
        if columns.iter().any(|name| name == ACTION) {
            return Err(Diagnostic::error(format!("no attribute can be called `{ACTION}`")));
        }
        attributes.iter().try_for_each(Attribute::check)?;
        Ok(Self { attributes, actions, neighbours: NEIGHBOURS, values: vec![], choices: vec![] })
    }

    /// A copy with the same attributes, actions and settings, and no cases.
    #[must_use]
    pub fn without_cases(&self) -> Self {
        let (attributes, actions) = (self.attributes.clone(), self.actions.clone());
        Self { attributes, actions, neighbours: self.neighbours, values: vec![], choices: vec![] }
    }

    /// The attributes, in the order in which a situation lists their values.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The names of the actions, by index.
    pub fn actions(&self) -> &[String] {
        &self.actions
    }

    /// How many of the nearest cases vote.
    pub fn neighbours(&self) -> usize {
        self.neighbours
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.choices.len()
    }

    /// Whether there is no case.
    pub fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    /// Each situation with its action, in the order of recording.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[f64], usize)> + Clone {
        self.values.chunks_exact(self.attributes.len()).zip(self.choices.iter().copied())
    }

    /// Adds a case. It fails unless the situation has a finite value for each attribute, and the action exists.
    pub fn record(&mut self, situation: &[f64], action: usize) -> Result<(), Error> {
        self.check(situation, action)?;
        self.push(situation.iter().copied(), action);
        Ok(())
    }

    /// Returns the index of an action, which is added if it is new.
    pub fn add_action(&mut self, name: &str) -> Result<usize, Diagnostic> {
        self.action(name).or_else(|_| {
            let actions = [&self.actions[..], &[name.to_owned()]].concat();
            check_names("action", &actions, MAX_ACTIONS)?;
            self.actions = actions;
            Ok(self.actions.len() - 1)
        })
    }

    /// Adds the cases of another demonstration, all or none. Attributes and actions are matched by name.
    /// `other` may have more attributes. The ranges and weights of this case base do not change.
    pub fn append(&mut self, other: &Self) -> Result<(), Diagnostic> {
        let column = |name: &str| {
            let found =
                other.attributes.iter().position(|theirs| is_same_column(theirs.name(), name));
            found.ok_or_else(|| {
                Diagnostic::error(format!("the new cases lack the attribute `{name}`"))
            })
        };
        let columns = self.attributes.iter().map(Attribute::name).map(column);
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let actions = other.choices.iter().map(|&action| self.action(&other.actions[action]));
        let actions = actions.collect::<Result<Vec<_>, _>>()?;
        for ((situation, _), action) in other.iter().zip(actions) {
            self.push(columns.iter().map(|&column| situation[column]), action);
        }
        Ok(())
    }

    /// Removes the cases for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(&[f64], usize) -> bool) {
        let mut kept = self.without_cases();
        for (situation, action) in self.iter().filter(|case| keep(case.0, case.1)) {
            kept.push(situation.iter().copied(), action);
        }
        *self = kept;
    }

    /// Finds the index of an action by its name.
    pub fn action(&self, name: &str) -> Result<usize, Diagnostic> {
        position(ACTION, name, self.actions.iter().map(String::as_str))
    }

    /// Changes how much an attribute counts.
    pub fn set_weight(&mut self, attribute: &str, weight: f64) -> Result<(), Diagnostic> {
        self.change(attribute, |changed| changed.weight = weight)
    }

    /// Changes an attribute's range.
    pub fn set_range(&mut self, attribute: &str, range: [f64; 2]) -> Result<(), Diagnostic> {
        self.change(attribute, |changed| changed.range = range)
    }

    /// Changes how many of the nearest cases vote. The default is 10.
    pub fn set_neighbours(&mut self, neighbours: usize) -> Result<(), Diagnostic> {
        if !(1..=MAX_NEIGHBOURS).contains(&neighbours) {
            let message =
                format!("`neighbours` must be from 1 to {MAX_NEIGHBOURS}, not {neighbours}");
            return Err(Diagnostic::error(message));
        }
        self.neighbours = neighbours;
        Ok(())
    }

    fn change(&mut self, name: &str, change: impl Fn(&mut Attribute)) -> Result<(), Diagnostic> {
        let index = position("attribute", name, self.attributes.iter().map(Attribute::name))?;
        let mut changed = self.attributes[index].clone();
        change(&mut changed);
        changed.check().map(|()| self.attributes[index] = changed)
    }

    pub(crate) fn check(&self, situation: &[f64], action: usize) -> Result<(), Error> {
        Error::check(situation, self.attributes.len())?;
        if action < self.actions.len() { Ok(()) } else { Err(Error::NoSuchAction(action)) }
    }

    /// Adds a case that the caller has checked.
    pub(crate) fn push(&mut self, situation: impl Iterator<Item = f64>, action: usize) {
        self.values.extend(situation);
        self.choices.push(action);
    }
}

/// Finds a name among `names`. `what` says in the error what kind of name it is.
fn position<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Diagnostic> {
    let wanted = composed(name);
    let as_spelled = names.clone().position(|known| known == name);
    let found = as_spelled.or_else(|| names.clone().position(|known| composed(known) == wanted));
    found.ok_or_else(|| Diagnostic::unknown(what, name, names))
}

/// Columns are found whatever their letter case.
fn column_key(name: &str) -> String {
    composed(name).to_lowercase()
}

pub(crate) fn is_same_column(one: &str, other: &str) -> bool {
    column_key(one) == column_key(other)
}

/// Whether a name comes back from a CSV file as it was.
pub(crate) fn is_name(name: &str) -> bool {
    !name.is_empty()
        && name.trim() == name
        && !name.contains(char::is_control)
        && !name.starts_with('\u{feff}')
}

fn check_names(what: &str, names: &[String], most: usize) -> Result<(), Diagnostic> {
    let mut seen = BTreeSet::new();
    let problem = if !(1..=most).contains(&names.len()) {
        format!("a case base has 1 to {most} {what}s, not {}", names.len())
    } else if let Some(name) = names.iter().find(|name| !is_name(name)) {
        format!("an {what} needs a name on one line, with no space around it, not {name:?}")
    } else if let Some(name) = names.iter().find(|name| !seen.insert(composed(name))) {
        format!("there are two {what}s called `{name}`")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(problem))
}
