//! The built-in leaves that use no key.

use std::time::Duration;

use bt_runtime::build::{self, Branch};

use super::values::{seconds, time, time_param, unit_param};
use super::{Builtin, Rules};
use crate::analysis::{Analysis, Statuses};
use crate::{Call, Diagnostic, NodeRole, Signature};

pub(super) fn entries() -> Vec<Builtin> {
    let node = |name, about| Signature::new(NodeRole::Action, name).with_about(about);
    vec![
        Builtin {
            signature: node("wait", "Does nothing for a time, or without one until it is aborted")
                .with_param(time_param("seconds").positional().optional())
                .with_param(time_param("max").optional())
                .with_param(unit_param()),
            build: |call, _| build_wait(call),
            rules: Rules { check: check_wait, statuses: wait_statuses, ..Rules::PURE },
        },
        Builtin {
            signature: node("succeed", "Succeeds at once"),
            build: |_, _| build::succeed(),
            rules: Rules { statuses: |_, _| Statuses::SUCCESS, ..Rules::PURE },
        },
        Builtin {
            signature: node("fail", "Fails at once"),
            build: |_, _| build::fail(),
            rules: Rules { statuses: |_, _| Statuses::SUCCESS.inverted(), ..Rules::PURE },
        },
        Builtin {
            signature: node("interrupt", "Aborts all that runs; the next tick starts at the root"),
            build: |_, _| build::interrupt(),
            rules: Rules { statuses: |_, _| Statuses::NONE, ..Rules::OPAQUE },
        },
    ]
}

fn is_endless(wait: Call<'_>) -> bool {
    wait.value("seconds").or(wait.value("max")).is_none()
}

fn build_wait<N>(call: Call<'_>) -> Branch<N> {
    let (shortest, longest) = (time(call, "seconds"), time(call, "max"));
    if is_endless(call) {
        build::wait(Duration::MAX)
    } else if longest > shortest {
        build::random_wait(shortest, longest)
    } else {
        build::wait(shortest)
    }
}

fn check_wait(call: Call<'_>) -> Result<(), Diagnostic> {
    let refuse = |message: &str| Err(call.node().error(message));
    match call.value("max") {
        Some(_) if call.references().next().is_some() => {
            refuse("a `wait` with `max` cannot take a time from a key")
        }
        Some(_) if time(call, "max") < time(call, "seconds") => {
            refuse("`max` of `wait` is below its shortest time")
        }
        _ => Ok(()),
    }
}

fn wait_statuses(node: &Analysis<'_>, _: Statuses) -> Statuses {
    let (is_endless, longest) =
        (is_endless(node.call), node.call.float("max").unwrap_or(seconds(node)));
    Statuses { succeed: !is_endless, fail: false, run: is_endless || longest > 0.0 }
}
