//! Attack tokens. A guard needs one to attack, which keeps the player from being swarmed.

use bt_lab::evolve::operators::Random;

#[derive(Debug)]
pub(crate) struct Tokens {
    pub free: usize,
    /// The indices of the guards that hold a token.
    pub holders: Vec<usize>,
    /// The guards that have asked for a token in this frame.
    askers: Vec<usize>,
}

impl Tokens {
    pub(crate) fn new(count: usize) -> Self {
        Self { free: count, holders: Vec::new(), askers: Vec::new() }
    }

    pub(crate) fn is_held_by(&self, guard: usize) -> bool {
        self.holders.contains(&guard)
    }

    /// Returns whether the guard holds a token. If it does not, it is entered in this frame's draw.
    pub(crate) fn ask(&mut self, guard: usize) -> bool {
        let has_one = self.is_held_by(guard);
        if !has_one && !self.askers.contains(&guard) {
            self.askers.push(guard);
        }
        has_one
    }

    /// Takes back the guard's token, or its request.
    pub(crate) fn give_back(&mut self, guard: usize) {
        self.free += self.holders.extract_if(.., |holder| *holder == guard).count();
        self.askers.retain(|&asker| asker != guard);
    }

    /// Deals the free tokens at random to the guards that have asked.
    pub(crate) fn deal(&mut self, random: &mut Random) {
        random.shuffle(&mut self.askers);
        let dealt = self.free.min(self.askers.len());
        self.holders.extend(self.askers.drain(..).take(dealt));
        self.free -= dealt;
    }
}
