//! The table of built-in nodes.
//!
//! A new node needs a signature, a `build` function and [`Rules::OPAQUE`]. Any rule that it states beyond
//! those lets the linter find more traps and the simplifier remove more nodes.

use std::time::Duration;

use bt_runtime::Count;
use bt_runtime::build::{self, Branch};

use super::{Builtin, Flow, MAX_SECONDS, Order, Rules, UNLIMITED, WEIGHT};
use crate::analysis::{Analysis, Statuses};
use crate::{Call, Diagnostic, Node, NodeRole, Param, Range, Signature, Value};

pub(super) fn entries() -> Vec<Builtin> {
    composites().into_iter().chain(decorators()).chain(leaves()).collect()
}

fn composites() -> Vec<Builtin> {
    let node = |name, about| Signature::new(NodeRole::Composite, name).with_about(about);
    let sequence = |order| Rules {
        flow: Flow::Sequence(order),
        statuses: |node, children| Statuses { succeed: node.all_may_end(true), ..children },
        is_redundant: |node, child| !node.disarms(child),
        ..Rules::PURE
    };
    let selector = |order| Rules {
        flow: Flow::Selector(order),
        statuses: |node, children| Statuses { fail: node.all_may_end(false), ..children },
        ..sequence(order)
    };
    let asks = |role| Rules { callee: Some(role), statuses: may_also_fail, ..Rules::OPAQUE };
    vec![
        Builtin {
            signature: node("sequence", "Runs its children in order until one fails"),
            build: |_, children| build::sequence(children),
            rules: sequence(Order::Fixed),
        },
        Builtin {
            signature: node("selector", "Tries its children in order until one succeeds"),
            build: |_, children| build::selector(children),
            rules: Rules { is_redundant: |_, _| true, ..selector(Order::Fixed) },
        },
        Builtin {
            signature: node(
                "reactive_sequence",
                "A sequence that starts from its first child on every tick",
            ),
            build: |_, children| build::reactive_sequence(children),
            rules: sequence(Order::Reactive),
        },
        Builtin {
            signature: node(
                "reactive_selector",
                "A selector that starts from its first child on every tick",
            ),
            build: |_, children| build::reactive_selector(children),
            rules: selector(Order::Reactive),
        },
        Builtin {
            signature: node("parallel", "Runs its children together until enough succeed or fail")
                .with_param(count_param("success").with_default(UNLIMITED))
                .with_param(count_param("failure").with_default(1)),
            build: |call, children| {
                let among = |param| count(call, param).map_or(Count::All, Count::Of);
                build::parallel_until(among("success"), among("failure"), children)
            },
            rules: Rules {
                check: check_parallel,
                statuses: |node, children| Statuses {
                    succeed: children.succeed || node.children.is_empty(),
                    ..children
                },
                is_redundant: |node, child| !node.disarms(child),
                ..Rules::PURE
            },
        },
        Builtin {
            signature: node(
                "random_selector",
                "Tries its children in random order, by their weights",
            ),
            build: |call, children| {
                build::random_selector(call.node().children().iter().map(weight).zip(children))
            },
            rules: Rules {
                is_pure: false,
                is_redundant: |_, _| false,
                ..selector(Order::Weighted)
            },
        },
        Builtin {
            signature: node(
                "utility_selector",
                "Tries its children in the order of the game's scores",
            ),
            build: |call, children| build::utility_selector(call, children),
            rules: Rules { flow: Flow::Selector(Order::Scored), ..asks(NodeRole::Scorer) },
        },
        Builtin {
            signature: node("switch", "Runs the child that the game picks on each tick"),
            build: |call, children| build::switch(call, children),
            rules: asks(NodeRole::Chooser),
        },
    ]
}

