//! A measured figure with its target, and how figures are printed.

pub(crate) struct Figure {
    name: String,
    /// `None` if it cannot be measured on this machine.
    value: Option<f64>,
    target: Option<Target>,
}

#[derive(Clone, Copy)]
enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Figure {
    pub(crate) fn new(name: impl Into<String>, value: impl Into<Option<f64>>) -> Self {
        Self { name: name.into(), value: value.into(), target: None }
    }

    /// Creates several figures whose names share a prefix, as in `PREFIX_NAME`.
    pub(crate) fn group<'a>(
        prefix: &str,
        values: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Vec<Self> {
        values
            .into_iter()
            .map(|(name, value)| Self::new(format!("{prefix}_{name}"), value))
            .collect()
    }

    pub(crate) fn at_most(self, most: f64) -> Self {
        Self { target: Some(Target::AtMost(most)), ..self }
    }

    pub(crate) fn at_least(self, least: f64) -> Self {
        Self { target: Some(Target::AtLeast(least)), ..self }
    }

    fn line(&self) -> String {
        let Some(value) = self.value else { return format!("{:<32}{:>10}", self.name, "skipped") };
        let verdict = |met| if met { "met" } else { "MISSED" };
        let target = match self.target {
            Some(Target::AtMost(most)) => format!("  at most {most}: {}", verdict(value <= most)),
            Some(Target::AtLeast(least)) => {
                format!("  at least {least}: {}", verdict(value >= least))
            }
            None => String::new(),
        };
        format!("{:<32}{value:>10.2}{target}", self.name)
    }
}

pub(crate) fn print(figures: &[Figure], as_json: bool) {
    if as_json {
        let object = figures.iter().map(|figure| (figure.name.as_str(), figure.value));
        println!("{:#}", serde_json::Value::from_iter(object));
    } else {
        figures.iter().for_each(|figure| println!("{}", figure.line()));
    }
}
