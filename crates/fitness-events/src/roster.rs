//! Maps the game's entities to agents, across deaths and respawns.

use std::collections::VecDeque;

/// Lets an agent keep one record while it dies and respawns. A *body* is the game's entity for one
/// life, and `B` is its id. Only [`new`](Self::new) allocates.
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
    /// Each living body with its agent, sorted by body.
    living: Vec<(B, usize)>,
    /// The agents without a body, longest waiting first.
    waiting: VecDeque<usize>,
}

impl<B: Ord> Roster<B> {
    /// Creates a roster in which no agent has a body yet.
    pub fn new(agents: usize) -> Self {
        Self { living: Vec::with_capacity(agents), waiting: (0..agents).collect() }
    }

    /// Assigns a body to the agent that has waited longest, and returns that agent. Returns `None`
    /// if every agent has a body. A body that is already assigned keeps its agent.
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

    /// Removes a body, and returns the agent that now waits for a new one.
    pub fn despawn(&mut self, body: &B) -> Option<usize> {
        let (_, agent) = self.living.remove(self.find(body).ok()?);
        self.waiting.push_back(agent);
        Some(agent)
    }

    /// Returns the agent that a living body belongs to.
    pub fn agent(&self, body: &B) -> Option<usize> {
        self.find(body).ok().map(|place| self.living[place].1)
    }

    fn find(&self, body: &B) -> Result<usize, usize> {
        self.living.binary_search_by(|(living, _)| living.cmp(body))
    }
}
