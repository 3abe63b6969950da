//! A table of conditions by algorithms, read from CSV.

use bt_chromosome::{Diagnostic, Row, Sheet, Source};

/// The pairs, and so the time, grow with the square of this.
const MAX_ALGORITHMS: usize = 200;

/// What a spreadsheet calls a row that is made of the others.
const TOTALS: [&str; 5] = ["total", "sum", "mean", "average", "median"];

#[derive(Clone, Debug)]
pub(crate) struct Scores {
    pub algorithms: Vec<String>,
    /// For each condition, a finite score for each algorithm.
    pub rows: Vec<Vec<f64>>,
}

impl Scores {
    /// The warnings are for what may have been meant otherwise.
    pub(crate) fn parse(source: &Source) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let sheet = Sheet::new(source)?;
        let below = sheet.rows().skip(1).map(Some).chain([None]);
        let titles = sheet.rows().zip(below).take_while(|&(row, below)| is_title(row, below));
        let mut records = sheet.rows().skip(titles.count());
        let header = records.next();
        let at_header =
            |message| Diagnostic::error(message).at(header.map_or(sheet.location(), Row::location));
        let algorithms = algorithms(header).map_err(|message| {
            at_header(message).with_help("begin with a line such as `condition,ours,theirs`")
        })?;
        let records = Vec::from_iter(records);
        let row = |&record: &Row<'_>| scores(record, &algorithms);
        let rows = records.iter().map(row).collect::<Result<Vec<_>, _>>()?;
        if rows.len() < 2 {
            return Err(at_header("the table needs at least two conditions".to_owned()));
        }
        Ok((Self { algorithms, rows }, doubts(header, &records)))
    }
}

fn is_number(cell: &str) -> bool {
    cell.replace(',', ".").parse::<f64>().is_ok()
}

/// It is one cell, or fewer than a row of names below it.
fn is_title(row: Row<'_>, below: Option<Row<'_>>) -> bool {
    let is_header =
        |below: Row<'_>| below.cells().len() > row.cells().len() && !below.cells().any(is_number);
    row.cells().len() == 1 || below.is_some_and(is_header)
}

fn doubts(header: Option<Row<'_>>, records: &[Row<'_>]) -> Vec<Diagnostic> {
    let numbered = header.and_then(|row| {
        let name = row.cells().skip(1).find(|cell| is_number(cell))?;
        Some(row.error(format!(
            "this row is taken for the header, and `{name}` for an algorithm's name"
        )))
    });
    let is_unnamed = records.iter().all(|record| is_number(record.cell(0)));
    let unnamed = records.first().filter(|_| is_unnamed).map(|row| {
        row.error("the first column holds numbers, and is taken for the names of the conditions")
    });
    let is_total = |row: &&Row<'_>| TOTALS.iter().any(|own| own.eq_ignore_ascii_case(row.cell(0)));
    let total = (records.iter().find(is_total))
        .map(|row| row.error(format!("the row `{}` counts as a condition", row.cell(0))));
    [numbered, unnamed, total].into_iter().flatten().map(Diagnostic::into_warning).collect()
}

fn algorithms(header: Option<Row<'_>>) -> Result<Vec<String>, String> {
    let names = Vec::from_iter(header.into_iter().flat_map(Row::cells).skip(1));
    if !(2..=MAX_ALGORITHMS).contains(&names.len()) {
        let count = names.len();
        return Err(format!(
            "after its first column the table needs 2 to {MAX_ALGORITHMS} algorithms, and has {count}"
        ));
    }
    match names.iter().enumerate().find(|(i, name)| name.is_empty() || names[..*i].contains(name)) {
        Some((index, _)) => Err(format!("column {} needs a name of its own", index + 2)),
        None => Ok(names.into_iter().map(str::to_owned).collect()),
    }
}

fn scores(record: Row<'_>, algorithms: &[String]) -> Result<Vec<f64>, Diagnostic> {
    let (condition, count) = (record.cell(0), record.cells().len() - 1);
    if count > algorithms.len() {
        let message =
            format!("`{condition}` has {count} scores for {} algorithms", algorithms.len());
        return Err(record.error(message));
    }
    let score = |(column, algorithm)| {
        record.number(column, || format!("the score of `{algorithm}` in `{condition}`"))
    };
    (1..).zip(algorithms).map(score).collect()
}
