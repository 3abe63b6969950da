//! Values over the frames of a replay, stored by their changes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A number for each frame, stored as the differences between frames, starting from 0. A difference
/// of 0 is followed by the number of frames that it lasts. After the last difference the number
/// stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Series {
    steps: Vec<i32>,
    /// During recording, the number of frames that the steps cover, and the value that they lead
    /// to.
    #[serde(skip)]
    end: (u32, i32),
}

impl Series {
    /// Sets the value from a frame on. Frames must not go back, and the last value that is set for
    /// a frame counts.
    pub(super) fn set(&mut self, frame: u32, value: i32) {
        let (frames, last) = &mut self.end;
        if frame < *frames {
            (*frames, *last) = (frame, *last - self.steps.pop().unwrap_or(0));
        }
        if value != *last {
            if frame > *frames {
                self.steps.extend([0, (frame - *frames) as i32]);
            }
            self.steps.push(value - *last);
            self.end = (frame + 1, value);
        }
    }
}

impl PartialEq for Series {
    fn eq(&self, other: &Self) -> bool {
        self.steps == other.steps
    }
}

/// An optional value for each frame. Each distinct value is stored once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timeline<T> {
    values: Vec<T>,
    /// Pairs of a frame and the number of the value that holds from then on. Values count from 1,
    /// and 0 means no value.
    changes: Vec<[u32; 2]>,
    #[serde(skip, default = "BTreeMap::new")]
    numbers: BTreeMap<T, u32>,
}

impl<T: Clone + Ord> Timeline<T> {
    /// Sets the value from a frame on. Each call must give a later frame.
    pub(super) fn set(&mut self, frame: u32, value: Option<T>) {
        let number = value.map_or(0, |value| {
            *self.numbers.entry(value).or_insert_with_key(|value| {
                self.values.push(value.clone());
                self.values.len() as u32
            })
        });
        if self.changes.last().map_or(0, |[_, last]| *last) != number {
            self.changes.push([frame, number]);
        }
    }
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { values: Vec::new(), changes: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<T: PartialEq> PartialEq for Timeline<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.values, &self.changes) == (&other.values, &other.changes)
    }
}

#[cfg(test)]
mod tests {
    use super::{Series, Timeline};

    #[test]
    fn a_series_stores_steps_and_counts_the_frames_without_one() {
        let mut series = Series::default();
        for (frame, value) in [(2, 5), (3, 9), (3, 4), (4, 4), (7, 8), (7, 4), (8, 6), (9, 6)] {
            series.set(frame, value);
        }
        assert_eq!(series.steps, [0, 2, 5, -1, 0, 3, 0, 1, 2]);
    }

    #[test]
    fn a_timeline_stores_each_value_once() {
        let (mut timeline, values) = (Timeline::default(), [None, Some(7), Some(7), None, Some(7)]);
        (0..).zip(values).for_each(|(frame, value)| timeline.set(frame, value));
        assert_eq!((timeline.values, timeline.changes), (vec![7], vec![[1, 1], [3, 0], [4, 1]]));
    }
}