fn decorators() -> Vec<Builtin> {
    let node = |name, about| Signature::new(NodeRole::Decorator, name).with_about(about);
    let timer = |name, about| node(name, about).with_param(time_param("seconds").positional());
    let counter = |name, about| {
        node(name, about).with_param(count_param("count").with_default(UNLIMITED).positional())
    };
    let abort_modes = Range::Choice(["none", "self", "lower", "both"].map(str::to_owned).into());
    vec![
        Builtin {
            signature: node("guard", "Runs its child only if a condition holds")
                .with_param(Param::new("not", Range::Boolean).with_default(false))
                .with_param(Param::new("abort", abort_modes).with_default("none")),
            build: |call, child| {
                let guard =
                    if call.boolean("not") == Ok(true) { build::guard_not } else { build::guard };
                guard(call, call.abort(), only(child))
            },
            rules: Rules {
                callee: Some(NodeRole::Condition),
                statuses: may_also_fail,
                // An armed inner guard is evaluated again after the abort, which may change its result.
                is_redundant: |node, child| {
                    !node.disarms(child) && node.node().same_head(child.node())
                },
                ..Rules::PURE
            },
        },
        Builtin {
            signature: node("invert", "Swaps its child's success and failure"),
            build: |_, child| build::invert(only(child)),
            rules: Rules {
                statuses: |_, child| child.inverted(),
                is_redundant: |_, child| !child.may.ends(),
                merge: merge_invert,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: node("force_success", "Succeeds however its child ends"),
            build: |_, child| build::force_success(only(child)),
            rules: Rules {
                statuses: |_, child| Statuses { succeed: child.ends(), fail: false, ..child },
                is_redundant: |_, child| !child.may.fail,
                merge: merge_force,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: node("force_failure", "Fails however its child ends"),
            build: |_, child| build::force_failure(only(child)),
            rules: Rules {
                statuses: |_, child| Statuses { succeed: false, fail: child.ends(), ..child },
                is_redundant: |_, child| !child.may.succeed,
                merge: merge_force,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: counter("repeat", "Runs its child again after each success"),
            build: |call, child| build::repeat(count(call, "count"), only(child)),
            rules: Rules {
                skips_child_at_zero: Some("count"),
                statuses: repeat_statuses,
                is_redundant: |node, child| {
                    count(node.call, "count") == Some(1) || !child.may.succeed
                },
                ..Rules::PURE
            },
        },
        Builtin {
            signature: counter("retry", "Runs its child again after each failure"),
            build: |call, child| build::retry(count(call, "count"), only(child)),
            rules: Rules {
                skips_child_at_zero: Some("count"),
                statuses: |node, child| repeat_statuses(node, child.inverted()).inverted(),
                is_redundant: |node, child| count(node.call, "count") == Some(1) || !child.may.fail,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: node("until_failure", "Runs its child again on each tick until it fails"),
            build: |_, child| build::until_failure(only(child)),
            rules: Rules {
                statuses: |_, child| Statuses {
                    succeed: false,
                    run: child.run || child.succeed,
                    ..child
                },
                is_redundant: |_, child| !child.may.succeed,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: timer("cooldown", "Fails for a time after its branch is left"),
            build: |call, child| build::cooldown(time(call, "seconds"), only(child)),
            rules: Rules {
                statuses: may_also_fail,
                is_redundant: |node, _| seconds(node) == 0.0,
                ..Rules::OPAQUE
            },
        },
        Builtin {
            signature: timer("time_limit", "Aborts its child and fails after a time"),
            build: |call, child| build::time_limit(time(call, "seconds"), only(child)),
            rules: Rules {
                skips_child_at_zero: Some("seconds"),
                statuses: may_also_fail,
                // A time below a microsecond may be rounded to zero when the tree is compiled.
                is_redundant: |node, child| !child.may.run && seconds(node) >= 1e-6,
                merge: merge_time_limits,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: timer("delay", "Waits, then runs its child"),
            build: |call, child| build::delay(time(call, "seconds"), only(child)),
            rules: Rules {
                statuses: |node, child| Statuses { run: child.run || seconds(node) > 0.0, ..child },
                is_redundant: |node, _| seconds(node) == 0.0,
                ..Rules::PURE
            },
        },
        Builtin {
            signature: Signature::new(NodeRole::Service, "service")
                .with_about("Calls the game at an interval while its branch is active")
                .with_param(time_param("interval")),
            build: |call, child| build::service(call, time(call, "interval"), only(child)),
            rules: Rules {
                callee: Some(NodeRole::Service),
                statuses: |_, child| child,
                ..Rules::OPAQUE
            },
        },
    ]
}

fn leaves() -> Vec<Builtin> {
    let node = |name, about| Signature::new(NodeRole::Action, name).with_about(about);
    vec![
        Builtin {
            signature: node("wait", "Does nothing for a time, then succeeds")
                .with_param(time_param("seconds").positional()),
            build: |call, _| build::wait(time(call, "seconds")),
            rules: Rules {
                statuses: |node, _| Statuses { run: seconds(node) > 0.0, ..Statuses::SUCCESS },
                ..Rules::PURE
            },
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

fn time_param(name: &str) -> Param {
    Param::new(name, Range::Float(0.0, MAX_SECONDS))
}

fn count_param(name: &str) -> Param {
    Param::new(name, Range::Integer(UNLIMITED, u32::MAX.into()))
}

/// Rounds to the nearest microsecond, so that 0.3 s is three steps of 0.1 s.
fn time(call: Call<'_>, param: &str) -> Duration {
    Duration::from_micros((call.float(param).unwrap_or_default() * 1e6).round() as u64)
}

fn seconds(node: &Analysis<'_>) -> f64 {
    node.call.float("seconds").unwrap_or_default()
}

/// Returns `None` for [`UNLIMITED`].
fn count(call: Call<'_>, param: &str) -> Option<u32> {
    call.integer(param).ok()?.try_into().ok()
}

fn weight(child: &Node) -> f32 {
    child.property(WEIGHT.name()).and_then(Value::as_float).unwrap_or(1.0) as f32
}

fn only<N>(mut children: Vec<Branch<N>>) -> Branch<N> {
    children.pop().expect("a valid decorator has one child")
}

fn check_parallel(call: Call<'_>) -> Result<(), Diagnostic> {
    let children = call.node().children().len();
    // The default of one failure must stay valid when there are no children.
    for (param, most) in [("success", children), ("failure", children.max(1))] {
        if let Some(count) = count(call, param).filter(|&count| count == 0 || count as usize > most)
        {
            let message =
                format!("`{param}={count}` can never decide a parallel of {children} children");
            let help = "give a count from 1 to the number of children, or -1 for all";
            return Err(call.node().error(message).with_help(help));
        }
    }
    Ok(())
}

fn may_also_fail(_: &Analysis<'_>, children: Statuses) -> Statuses {
    Statuses { fail: true, ..children }
}

fn repeat_statuses(node: &Analysis<'_>, child: Statuses) -> Statuses {
    let succeed = count(node.call, "count").is_some_and(|count| child.succeed || count == 0);
    Statuses { succeed, fail: child.fail, run: child.run || child.succeed }
}

fn merge_invert(_: &Analysis<'_>, child: &Analysis<'_>) -> Option<Node> {
    match child.node().name() {
        "invert" => child.child_nodes().next(),
        "force_success" => Some(Node::new("force_failure").with_children(child.child_nodes())),
        "force_failure" => Some(Node::new("force_success").with_children(child.child_nodes())),
        _ => None,
    }
}

/// A forced result makes any other mapping of the result below it pointless.
fn merge_force(node: &Analysis<'_>, child: &Analysis<'_>) -> Option<Node> {
    let maps_result = ["invert", "force_success", "force_failure"].contains(&child.node().name());
    maps_result.then(|| node.with_children(child.child_nodes()))
}

fn merge_time_limits(node: &Analysis<'_>, child: &Analysis<'_>) -> Option<Node> {
    match child.node().name() {
        "time_limit" if seconds(node) <= seconds(child) => {
            Some(node.with_children(child.child_nodes()))
        }
        "time_limit" => Some(child.node().clone()),
        _ => None,
    }
}
