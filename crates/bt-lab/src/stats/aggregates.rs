//! Finds the rows and columns of a table that are computed from the others, such as totals and means.

use bt_chromosome::{Aggregate, Diagnostic};

/// A number, and the most by which rounding it for display has changed it.
pub(super) struct Shown {
    pub value: f64,
    pub rounding: f64,
}

impl Shown {
    pub(super) fn new(value: f64, cell: &str) -> Self {
        // A sum of rounded parts may be off by one in its last decimal.
        let rounding = match cell.rsplit_once(['.', ',']) {
            Some((_, decimals)) => 0.1f64.powi(decimals.len() as i32),
            None => 0.5,
        };
        Self { value, rounding }
    }
}

/// What a row or a column is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Scores,
    Computed,
    /// Its label says that it is computed, and its numbers do not.
    Unclear,
}

/// Whether a label is so plain that the numbers need not be looked at.
pub(super) fn is_always_computed(label: &str) -> bool {
    matches!(Aggregate::called(label), Some(Aggregate::Total | Aggregate::Statistic))
}

/// What a line may be, going by its label. An algorithm can well be called `max`, and a map `average`.
fn suspicion(label: &str) -> Option<Aggregate> {
    if label.is_empty() { Some(Aggregate::Sum) } else { Aggregate::mentioned_in(label) }
}

fn unsuspected(labels: &[&str]) -> Vec<usize> {
    (0..labels.len()).filter(|&index| suspicion(labels[index]).is_none()).collect()
}

/// Judges the rows, or the columns, that have these labels. `cell` gives a number by the index of its
/// label and that of its label `across`.
pub(super) fn judge(
    labels: &[&str],
    across: &[&str],
    cell: impl Fn(usize, usize) -> Result<Shown, Diagnostic>,
) -> Result<Vec<Verdict>, Diagnostic> {
    let (plain, mut places) = (unsuspected(labels), unsuspected(across));
    if places.is_empty() {
        places.extend(0..across.len());
    }
    let mut verdicts = vec![Verdict::Scores; labels.len()];
    if plain.len() < 2 || plain.len() == labels.len() || places.is_empty() {
        return Ok(verdicts);
    }
    let figures_at = |&place: &usize| {
        let values = plain.iter().map(|&line| Ok(cell(line, place)?.value));
        values.collect::<Result<_, Diagnostic>>().map(Figures::new)
    };
    let figures = places.iter().map(figures_at).collect::<Result<Vec<_>, _>>()?;
    for (line, label) in labels.iter().enumerate() {
        let Some(aggregate) = suspicion(label) else { continue };
        let mut is_computed = true;
        for (&place, figures) in places.iter().zip(&figures) {
            is_computed &= figures.explain(&cell(line, place)?, aggregate);
        }
        let is_average = matches!(
            Aggregate::called(label),
            Some(Aggregate::Sum | Aggregate::Mean | Aggregate::Median)
        );
        let is_last = line > plain[plain.len() - 1];
        if is_computed {
            verdicts[line] = Verdict::Computed;
        } else if aggregate == Aggregate::Total || is_average && is_last {
            verdicts[line] = Verdict::Unclear;
        }
    }
    Ok(verdicts)
}

/// What a spreadsheet may have computed from some scores.
struct Figures {
    sum: f64,
    mean: f64,
    median: f64,
    extremes: [f64; 2],
    /// Of a sample, and of a whole population.
    deviations: [f64; 2],
}

impl Figures {
    /// It takes at least two values.
    fn new(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let (count, last, sum) =
            (values.len() as f64, values.len() - 1, values.iter().sum::<f64>());
        let mean = sum / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self {
            sum,
            mean,
            median: values[last / 2].midpoint(values[last.div_ceil(2)]),
            extremes: [values[0], values[last]],
            deviations: [count - 1.0, count].map(|count| (squares / count).sqrt()),
        }
    }

    fn explain(&self, shown: &Shown, aggregate: Aggregate) -> bool {
        let figures: &[f64] = match aggregate {
            Aggregate::Total | Aggregate::Sum => &[self.sum],
            Aggregate::Mean => &[self.mean],
            Aggregate::Median => &[self.median],
            Aggregate::Extreme => &self.extremes,
            Aggregate::Deviation => &self.deviations,
            Aggregate::Statistic => &[],
        };
        let tolerance = shown.rounding + 1e-12 * shown.value.abs();
        figures.iter().any(|figure| (figure - shown.value).abs() <= tolerance)
    }
}
