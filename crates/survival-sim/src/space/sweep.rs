//! Finds nearby bodies by sweep and prune: the bodies are kept sorted along the longer side of the
//! field. They move little in a step, so that is nearly free.
//!
//! A wide field is cut into *bands* that are sorted separately, so that the cost for a body does
//! not grow with the field. Positions are kept in an array for each axis, and four are compared at once.

use std::ops::Range;

use glam::{Vec2, Vec2Swizzles, Vec4};

/// A field up to this wide is one band.
const UNCUT_M: f32 = 128.0;
const BAND_M: f32 = 48.0;

/// This many NaNs stand before and after each band. They fail every comparison, and so end every scan.
const GAP: usize = 4;

/// So few bodies are scanned faster than the first of them is found.
const FEW: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    body: u32,
    /// Its place before the last update.
    rank: u32,
}

/// Two bodies that are close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    order: u64,
    pub bodies: [u32; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    /// Each entry's position along the axis of the order, and across that.
    along: Vec<f32>,
    across: Vec<f32>,
    entries: Vec<Entry>,
    /// The places of each band's entries.
    bands: Vec<Range<usize>>,
    is_tall: bool,
}

impl Sweep {
    pub(crate) fn new(field: Vec2, positions: impl Iterator<Item = Vec2>) -> Self {
        let (is_tall, width) = (field.y > field.x, field.min_element());
        let mut lists =
            vec![Vec::new(); if width > UNCUT_M { (width / BAND_M).ceil() as usize } else { 1 }];
        for (body, at) in (0..).zip(positions.map(|at| turned(at, is_tall))) {
            let number = band_at(at.y, lists.len());
            lists[number].push((at.x, at.y, Entry { body, rank: 0 }));
        }
        let gap = [(f32::NAN, f32::NAN, Entry::default()); GAP];
        let (mut all, mut bands) = (gap.to_vec(), Vec::new());
        for mut list in lists {
            list.sort_by(|a, b| a.0.total_cmp(&b.0));
            bands.push(all.len()..all.len() + list.len());
            all.extend(list.into_iter().chain(gap));
        }
        let (along, across, entries) = all.into_iter().collect();
        Self { along, across, entries, bands, is_tall }
    }

    /// The arrays, with one length that the compiler can see.
    #[inline(always)]
    fn arrays(&self) -> (&[f32], &[f32], &[Entry]) {
        (&self.along, &self.across[..self.along.len()], &self.entries[..self.along.len()])
    }

    /// Reads each body's new position and restores the order.
    #[inline(always)]
    pub(crate) fn update<B>(&mut self, bodies: &[B], position: impl Fn(&B) -> Vec2) {
        for band in &self.bands {
            let (along, across) = (&mut self.along[band.clone()], &mut self.across[band.clone()]);
            let (xs, ys) = if self.is_tall { (across, along) } else { (along, across) };
            let entries = self.entries[band.clone()].iter_mut().zip(xs).zip(ys);
            for (rank, ((entry, x), y)) in entries.enumerate() {
                [*x, *y] = position(&bodies[entry.body as usize]).to_array();
                entry.rank = rank as u32;
            }
        }
        if self.bands.len() > 1 {
            self.change_bands();
        }
        let length = self.along.len();
        let (along, across, entries) =
            (&mut self.along[..], &mut self.across[..length], &mut self.entries[..length]);
        let mut sorted = GAP;
        while let Some(more) = along[sorted..].windows(2).position(|two| two[0] > two[1]) {
            sorted += more + 1;
            let mut place = sorted;
            while along[place - 1] > along[place] {
                along.swap(place - 1, place);
                across.swap(place - 1, place);
                entries.swap(place - 1, place);
                place -= 1;
            }
        }
    }

    /// Moves each entry that has left its band to about its place in the new one.
    #[inline(never)]
    fn change_bands(&mut self) {
        for number in 0..self.bands.len() {
            let (mut place, middle) = (self.bands[number].start, (number as f32 + 0.5) * BAND_M);
            let is_at_edge = |y: &f32| (y - middle).abs() >= 0.5 * BAND_M;
            while let Some(skipped) =
                self.across[place..self.bands[number].end].iter().position(is_at_edge)
            {
                place += skipped;
                let new = band_at(self.across[place], self.bands.len());
                let to = self.find(new, self.along[place]);
                if new > number {
                    self.rotate(place..to, 1);
                    self.move_gaps(number..new, -1);
                    continue;
                } else if new < number {
                    self.rotate(to..place + 1, place - to);
                    self.move_gaps(new..number, 1);
                }
                place += 1;
            }
        }
    }

    fn rotate(&mut self, places: Range<usize>, left: usize) {
        self.along[places.clone()].rotate_left(left);
        self.across[places.clone()].rotate_left(left);
        self.entries[places].rotate_left(left);
    }

    /// Notes that the gaps after some bands have moved.
    fn move_gaps(&mut self, numbers: Range<usize>, by: isize) {
        for number in numbers {
            self.bands[number].end = self.bands[number].end.wrapping_add_signed(by);
            self.bands[number + 1].start = self.bands[number].end + GAP;
        }
    }

