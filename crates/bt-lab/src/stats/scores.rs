//! A table of conditions by algorithms, read from CSV.

use bt_chromosome::{Diagnostic, Row, Sheet, Source};

/// The pairs, and so the time, grow with the square of this.
const MAX_ALGORITHMS: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Scores {
    pub algorithms: Vec<String>,
    /// For each condition, a finite score for each algorithm.
    pub rows: Vec<Vec<f64>>,
}

impl Scores {
    /// The warnings are for what may have been meant otherwise.
    pub(crate) fn parse(source: &Source) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let sheet = Sheet::new(source);
        // A row of one cell above the header is a title.
        let mut records = sheet.rows().skip_while(|row| row.cells().len() == 1);
        let header = records.next();
        let at_header =
            |message| Diagnostic::error(message).at(header.map_or(sheet.location(), Row::location));
        let algorithms = algorithms(header).map_err(|message| {
            at_header(message).with_help("begin with a line such as `condition,ours,theirs`")
        })?;
        let records = Vec::from_iter(records);
        let row = |&record: &Row<'_>| scores(record, &algorithms).map_err(|why| record.error(why));
        let rows = records.iter().map(row).collect::<Result<Vec<_>, _>>()?;
        if rows.len() < 2 {
            return Err(at_header("the table needs at least two conditions".to_owned()));
        }
        Ok((Self { algorithms, rows }, doubts(&records).map(Diagnostic::into_warning).collect()))
    }
}

fn doubts(records: &[Row<'_>]) -> impl Iterator<Item = Diagnostic> {
    let is_unnamed = records.iter().all(|record| record.cell(0).parse::<f64>().is_ok());
    let unnamed = "the first column holds numbers, and is taken for the names of the conditions";
    let all = || records.iter().flat_map(|row| row.cells().skip(1).map(move |cell| (row, cell)));
    let has_commas = all().any(|(_, cell)| cell.contains(','));
    let grouped = all().find(|(_, cell)| {
        has_commas && cell.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3)
    });
    let grouped = grouped.map(|(row, cell)| {
        row.error(format!(
            "the mark in `{cell}` is taken to begin decimals, not to group thousands"
        ))
    });
    records.first().filter(|_| is_unnamed).map(|row| row.error(unnamed)).into_iter().chain(grouped)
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

fn scores(record: Row<'_>, algorithms: &[String]) -> Result<Vec<f64>, String> {
    let (condition, count) = (record.cell(0), record.cells().len() - 1);
    if count > algorithms.len() {
        return Err(format!(
            "`{condition}` has {count} scores for {} algorithms",
            algorithms.len()
        ));
    }
    let score = |(column, algorithm): (usize, &String)| {
        record.number(column).ok_or_else(|| match record.cell(column) {
            "" => format!("`{condition}` has no score for `{algorithm}`"),
            cell => format!(
                "the score of `{algorithm}` in `{condition}` must be a number, not `{cell}`"
            ),
        })
    };
    (1..).zip(algorithms).map(score).collect()
}
