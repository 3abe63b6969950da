//! Finds the rows and columns of a table that are computed from the others, such as totals and means.

use bt_files::Aggregate::{self, Deviation, Extreme, Mean, Median, Statistic, Sum, Total};
use bt_files::Diagnostic;

/// A number, and the largest error that rounding it for display can have caused.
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

    fn may_be(&self, figure: f64) -> bool {
        (figure - self.value).abs() <= self.rounding + 1e-12 * self.value.abs()
    }
}

/// Whether a row or column holds scores, or is computed from other scores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Scores,
    Computed,
    /// Its label says that it is computed, and its numbers do not.
    Unclear,
}

/// Whether a label alone proves that its row or column is computed.
pub(super) fn is_always_computed(label: &str) -> bool {
    matches!(Aggregate::called(label), Some(Total | Statistic))
}

/// Returns the aggregate that a label suggests. That is no proof: an algorithm can be called `max`, and a map
/// `average`.
fn suspected_aggregate(label: &str) -> Option<Aggregate> {
    if label.is_empty() { Some(Sum) } else { Aggregate::mentioned_in(label) }
}

fn unsuspected(labels: &[&str]) -> Vec<usize> {
    (0..labels.len()).filter(|&index| suspected_aggregate(labels[index]).is_none()).collect()
}

/// Judges the rows, or the columns, that have these labels. `across` has the labels in the other direction, and
/// `cell` takes an index into each list.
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
        values.collect::<Result<_, Diagnostic>>().map(figures_of)
    };
    let figures = places.iter().map(figures_at).collect::<Result<Vec<_>, _>>()?;
    for (line, label) in labels.iter().enumerate() {
        let Some(aggregate) = suspected_aggregate(label) else { continue };
        let mut is_computed = true;
        for (&place, figures) in places.iter().zip(&figures) {
            let shown = cell(line, place)?;
            is_computed &= figures.iter().any(|&(kind, x)| kind == aggregate && shown.may_be(x));
        }
        let is_average = matches!(Aggregate::called(label), Some(Sum | Mean | Median));
        let is_last = line > plain[plain.len() - 1];
        if is_computed {
            verdicts[line] = Verdict::Computed;
        } else if aggregate == Total || is_average && is_last {
            verdicts[line] = Verdict::Unclear;
        }
    }
    Ok(verdicts)
}

/// Returns the aggregates that a spreadsheet may have computed from two or more scores.
fn figures_of(mut values: Vec<f64>) -> [(Aggregate, f64); 8] {
    values.sort_by(f64::total_cmp);
    let (count, last, sum) = (values.len() as f64, values.len() - 1, values.iter().sum::<f64>());
    let squares: f64 = values.iter().map(|value| (value - sum / count).powi(2)).sum();
    [
        (Total, sum),
        (Sum, sum),
        (Mean, sum / count),
        (Median, values[last / 2].midpoint(values[last.div_ceil(2)])),
        (Extreme, values[0]),
        (Extreme, values[last]),
        // The standard deviation of a sample, and that of a population.
        (Deviation, (squares / (count - 1.0)).sqrt()),
        (Deviation, (squares / count).sqrt()),
    ]
}
