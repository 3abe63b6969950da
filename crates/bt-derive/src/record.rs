//! Measures as the fields of a struct.

use bt_world::fitness::Measures;

/// A struct whose fields are the measures of one agent. [`derive(Record)`](macro@crate::Record) implements it.
pub trait Record {
    /// The names of the measures.
    const NAMES: &'static [&'static str];

    /// An array with a number for each.
    type Values: AsRef<[f64]> + 'static;

    /// The numbers, as [`Outcome::with_records`](bt_world::Outcome::with_records) takes them.
    fn values(&self) -> Self::Values;

    /// The measures, as [`Role::new`](bt_world::Role::new) takes them.
    fn measures() -> Measures {
        Self::NAMES.iter().copied().collect()
    }
}

/// The type of a measure: any number, or `bool` for 1 and 0.
#[diagnostic::on_unimplemented(
    message = "a measure cannot have the type `{Self}`",
    note = "use a number or a `bool`"
)]
pub trait Measure: Copy {
    /// Converts it.
    fn to_number(self) -> f64;
}

macro_rules! measures {
    ($($rust:ty),*) => {$(
        impl Measure for $rust {
            fn to_number(self) -> f64 {
                self as f64
            }
        }
    )*};
}

measures!(f32, f64, i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);

impl Measure for bool {
    fn to_number(self) -> f64 {
        self.into()
    }
}
