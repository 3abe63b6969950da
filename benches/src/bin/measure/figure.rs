//! Collects measured figures, and prints them.

/// Named figures, in the order in which they were added. A value is `None` if it cannot be measured
/// on this machine.
#[derive(Default)]
pub(crate) struct Figures(Vec<(String, Option<f64>)>);

impl Figures {
    pub(crate) fn add(&mut self, name: impl Into<String>, value: impl Into<Option<f64>>) {
        self.0.push((name.into(), value.into()));
    }

    pub(crate) fn print(self, as_json: bool) {
        if as_json {
            return println!("{:#}", serde_json::Value::from_iter(self.0));
        }
        for (name, value) in self.0 {
            match value {
                Some(value) => println!("{name:<32}{value:>10.2}"),
                None => println!("{name:<32}{:>10}", "skipped"),
            }
        }
    }
}
