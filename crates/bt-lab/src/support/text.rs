//! Formats counts, numbers and tables as plain text.

/// Returns a count with its noun, such as "1 node" or "7 nodes".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns how many decimals show three digits of the largest value.
pub(crate) fn decimals(values: impl IntoIterator<Item = f64>) -> usize {
    let largest = values.into_iter().map(f64::abs).fold(0.0, f64::max);
    if largest == 0.0 { 0 } else { (2.0 - largest.log10().floor()).clamp(0.0, 12.0) as usize }
}

/// Rounds a number for display. One that rounds to zero loses its minus sign.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

/// A mean, with its standard error unless that rounds to zero.
pub(crate) fn estimate(mean: f64, stderr: Option<f64>, decimals: usize) -> String {
    match stderr.map(|error| number(error, decimals)).filter(|error| error.parse() != Ok(0.0)) {
        Some(error) => format!("{} ± {error}", number(mean, decimals)),
        None => number(mean, decimals),
    }
}

/// Makes a row of a table from its label and its other cells.
pub(crate) fn row(label: &str, cells: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    std::iter::once(label.to_owned()).chain(cells.into_iter().map(Into::into)).collect()
}

/// Lays out a table, with the first column aligned to the left and the others to the right.
pub(crate) fn align(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter((0..rows[0].len()).filter_map(width));
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}"));
        format!("{:width$}{}\n", row[0], String::from_iter(cells), width = widths[0])
    };
    rows.iter().map(line).collect()
}