    /// Returns the first place in a band that does not lie before `x`.
    fn find(&self, number: usize, x: f32) -> usize {
        let band = self.bands[number].clone();
        band.start + self.along[band].partition_point(|&other| other < x)
    }

    /// Lists the pairs of bodies that are closer than `distance`, and some that are so only along each axis. Their order depends on nothing but the positions
    /// in this update and the one before.
    #[inline(always)]
    pub(crate) fn pairs(&self, distance: f32, pairs: &mut Vec<Pair>) {
        let ((along, across, entries), reach) = (self.arrays(), Vec4::splat(distance));
        pairs.clear();
        for (number, band) in self.bands.iter().enumerate() {
            let listed = pairs.len();
            for first in band.clone().step_by(4) {
                let (least, ys) = (four(along, first) - reach, four(across, first));
                let mut other = first - 1;
                while let is_within = four(along, other).cmpgt(least)
                    && is_within.any()
                {
                    for lane in lanes(is_within & (four(across, other) - ys).abs().cmplt(reach)) {
                        let [mut early, mut late] = [other + lane, first + lane];
                        if entries[early].rank > entries[late].rank {
                            (early, late) = (late, early);
                        }
                        let order =
                            u64::from(entries[late].rank) << 32 | u64::from(!(early as u32));
                        pairs.push(Pair {
                            order,
                            bodies: [entries[early].body, entries[late].body],
                        });
                    }
                    other -= 1;
                }
            }
            pairs[listed..].sort_unstable_by_key(|pair| pair.order);
            if number > 0 {
                self.pairs_across(number, distance, pairs);
            }
        }
    }

    /// Adds the close pairs of which one body is in this band and the other in an earlier one.
    #[inline(never)]
    fn pairs_across(&self, number: usize, distance: f32, pairs: &mut Vec<Pair>) {
        let edge = Vec4::splat(number as f32 * BAND_M + distance);
        for first in self.bands[number].clone().step_by(4) {
            for place in lanes(four(&self.across, first).cmplt(edge)).map(|lane| first + lane) {
                let (at, body) =
                    (Vec2::new(self.along[place], self.across[place]), self.entries[place].body);
                for earlier in band_at(at.y - distance, self.bands.len())..number {
                    let add = |other| pairs.push(Pair { order: 0, bodies: [other as u32, body] });
                    self.scan(self.find(earlier, at.x - distance), at, distance, add);
                }
            }
        }
    }

    /// Visits each body that is within a distance of a point. The search starts from
    /// `bookmark`, which a caller keeps for its next search nearby.
    #[inline(always)]
    pub(crate) fn near(
        &self,
        at: Vec2,
        distance: f32,
        bookmark: &mut usize,
        mut visit: impl FnMut(usize),
    ) {
        let at = turned(at, self.is_tall);
        let (mut first, mut further) = (GAP, 0..0);
        if self.along.len() > 2 * GAP + FEW || self.bands.len() > 1 {
            first = first.max(*bookmark);
            if self.bands.len() > 1 {
                let [top, bottom] =
                    [-distance, distance].map(|way| band_at(at.y + way, self.bands.len()));
                further = top + 1..bottom + 1;
                if !self.bands[top].contains(&first) {
                    first = self.find(top, at.x - distance);
                }
            }
            while self.along[first - 1] >= at.x - distance {
                first -= 1;
            }
            while self.along[first] < at.x - distance {
                first += 1;
            }
            *bookmark = first;
        }
        loop {
            self.scan(first, at, distance, &mut visit);
            let Some(number) = further.next() else { return };
            first = self.find(number, at.x - distance);
        }
    }

    /// Visits the bodies of a band that are within a distance of a point, from a place in it onward.
    #[inline(always)]
    fn scan(&self, mut first: usize, at: Vec2, distance: f32, mut visit: impl FnMut(usize)) {
        let (along, across, entries) = self.arrays();
        loop {
            let (x, y) = (four(along, first) - at.x, four(across, first) - at.y);
            let goes_on = x.w <= distance;
            for lane in lanes((x * x + y * y).cmple(Vec4::splat(distance * distance))) {
                visit(entries[first + lane].body as usize);
            }
            if !goes_on {
                return;
            }
            first += 4;
        }
    }
}

#[inline(always)]
fn four(values: &[f32], first: usize) -> Vec4 {
    Vec4::from_slice(&values[first..first + 4])
}

/// Lists the lanes that are set.
#[inline(always)]
fn lanes(mask: glam::BVec4A) -> impl Iterator<Item = usize> {
    let mut bits = mask.bitmask();
    std::iter::from_fn(move || {
        let lane = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lane as usize)
    })
}

/// The first and the last band reach to infinity.
#[inline]
fn band_at(across: f32, bands: usize) -> usize {
    ((across / BAND_M) as u32 as usize).min(bands - 1)
}

#[inline]
fn turned(at: Vec2, is_tall: bool) -> Vec2 {
    if is_tall { at.yx() } else { at }
}
