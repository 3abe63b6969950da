//! The cells that MAP-Elites sorts trees into.

use std::collections::BTreeSet;

use bt_files::Diagnostic;
use fitness_events::{MeasureKey, TREE_SIZE};
use serde::{Deserialize, Serialize};

use super::{Experiment, Preset, Problem};

const MAX_AXES: usize = 4;
const MAX_CELLS: usize = 10_000;

/// Decimals such as 0.1 have no exact binary form, and a mean adds rounding of its own. So a value
/// counts as on an edge if it misses the edge by at most this share of the range's larger end.
const ROUNDING: f64 = 1e-12;

/// The limit on that tolerance, in cells, for a narrow range that lies far from zero.
const MAX_SLACK_CELLS: f64 = 1e-3;

/// One axis of the map of [`Preset::MapElites`]: a measure whose range is divided into cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `measure`, `range` and `cells`")]
pub struct Axis {
    measure: String,
    range: [f64; 2],
    cells: usize,
}

impl Axis {
    /// Divides a range of a measure into cells of equal width. A value on an edge belongs to the
    /// cell that starts there, and a value outside the range belongs to the nearest cell.
    ///
    /// `measure` names one of the game's measures, or `size`, or a fitness term, which stands for
    /// that term's measure.
    pub fn new(measure: &str, range: [f64; 2], cells: usize) -> Self {
        Self { measure: measure.to_owned(), range, cells }
    }

    /// The name of the measure that places a tree on this axis.
    pub fn measure(&self) -> &str {
        &self.measure
    }

    /// The lower and the upper end of the axis.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// The number of cells along the axis.
    pub fn cells(&self) -> usize {
        self.cells
    }

    fn cell(&self, value: f64) -> usize {
        let ([low, high], cells) = (self.range, self.cells as f64);
        let in_cells = |distance: f64| distance / (high - low) * cells;
        let slack = in_cells(ROUNDING * low.abs().max(high.abs())).min(MAX_SLACK_CELLS);
        ((in_cells(value - low) + slack) as usize).min(self.cells - 1)
    }
}

/// Each axis with its measure, or with `None` for the size of the tree.
#[derive(Clone, Debug)]
pub(crate) struct Grid(Vec<(Axis, Option<MeasureKey>)>);

impl Grid {
    pub(crate) fn new(experiment: &Experiment) -> Result<Self, Problem> {
        let (evolution, key) = (experiment.evolution(), &["evolution", "axes"]);
        let (axes, is_map) = (&evolution.axes, evolution.preset == Preset::MapElites);
        let cells = axes.iter().fold(1, |all: usize, axis| all.saturating_mul(axis.cells));
        let has_width =
            |Axis { range: [low, high], .. }: &Axis| low < high && (high - low).is_finite();
        let problem = if !is_map && !axes.is_empty() {
            "needs `evolution.preset = \"map-elites\"`".to_owned()
        } else if is_map && !(1..=MAX_AXES).contains(&axes.len()) {
            let example = "[{ measure = \"size\", range = [0, 24], cells = 6 }]";
            format!("must list 1 to {MAX_AXES} axes for this preset, such as {example}")
        } else if !(1..=MAX_CELLS).contains(&cells) {
            format!("must have from 1 to {MAX_CELLS} cells in all")
        } else if BTreeSet::from_iter(axes.iter().map(Axis::measure)).len() < axes.len() {
            "has a measure twice".to_owned()
        } else if !axes.iter().all(has_width) {
            "must have ranges of two finite numbers, the lower first".to_owned()
        } else {
            let found = axes
                .iter()
                .map(|axis| Ok((axis.clone(), find_measure(experiment, &axis.measure)?)));
            let found = found.collect::<Result<_, Diagnostic>>();
            return found.map(Self).map_err(|error| Problem::of(key, error));
        };
        Err(Problem::new(key, &problem))
    }

    /// Whether the search keeps a map at all.
    pub(crate) fn is_map(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns a tree's value on each axis. `mean` gives the tree's mean of the measure at an
    /// index.
    pub(crate) fn values(&self, size: usize, mean: impl Fn(usize) -> Option<f64>) -> Vec<f64> {
        let value =
            |key: Option<MeasureKey>| key.map_or(Some(size as f64), |key| mean(key.index()));
        self.0.iter().map(|(_, key)| value(*key).unwrap_or(f64::NAN)).collect()
    }

    /// Returns the cell of these values, or `None` if one of them is not finite.
    pub(crate) fn cell(&self, values: &[f64]) -> Option<Vec<usize>> {
        let place =
            |((axis, _), &value): (&(Axis, _), &f64)| value.is_finite().then(|| axis.cell(value));
        self.0.iter().zip(values).map(place).collect()
    }
}

/// Looks up a measure by its name or by that of a term. `None` stands for the size of the tree.
pub(super) fn find_measure(
    experiment: &Experiment,
    name: &str,
) -> Result<Option<MeasureKey>, Diagnostic> {
    let (measures, terms) =
        (experiment.description().role().measures(), || experiment.fitness().terms());
    match (measures.key(name), terms().find(|(term, _)| *term == name)) {
        (Some(key), _) => Ok(Some(key)),
        _ if name == TREE_SIZE => Ok(None),
        (None, Some((_, term))) => Ok(measures.key(term.measure())),
        (None, None) => {
            let known = measures.names().chain([TREE_SIZE]).chain(terms().map(|(name, _)| name));
            Err(Diagnostic::unknown("measure", name, BTreeSet::from_iter(known)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn a_value_on_an_inner_edge_lands_in_the_cell_that_starts_there() {
        let typed = |hundredths: i32| format!("{hundredths}e-2").parse::<f64>().unwrap();
        for low in (-300..=300).chain([100_000, -99_999_990]) {
            for (width, cells) in [(1, 100), (5, 7), (10, 2), (10, 3), (35, 9), (110, 12)] {
                let range = [typed(low), typed(low + width * cells)];
                let axis = Axis::new("x", range, cells as usize);
                for cell in 1..cells {
                    let edge = typed(low + width * cell);
                    assert_eq!(axis.cell(edge), cell as usize, "{edge} on {axis:?}");
                    assert_eq!(axis.cell(edge - 1e-5), cell as usize - 1, "{edge} on {axis:?}");
                }
            }
        }
    }

    #[test]
    fn a_mean_of_values_on_an_edge_is_on_it_too() {
        let mean = [0.1; 1000].iter().sum::<f64>() / 1000.0;
        assert!(mean < 0.1);
        assert_eq!(Axis::new("x", [0.0, 0.2], 2).cell(mean), 1);
    }
}
