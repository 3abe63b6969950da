//! Attack tokens, which keep the player from being swarmed.

use bt_lab::evolve::operators::Random;

#[derive(Debug)]
pub(crate) struct Tokens {
    pub free: usize,
    /// Guards, by their indices.
    pub holders: Vec<usize>,
    /// Those who have asked in this frame.
    askers: Vec<usize>,
}

impl Tokens {
    pub(crate) fn new(count: usize) -> Self {
        Self { free: count, holders: Vec::new(), askers: Vec::new() }
    }

    pub(crate) fn is_held_by(&self, guard: usize) -> bool {
        self.holders.contains(&guard)
    }

    /// Answers whether the guard has one. If not, it is in this frame's draw.
    pub(crate) fn ask(&mut self, guard: usize) -> bool {
        let has_one = self.is_held_by(guard);
        self.askers.extend((!has_one && !self.askers.contains(&guard)).then_some(guard));
        has_one
    }

    /// Takes back the guard's token, or its request.
    pub(crate) fn give_back(&mut self, guard: usize) {
        self.free += self.holders.extract_if(.., |own| *own == guard).count();
        self.askers.retain(|&own| own != guard);
    }

    /// Hands the free ones out at random among those who have asked.
    pub(crate) fn deal(&mut self, random: &mut Random) {
        random.shuffle(&mut self.askers);
        let dealt = self.free.min(self.askers.len());
        self.holders.extend(self.askers.drain(..).take(dealt));
        self.free -= dealt;
    }
}
