//! Reads a CSV table with a row for each condition and a column for each algorithm.

use bt_files::{Diagnostic, Notation, Row, Sheet, Source};

use super::aggregates::{Shown, Verdict, is_always_computed, judge};

/// The number of pairs, and so the time, grows with the square of this.
const MAX_ALGORITHMS: usize = 200;

/// The most rows or columns that a warning names.
const MAX_NAMED: usize = 5;

const HEADER_HELP: &str = "begin with a line such as `condition,ours,theirs`";

#[derive(Clone, Debug)]
pub(crate) struct Scores {
    pub algorithms: Vec<String>,
    /// For each condition, a finite score for each algorithm.
    pub rows: Vec<Vec<f64>>,
}

impl Scores {
    /// Reads the table. The warnings say what was left out, and what the user may have meant differently.
    pub(crate) fn parse(source: &Source) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let sheet = Sheet::new(source)?;
        let mut table = Table::find(&sheet)?;
        table.leave_out(|_, column| is_always_computed(column), |_, row| is_always_computed(row));
        let cells = table.rows.iter().flat_map(|row| table.columns.iter().map(|&at| row.cell(at)));
        let notation = Notation::of(&sheet, cells);
        table.leave_out_computed(notation)?;

        let algorithms = Vec::from_iter(table.algorithms().map(str::to_owned));
        check_algorithms(algorithms.len()).map_err(|error| error.at(table.header.location()))?;
        let scores = |&row: &Row<'_>| {
            table.columns.iter().map(|&column| table.score(notation, row, column)).collect()
        };
        let rows = table.rows.iter().map(scores).collect::<Result<Vec<_>, _>>()?;
        if rows.len() < 2 {
            return Err(table.header.error("the table needs at least two conditions"));
        }
        Ok((Self { algorithms, rows }, table.into_warnings()))
    }
}

/// The rows and columns of a sheet that hold the scores.
struct Table<'a> {
    header: Row<'a>,
    /// The column that names the conditions.
    names: usize,
    columns: Vec<usize>,
    rows: Vec<Row<'a>>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Table<'a> {
    fn find(sheet: &'a Sheet<'a>) -> Result<Self, Diagnostic> {
        let mut rows = sheet.rows().skip(count_titles(sheet));
        let header = rows.next().ok_or_else(|| too_few_or_many(0).at(sheet.location()))?;
        let rows = Vec::from_iter(rows);
        let names = rows.iter().chain([&header]).map(|row| row.indent()).min().unwrap_or(0);
        let columns = Vec::from_iter(names + 1..header.cells().len());
        let table = Self { header, names, columns, rows, warnings: Vec::new() };
        table.check_shape().map(|()| table)
    }

    fn check_shape(&self) -> Result<(), Diagnostic> {
        let Self { header, names, .. } = *self;
        if let Some(&first) = self.rows.first().filter(|&&row| is_all_text(row)) {
            let line = header.line();
            let message = format!("this row has no score, so it or row {line} is the header");
            let help = "begin a title with `#`, delete a row of units, or fill in the scores";
            return Err(first.error(message).with_help(help));
        }
        if names > 0 && self.has_numbers_for_names() {
            let message = "the first column is empty, and the next may hold scores or the names of conditions";
            let help =
                "name the conditions in the column before the scores, and delete those left of it";
            return Err(header.error(message).with_help(help));
        }
        check_algorithms(self.columns.len()).map_err(|error| error.at(header.location()))?;
        for &column in &self.columns {
            let name = header.cell(column);
            if name.is_empty() || (names + 1..column).any(|other| header.cell(other) == name) {
                let message = format!("column {} needs a name of its own", column + 1);
                return Err(header.error(message).with_help(HEADER_HELP));
            }
        }
        let Some(row) = self.rows.iter().find(|row| row.cells().len() > header.cells().len())
        else {
            return Ok(());
        };
        let (condition, count) = (row.cell(names), row.cells().len() - names - 1);
        let message =
            format!("`{condition}` has {count} scores for {} algorithms", self.columns.len());
        Err(row.too_long(message))
    }

    fn algorithms(&self) -> impl Iterator<Item = &'a str> {
        self.columns.iter().map(|&column| self.header.cell(column))
    }

    fn conditions(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|row| row.cell(self.names))
    }

    fn has_numbers_for_names(&self) -> bool {
        !self.rows.is_empty() && self.conditions().all(Notation::looks_like_number)
    }

    fn score(&self, notation: Notation, row: Row<'_>, column: usize) -> Result<f64, Diagnostic> {
        let (algorithm, condition) = (self.header.cell(column), row.cell(self.names));
        notation.number(row, column, || format!("the score of `{algorithm}` in `{condition}`"))
    }

    /// Leaves out the columns and rows whose labels and numbers both say that they are computed.
    fn leave_out_computed(&mut self, notation: Notation) -> Result<(), Diagnostic> {
        let algorithms = Vec::from_iter(self.algorithms());
        let conditions = Vec::from_iter(self.conditions());
        let shown = |row: usize, column: usize| {
            let (row, column) = (self.rows[row], self.columns[column]);
            Ok(Shown::new(self.score(notation, row, column)?, row.cell(column)))
        };
        let columns = judge(&algorithms, &conditions, |column, row| shown(row, column))?;
        let rows = judge(&conditions, &algorithms, shown)?;
        let unclear = |verdicts: &[Verdict]| verdicts.iter().position(|&v| v == Verdict::Unclear);
        let refuse = |row: Row<'_>, line: &str, label: &str, meant: &str| {
            let message =
                format!("the {line} `{label}` may be {meant}, or be computed from other scores");
            row.error(message).with_help(format!("delete it, or rename it if it is {meant}"))
        };
        if let Some(index) = unclear(&columns) {
            return Err(refuse(self.header, "column", algorithms[index], "an algorithm"));
        }
        if let Some(index) = unclear(&rows) {
            return Err(refuse(self.rows[index], "row", conditions[index], "a condition"));
        }
        self.leave_out(
            |index, _| columns[index] == Verdict::Computed,
            |index, _| rows[index] == Verdict::Computed,
        );
        Ok(())
    }

    /// Removes rows and columns, with a warning. Each predicate gets an index and a label.
    fn leave_out(
        &mut self,
        is_computed_column: impl Fn(usize, &str) -> bool,
        is_computed_row: impl Fn(usize, &str) -> bool,
    ) {
        let Self { header, names, .. } = *self;
        let columns =
            extract(&mut self.columns, |index, at| is_computed_column(index, header.cell(at)));
        let rows = extract(&mut self.rows, |index, row| is_computed_row(index, row.cell(names)));
        let columns = columns.into_iter().map(|column| (header, "column", header.cell(column)));
        let rows = rows.into_iter().map(|row| (row, "row", row.cell(names)));
        for (row, line, label) in columns.take(MAX_NAMED).chain(rows.take(MAX_NAMED)) {
            let name = if label.is_empty() { "without a name" } else { &format!("`{label}`") };
            let message = format!("the {line} {name} is left out, as it is computed from others");
            self.warnings.push(row.error(message));
        }
    }

    fn into_warnings(mut self) -> Vec<Diagnostic> {
        let numbered = self.algorithms().find(|name| Notation::looks_like_number(name));
        if let Some(name) = numbered {
            let message = format!("this row is taken for the header, and `{name}` for a name");
            self.warnings.push(self.header.error(message));
        }
        if self.has_numbers_for_names() {
            let message = "the first column holds numbers, and is taken for the conditions' names";
            self.warnings.push(self.rows[0].error(message));
        }
        self.warnings.into_iter().map(Diagnostic::into_warning).collect()
    }
}

