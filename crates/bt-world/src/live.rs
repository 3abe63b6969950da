//! Games that a person takes part in as they run: to judge a tree by playing against it, or to teach.

use bt_chromosome::Node;

use crate::replay::Recorder;
use crate::{Ending, Failure};

/// A game in progress that a person watches or plays. It is stepped in real time, and drawn one
/// frame at a time.
pub trait Live {
    /// Returns a recorder that holds the scenery. Its time between frames is the length of one
    /// step.
    fn scenery(&self) -> Recorder;

    /// Plays one step, and returns the ending if the game is over. Winning and losing are from the
    /// person's point of view.
    fn step(&mut self, input: Input) -> Result<Option<Ending>, Failure>;

    /// Describes the game as it is now, [running nodes](crate::replay::Actor::runs) included.
    fn draw(&self, recorder: &mut Recorder);

    /// The name of the actor that the view follows.
    fn focus(&self) -> &str;

    /// In a lesson, returns the current value of each of the [query's](Query) attributes.
    fn situation(&self) -> Vec<f64> {
        Vec::new()
    }
}

/// What a person does in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Where the arrow keys point, to the right and down. Its length is 1, or 0 while none is held.
    pub direction: [f32; 2],
    /// Whether the shift key is held.
    pub is_shift_held: bool,
    /// In a lesson, the index of the action to take. It is the teacher's order, or what was learned.
    pub action: Option<usize>,
}

/// What a person can teach: the attributes that describe a situation, and the actions to choose
/// among. A query node looks up the recorded situation that is nearest, and takes its action.
#[derive(Clone, Debug, Default)]
pub struct Query {
    attributes: Vec<(String, [f64; 2], f64)>,
    actions: Vec<(String, Node)>,
    cases_key: Option<String>,
}

impl Query {
    /// Makes a query without any attributes or actions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a number that describes a situation, with its range and its weight. A tree that is
    /// learned from the lessons tests it with the conditions `NAME_below VALUE` and `NAME_at_least
    /// VALUE`.
    #[must_use]
    pub fn with_attribute(mut self, name: &str, range: [f64; 2], weight: f64) -> Self {
        self.attributes.push((name.to_owned(), range, weight));
        self
    }

    /// Adds an action, with the branch that performs it in a learned tree.
    #[must_use]
    pub fn with_action(mut self, name: &str, branch: Node) -> Self {
        self.actions.push((name.to_owned(), branch));
        self
    }

    /// Names the key of `[world]` that takes a file of cases, if trees can hold the query node itself.
    #[must_use]
    pub fn with_cases_key(self, key: &str) -> Self {
        Self { cases_key: Some(key.to_owned()), ..self }
    }

    /// The name, the range and the weight of each attribute.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, [f64; 2], f64)> {
        self.attributes.iter().map(|(name, range, weight)| (name.as_str(), *range, *weight))
    }

    /// The name and the branch of each action.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = (&str, &Node)> {
        self.actions.iter().map(|(name, branch)| (name.as_str(), branch))
    }

    /// The key of `[world]` that takes a file of cases.
    pub fn cases_key(&self) -> Option<&str> {
        self.cases_key.as_deref()
    }
}
