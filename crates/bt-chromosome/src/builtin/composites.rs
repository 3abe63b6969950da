//! The built-in composites.

use bt_runtime::Count;
use bt_runtime::build::{self, Branch};

use super::values::{count, count_param, flag, flag_param, may_also_fail};
use super::{Builtin, Flow, Order, Rules, UNLIMITED, WEIGHT};
use crate::analysis::{Analysis, Statuses};
use crate::{Call, Diagnostic, NodeRole, Param, Range, Signature, Value};

pub(super) fn entries() -> Vec<Builtin> {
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
    let branches =
        || Rules { check: check_branching, statuses: may_also_fail, ..Rules::PURE }.replaceable();
    let threshold = |name| Param::new(name, Range::Integer(1, u32::MAX.into())).with_default(1);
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
            build: |call, children| build::random_selector(weighted(call, children)),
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
        Builtin {
            signature: node("random_sequence", "Runs its children in random order until one fails"),
            build: |call, children| build::random_sequence(weighted(call, children)),
            rules: Rules {
                is_pure: false,
                is_redundant: |_, _| false,
                ..sequence(Order::Weighted)
            }
            .replaceable(),
        },
        Builtin {
            signature: node(
                "memory_sequence",
                "A sequence that goes on where it failed or was aborted",
            )
            .with_param(flag_param("resets_on_abort"))
            .with_param(flag_param("yields")),
            build: |call, children| {
                build::memory_sequence(
                    flag(call, "yields"),
                    flag(call, "resets_on_abort"),
                    children,
                )
            },
            rules: Rules { statuses: memory_statuses, ..Rules::OPAQUE }.replaceable(),
        },
        Builtin {
            signature: node(
                "if_then_else",
                "Runs its second child if the first succeeds, else the third",
            ),
            build: |_, children| {
                let ([test, then], otherwise) = branching(children);
                build::if_then_else(test, then, otherwise)
            },
            rules: branches(),
        },
        Builtin {
            signature: node("while_do_else", "An if_then_else that tests again on every tick"),
            build: |_, children| {
                let ([test, then], otherwise) = branching(children);
                build::while_do_else(test, then, otherwise)
            },
            rules: branches(),
        },
        Builtin {
            signature: node(
                "full_parallel",
                "A parallel that ticks all children before it decides",
            )
            .with_param(threshold("success"))
            .with_param(threshold("failure"))
            .with_param(flag_param("repeats")),
            build: |call, children| {
                let [successes, failures] =
                    ["success", "failure"].map(|param| count(call, param).unwrap_or(1));
                build::full_parallel(successes, failures, flag(call, "repeats"), children)
            },
            rules: Rules::PURE.replaceable(),
        },
    ]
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

fn check_branching(call: Call<'_>) -> Result<(), Diagnostic> {
    let (node, children) = (call.node(), call.node().children().len());
    if (2..=3).contains(&children) {
        return Ok(());
    }
    let error =
        node.error(format!("`{}` takes two or three children, and has {children}", node.name()));
    Err(error.with_help(
        "give it a test, what to do if that succeeds, and optionally what to do if it fails",
    ))
}

/// Returns the test and the two branches.
fn branching<N>(children: Vec<Branch<N>>) -> ([Branch<N>; 2], Option<Branch<N>>) {
    let mut children = children.into_iter();
    (
        [(); 2].map(|()| children.next().expect("a valid node has two or three children")),
        children.next(),
    )
}

fn weighted<'a, N>(
    call: Call<'a>,
    children: Vec<Branch<N>>,
) -> impl Iterator<Item = (f32, Branch<N>)> + use<'a, N> {
    let weights = call
        .node()
        .children()
        .iter()
        .map(|child| child.property(WEIGHT.name()).and_then(Value::as_float));
    weights.map(|weight| weight.unwrap_or(1.0) as f32).zip(children)
}

fn memory_statuses(node: &Analysis<'_>, children: Statuses) -> Statuses {
    Statuses {
        succeed: node.all_may_end(true),
        run: children.run || flag(node.call, "yields"),
        ..children
    }
}
