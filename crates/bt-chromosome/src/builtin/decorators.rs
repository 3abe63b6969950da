//! The built-in decorators.

use bt_runtime::Ends;
use bt_runtime::build::{self, Branch};

use super::values::{
    choice_param, count, count_param, flag, flag_param, may_also_fail, seconds, time, time_param,
    unit_param,
};
use super::{Builtin, Rules, UNLIMITED, keys};
use crate::analysis::{Analysis, Statuses};
use crate::{Call, Node, NodeRole, Param, Range, Signature};

pub(super) fn entries() -> Vec<Builtin> {
    let node = |name, about| Signature::new(NodeRole::Decorator, name).with_about(about);
    let timer = |name, about| {
        node(name, about).with_param(time_param("seconds").positional()).with_param(unit_param())
    };
    let counter = |name, about| {
        node(name, about).with_param(count_param("count").with_default(UNLIMITED).positional())
    };
    vec![
        Builtin {
            signature: node("guard", "Runs its child only if a condition holds")
                .with_param(flag_param("not"))
                .with_param(choice_param("abort", &["none", "self", "lower", "both"])),
            build: |call, child| match (keys::test(call), flag(call, "not")) {
                (Some(test), negate) => build::key_guard(test, negate, call.abort(), only(child)),
                (None, true) => build::guard_not(call, call.abort(), only(child)),
                (None, false) => build::guard(call, call.abort(), only(child)),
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
            signature: counter("repeat", "Runs its child again after each success")
                .with_param(flag_param("yields")),
            build: |call, child| {
                let repeat =
                    if flag(call, "yields") { build::yielding_repeat } else { build::repeat };
                repeat(count(call, "count"), only(child))
            },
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
            signature: timer("cooldown", "Fails for a time after its branch is left")
                .with_param(choice_param("after", &["any", "success", "failure", "finish"])),
            build: |call, child| {
                build::cooldown_after(time(call, "seconds"), ends(call, "after"), only(child))
            },
            rules: Rules {
                statuses: may_also_fail,
                is_redundant: |node, _| seconds(node) == 0.0,
                ..Rules::OPAQUE
            },
        },
        Builtin {
            signature: timer("time_limit", "Aborts its child and fails after a time")
                .with_param(flag_param("zero_is_off")),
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
        Builtin {
            signature: node("chance", "Runs its child with a probability, and otherwise fails")
                .with_param(Param::new("probability", Range::Float(0.0, 1.0)).positional()),
            build: |call, child| {
                build::chance(call.float("probability").unwrap_or(0.0), only(child))
            },
            rules: Rules { statuses: may_also_fail, ..Rules::OPAQUE }.replaceable(),
        },
        Builtin {
            signature: node("run_limit", "Fails for good once its child has run so often")
                .with_param(
                    Param::new("count", Range::Integer(0, u32::MAX.into()))
                        .with_default(1)
                        .positional(),
                )
                .with_param(choice_param("counts", &["success", "failure", "finish", "any"])),
            build: |call, child| {
                build::run_limit(
                    count(call, "count").unwrap_or(0),
                    ends(call, "counts"),
                    only(child),
                )
            },
            rules: Rules {
                skips_child_at_zero: Some("count"),
                statuses: may_also_fail,
                ..Rules::OPAQUE
            }
            .replaceable(),
        },
        Builtin {
            signature: node("once", "Runs its child once, and then only repeats the result")
                .with_param(choice_param("later", &["same", "success", "failure"])),
            build: |call, child| {
                let later = call.text("later").ok().filter(|&later| later != "same");
                build::once(later.map(|later| later == "success"), only(child))
            },
            rules: Rules {
                statuses: |_, child| Statuses { run: child.run, ..Statuses::ANY },
                ..Rules::OPAQUE
            }
            .replaceable(),
        },
    ]
}

fn only<N>(mut children: Vec<Branch<N>>) -> Branch<N> {
    children.pop().expect("a valid decorator has one child")
}

fn ends(call: Call<'_>, param: &str) -> Ends {
    match call.text(param) {
        Ok("success") => Ends::Success,
        Ok("failure") => Ends::Failure,
        Ok("finish") => Ends::Finish,
        _ => Ends::Any,
    }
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
        _ if !child.call.is_plain() => None,
        "time_limit" if seconds(node) <= seconds(child) => {
            Some(node.with_children(child.child_nodes()))
        }
        "time_limit" => Some(child.node().clone()),
        _ => None,
    }
}
