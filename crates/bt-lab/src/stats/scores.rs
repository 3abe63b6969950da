//! A table of conditions by algorithms, read from CSV.

use bt_chromosome::{Diagnostic, Source};
use csv::{ReaderBuilder, StringRecord, Trim};

/// The pairs, and so the time, grow with the square of this.
const MAX_ALGORITHMS: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Scores {
    pub algorithms: Vec<String>,
    /// For each condition, a finite score for each algorithm.
    pub rows: Vec<Vec<f64>>,
}

impl Scores {
    /// Takes commas, semicolons or tabs, and with the last two also decimal commas.
    /// The warnings are for what may have been meant otherwise.
    pub(crate) fn parse(source: &Source) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let header = source.text().lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let unquoted = String::from_iter(header.split('"').step_by(2));
        let uses = |&mark: &u8| unquoted.bytes().filter(|&byte| byte == mark).count();
        let delimiter = [b';', b'\t', b','].into_iter().max_by_key(uses).unwrap_or(b',');
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let records = builder.from_reader(source.text().as_bytes()).into_records();
        let mut records =
            records.flatten().filter(|record| record.iter().any(|cell| !cell.is_empty()));
        let at = |record: &StringRecord, message: String| {
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let rest = source.text().get(offset..).unwrap_or_default();
            let blank = rest.len() - rest.trim_start_matches(['\r', '\n']).len();
            Diagnostic::error(message).at(source.location(offset + blank))
        };

        let header = records.next().unwrap_or_default();
        let algorithms = algorithms(&header).map_err(|message| {
            at(&header, message).with_help("begin with a line such as `condition,ours,theirs`")
        })?;
        let records = Vec::from_iter(records);
        let row = |record| scores(record, &algorithms, delimiter).map_err(|why| at(record, why));
        let rows = records.iter().map(row).collect::<Result<Vec<_>, _>>()?;
        if rows.len() < 2 {
            return Err(at(&header, "the table needs at least two conditions".to_owned()));
        }
        let warnings = doubts(&records).map(|(record, doubt)| at(record, doubt).into_warning());
        Ok((Self { algorithms, rows }, warnings.collect()))
    }
}

fn doubts(records: &[StringRecord]) -> impl Iterator<Item = (&StringRecord, String)> {
    let is_unnamed = records.iter().all(|record| record[0].parse::<f64>().is_ok());
    let unnamed = "the first column holds numbers, and is taken for the names of the conditions";
    let all = || {
        records.iter().flat_map(|record| cells(record).into_iter().map(move |cell| (record, cell)))
    };
    let has_commas = all().any(|(_, cell)| cell.contains(','));
    let grouped = all().find(|(_, cell)| {
        has_commas && cell.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3)
    });
    let grouped = grouped.map(|(record, cell)| {
        (record, format!("the mark in `{cell}` is taken to begin decimals, not to group thousands"))
    });
    records
        .first()
        .filter(|_| is_unnamed)
        .map(|first| (first, unnamed.to_owned()))
        .into_iter()
        .chain(grouped)
}

/// The cells after the first, without the empty ones that a spreadsheet leaves at the end.
fn cells(record: &StringRecord) -> Vec<&str> {
    let mut cells = Vec::from_iter(record.iter().skip(1));
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn algorithms(header: &StringRecord) -> Result<Vec<String>, String> {
    let names = cells(header);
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

fn scores(record: &StringRecord, algorithms: &[String], delimiter: u8) -> Result<Vec<f64>, String> {
    let (condition, cells) = (&record[0], cells(record));
    if cells.len() > algorithms.len() {
        return Err(format!(
            "`{condition}` has {} scores for {} algorithms",
            cells.len(),
            algorithms.len()
        ));
    }
    let score = |(index, algorithm): (usize, &String)| {
        let cell = cells.get(index).copied().unwrap_or_default();
        let plain = if delimiter == b',' { cell.to_owned() } else { cell.replace(',', ".") };
        match plain.replace('−', "-").parse::<f64>() {
            Ok(score) if score.is_finite() => Ok(score),
            _ if cell.is_empty() => Err(format!("`{condition}` has no score for `{algorithm}`")),
            _ => Err(format!(
                "the score of `{algorithm}` in `{condition}` must be a number, not `{cell}`"
            )),
        }
    };
    algorithms.iter().enumerate().map(score).collect()
}