/// Removes and returns the items for which a predicate on the index and the value holds.
fn extract<T: Copy>(items: &mut Vec<T>, is_picked: impl Fn(usize, T) -> bool) -> Vec<T> {
    let mut indices = 0..;
    let is_next_picked = |item: &mut T| indices.next().is_some_and(|at| is_picked(at, *item));
    items.extract_if(.., is_next_picked).collect()
}

fn check_algorithms(count: usize) -> Result<(), Diagnostic> {
    if (2..=MAX_ALGORITHMS).contains(&count) { Ok(()) } else { Err(too_few_or_many(count)) }
}

fn too_few_or_many(count: usize) -> Diagnostic {
    let message = format!("the table needs 2 to {MAX_ALGORITHMS} algorithms, and has {count}");
    Diagnostic::error(message).with_help(HEADER_HELP)
}

fn count_filled(row: Row<'_>) -> usize {
    row.cells().filter(|cell| !cell.is_empty()).count()
}

fn count_numbers(row: Row<'_>) -> usize {
    row.cells().skip(1).filter(|cell| Notation::looks_like_number(cell)).count()
}

fn is_all_text(row: Row<'_>) -> bool {
    count_filled(row) > 1 && count_numbers(row) == 0
}

/// Counts the title rows above the header. A title is a single cell. One that commas have split is recognized if
/// it begins with `#`, or differs in width from the last row of names above the scores.
fn count_titles(sheet: &Sheet<'_>) -> usize {
    let is_remark = |row: Row<'_>| row.cell(row.indent()).starts_with('#');
    let above_scores = sheet.rows().take_while(|&row| is_remark(row) || count_numbers(row) < 2);
    let width_below = sheet.rows().nth(above_scores.clone().count()).map(|row| row.cells().len());
    let can_be_header = |row: Row<'_>| is_all_text(row) && Some(row.cells().len()) >= width_below;
    let header = above_scores.enumerate().filter(|&(_, row)| can_be_header(row)).last();
    let is_title = |&(index, row): &(usize, Row<'_>)| match header {
        _ if count_filled(row) == 1 => true,
        Some((place, header)) if index < place => {
            is_remark(row) || row.cells().len() != header.cells().len()
        }
        _ => false,
    };
    sheet.rows().enumerate().take_while(is_title).count()
}
