//! The game's side of an agent: the leaves that every engine calls.

use bt_runtime::Status;

const IDLE: u32 = 255;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Npc {
    sum: u64,
    rng: u32,
    flags: u32,
    roots: u32,
    pub aborts: u32,
    left: u32,
    current: u32,
    guards: u32,
    wait: u32,
}

impl Npc {
    pub(super) fn new(index: u32) -> Self {
        let (sum, rng) = (index.into(), (index + 1).wrapping_mul(0x9E37_79B9) | 1);
        let flags = std::hint::black_box(0xAAAA_AAAA);
        let mut npc = Self { sum, rng, flags, current: IDLE, ..Self::default() };
        npc.guards = npc.below(32);
        npc.wait = 1 + npc.below(19);
        npc
    }

    #[inline]
    fn below(&mut self, count: u32) -> u32 {
        self.rng ^= self.rng << 13;
        self.rng ^= self.rng >> 17;
        self.rng ^= self.rng << 5;
        ((u64::from(self.rng) * u64::from(count)) >> 32) as u32
    }

    #[inline]
    fn mix(&mut self, value: u32) {
        self.sum = self.sum.rotate_left(5).wrapping_add(value.into());
    }

    /// Advances the world, which flips one of the five conditions at random intervals.
    #[inline]
    pub(super) fn world(&mut self) {
        self.wait -= 1;
        if self.wait == 0 {
            self.guards ^= 1 << self.below(5);
            self.wait = 1 + self.below(19);
        }
    }

    #[inline]
    pub(super) fn guard(&mut self, index: u32) -> bool {
        self.mix(1 + index);
        self.guards >> index & 1 == 1
    }

    /// An action that lasts from 1 to 20 ticks.
    #[inline]
    pub(super) fn action(&mut self, index: u32) -> Status {
        self.mix(16 + index);
        if self.current != index {
            self.current = index;
            self.left = 1 + self.below(20);
        }
        self.left -= 1;
        if self.left > 0 {
            return Status::Running;
        }
        self.current = IDLE;
        Status::Success
    }

    #[inline]
    pub(super) fn instant(&mut self, depth: u32) -> Status {
        self.mix(64 + depth);
        Status::Success
    }

    #[inline]
    pub(super) fn forever(&mut self) -> Status {
        self.mix(127);
        if self.flags == 0 { Status::Success } else { Status::Running }
    }

    #[inline]
    pub(super) fn check(&mut self, index: u32, bit: u32) -> bool {
        self.mix(128 + index);
        self.flags >> bit & 1 == 1
    }

    /// Mixes the root's status into the checksum.
    #[inline]
    pub(super) fn note(&mut self, status: Status) {
        self.roots = self.roots.wrapping_mul(3).wrapping_add(status as u32);
    }

    pub(super) fn hash(&self, before: u64) -> u64 {
        (before ^ self.sum).wrapping_mul(0x100_0000_01b3).wrapping_add(self.roots.into())
    }
}
