//! What people call a row or a column that is computed from the others.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A row or a column that is computed from the others, and so holds no data of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Aggregate {
    /// A sum, under a name that nothing else goes by.
    Total,
    /// A sum.
    Sum,
    /// The arithmetic mean.
    Mean,
    /// The median.
    Median,
    /// The least or the greatest value.
    Extreme,
    /// The standard deviation.
    Deviation,
    /// Any other figure, under a name that nothing else goes by.
    Statistic,
}

/// In English, and as the spreadsheets of some other languages label them.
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
    /// What a label stands for, whatever its letter case and punctuation.
    pub fn called(label: &str) -> Option<Self> {
        let label = Vec::from_iter(words(label)).join(" ").to_lowercase();
        BY_NAME.get(&*label).copied()
    }

    /// What a label or else one of its words stands for, as in `Mean score`.
    pub fn mentioned_in(label: &str) -> Option<Self> {
        Self::called(label).or_else(|| words(label).find_map(Self::called))
    }
}

fn words(label: &str) -> impl Iterator<Item = &str> {
    label
        .split(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
        .filter(|word| !word.is_empty())
}
