//! Recognizes the labels of rows and columns that are computed from the others.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A kind of row or column that is computed from the others, such as a total, and so holds no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// A sum with a label that real data would not have, such as `Grand total`.
    Total,
    /// A sum with a label that real data might also have, such as `Sum`.
    Sum,
    /// The arithmetic mean.
    Mean,
    /// The median.
    Median,
    /// The least or the greatest value.
    Extreme,
    /// The standard deviation.
    Deviation,
    /// Any other statistic with a label that real data would not have, such as `Mean rank`.
    Statistic,
}

/// The labels in English, and those that spreadsheets write in some other languages.
const NAMES: [(Aggregate, &str); 7] = [
    (
        Aggregate::Total,
        "total, totals, subtotal, grand total, overall, gesamt, gesamtergebnis, gesamtsumme, insgesamt, \
         totale, totaal, totalt, total général, total general, total geral, итого, всего, 合計, 合计, 总计",
    ),
    (Aggregate::Sum, "sum, summe, somme, suma, soma, somma, summa, σ, ∑"),
    (
        Aggregate::Mean,
        "mean, average, avg, mittelwert, durchschnitt, moyenne, promedio, media, média, gemiddelde, ø, 平均",
    ),
    (Aggregate::Median, "median, médiane, mediana"),
    (Aggregate::Extreme, "min, minimum, max, maximum, best, worst"),
    (Aggregate::Deviation, "sd, std"),
    (
        Aggregate::Statistic,
        "stdev, stddev, std dev, standard deviation, stderr, standard error, variance, rank, mean rank, \
         average rank, avg rank, rank sum, wins",
    ),
];

static BY_NAME: LazyLock<BTreeMap<&str, Aggregate>> = LazyLock::new(|| {
    let each = |(aggregate, names): (_, &'static str)| {
        names.split(", ").map(move |name| (name, aggregate))
    };
    NAMES.into_iter().flat_map(each).collect()
});

impl Aggregate {
    /// Recognizes a whole label, ignoring letter case and punctuation.
    pub fn called(label: &str) -> Option<Self> {
        let label = Vec::from_iter(words(label)).join(" ").to_lowercase();
        BY_NAME.get(&*label).copied()
    }

    /// Recognizes a whole label, or else one of its words, as in `Mean score`.
    pub fn mentioned_in(label: &str) -> Option<Self> {
        Self::called(label).or_else(|| words(label).find_map(Self::called))
    }
}

fn words(label: &str) -> impl Iterator<Item = &str> {
    label
        .split(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
        .filter(|word| !word.is_empty())
}
