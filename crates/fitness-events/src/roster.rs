//! Which body plays for which agent.

use std::collections::VecDeque;

/// Keeps an agent's record going while its bodies die and respawn. `B` is the game's id for a body,
/// such as an entity. It allocates only when it is made.
///
/// ```
/// let mut roster = fitness_events::Roster::new(2);
/// assert_eq!((roster.spawn("a"), roster.spawn("b")), (Some(0), Some(1)));
/// roster.despawn(&"a");
/// assert_eq!(roster.spawn("c"), Some(0)); // It carries on the record of "a".
/// assert_eq!(roster.agent(&"a"), None);   // A late event from the dead body counts for no one.
/// ```
#[derive(Clone, Debug)]
pub struct Roster<B> {
    /// Sorted by body.
    living: Vec<(B, usize)>,
    /// The agents without a body, longest waiting first.
    waiting: VecDeque<usize>,
}

impl<B: Ord> Roster<B> {
    /// A roster of agents that all wait for a body.
    pub fn new(agents: usize) -> Self {
        Self { living: Vec::with_capacity(agents), waiting: (0..agents).collect() }
    }

    /// Gives a body to the agent that has waited longest, and returns that agent, or `None` if all
    /// have one. A body that already plays keeps its agent.
    pub fn spawn(&mut self, body: B) -> Option<usize> {
        match self.find(&body) {
            Ok(place) => Some(self.living[place].1),
            Err(place) => {
                let agent = self.waiting.pop_front()?;
                self.living.insert(place, (body, agent));
                Some(agent)
            }
        }
    }

    /// Takes a body away, and returns the agent that now waits for another.
    pub fn despawn(&mut self, body: &B) -> Option<usize> {
        let (_, agent) = self.living.remove(self.find(body).ok()?);
        self.waiting.push_back(agent);
        Some(agent)
    }

    /// The agent that a body plays for.
    pub fn agent(&self, body: &B) -> Option<usize> {
        self.find(body).ok().map(|place| self.living[place].1)
    }

    fn find(&self, body: &B) -> Result<usize, usize> {
        self.living.binary_search_by(|(own, _)| own.cmp(body))
    }
}
