//! The integration tests of bt-imitate, and the small case bases that they share.

mod files;
mod trees;
mod voting;

use bt_imitate::{Attribute, CaseBase};

const ACTIONS: [&str; 3] = ["fight", "flee", "rest"];

/// The attributes are `x0`, `x1` and so on, each from 0 to 16.
fn cases<const N: usize>(rows: impl IntoIterator<Item = ([f64; N], usize)>) -> CaseBase {
    let attributes = (0..N).map(|index| Attribute::new(&format!("x{index}"), [0.0, 16.0]));
    let mut cases = CaseBase::new(attributes, ACTIONS).unwrap();
    rows.into_iter().for_each(|(situation, action)| cases.record(&situation, action).unwrap());
    cases
}

/// Every pair of whole numbers below 16, with the action that a rule gives it.
fn grid(rule: impl Fn(f64, f64) -> usize) -> CaseBase {
    cases((0..256).map(|n| [n / 16, n % 16].map(f64::from)).map(|[x, y]| ([x, y], rule(x, y))))
}
