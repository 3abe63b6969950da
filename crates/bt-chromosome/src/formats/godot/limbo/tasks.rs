//! LimboAI's own tasks, as built-in nodes that follow the same rules.

use super::super::output::{about_key, unsupported, wrap};
use super::super::text::Fields;
use super::plan::Scope;
use crate::{Node, Value};

/// The comparisons in the order of LimboAI's `CheckType`, and the ends of a run in that of its `CountPolicy`.
const CHECKS: [&str; 6] = ["is", "below", "at_most", "above", "at_least", "is_not"];
const COUNT_POLICIES: [&str; 3] = ["success", "failure", "finish"];

/// Whether a task acts on the scene, so that the game must supply it.
pub(super) fn is_left_to_the_game(class: &str) -> bool {
    class.ends_with("Animation")
        || class.ends_with("AgentProperty")
        || ["BTCallMethod", "BTConsolePrint", "BTEvaluateExpression"].contains(&class)
}

pub(super) fn snake_case(name: &str) -> String {
    let words = name.char_indices().map(|(at, letter)| match letter.is_uppercase() && at > 0 {
        true => format!("_{letter}"),
        false => letter.to_string(),
    });
    String::from_iter(words).to_lowercase()
}

/// `operand` is the task's `value`, if that is a plain value or a variable.
pub(super) fn translate(
    class: &str,
    task: &Fields,
    operand: Option<Value>,
    scope: &Scope,
    mut children: Vec<Node>,
) -> Node {
    let refused = ["start_cooled", "abort_on_failure"]
        .into_iter()
        .find(|&flag| task.is_on(flag) && class != "BTRepeat");
    let shares_state = task.text("cooldown_state_var").is_some_and(|variable| !variable.is_empty());
    if let Some(property) = refused.or(shares_state.then_some("cooldown_state_var")) {
        return unsupported(&format!("a `{class}` with `{property}`"), children);
    }
    if let Some(composite) = composite(class, task) {
        return composite.with_children(children);
    }
    let translated = match children.len() {
        0 => leaf(class, task, operand, scope),
        1 => Some(decorator(class, task, children.remove(0))),
        _ => None,
    };
    let cause = match children.len() {
        0 if class.ends_with("Var") => {
            "with an operation, or with a value that is no number, flag, word or variable,"
                .to_owned()
        }
        count => format!("with {count} children"),
    };
    translated.unwrap_or_else(|| unsupported(&format!("a `{class}` {cause}"), children))
}

fn composite(class: &str, task: &Fields) -> Option<Node> {
    let needed = |property| task.integer(property, 1).clamp(1, u32::MAX.into());
    Some(Node::new(match class {
        "BTSequence" => "sequence",
        "BTSelector" => "selector",
        "BTDynamicSequence" => "reactive_sequence",
        "BTDynamicSelector" => "reactive_selector",
        "BTRandomSequence" => "random_sequence",
        "BTRandomSelector" | "BTProbabilitySelector" => "random_selector",
        "BTParallel" => {
            let node = Node::new("full_parallel")
                .with_property("success", needed("num_successes_required"));
            let node = node.with_property("failure", needed("num_failures_required"));
            return Some(if task.is_on("repeat") {
                node.with_property("repeats", true)
            } else {
                node
            });
        }
        _ => return None,
    }))
}

fn decorator(class: &str, task: &Fields, child: Node) -> Node {
    let over = |node: Node, child| node.with_children([child]);
    let timer = |name, property, default| {
        Node::new(name).with_argument(task.number(property, default).max(0.0))
    };
    match class {
        "BTInvert" => wrap("invert", child),
        "BTAlwaysSucceed" => wrap("force_success", child),
        "BTAlwaysFail" => wrap("force_failure", child),
        // It runs for one tick even if its time is zero.
        "BTDelay" => {
            over(Node::new("delay").with_argument(task.number("seconds", 1.0).max(1e-6)), child)
        }
        "BTCooldown" => {
            let after = if task.is_on("trigger_on_failure") { "finish" } else { "success" };
            over(timer("cooldown", "duration", 10.0).with_property("after", after), child)
        }
        // It ticks its child before it looks at the clock, so the child can finish on the deadline's tick.
        "BTTimeLimit" => {
            let deadline = over(timer("delay", "time_limit", 5.0), Node::new("fail"));
            Node::new("parallel").with_property("success", 1).with_children([child, deadline])
        }
        "BTProbability" => over(
            Node::new("chance").with_argument(task.number("run_chance", 0.5).clamp(0.0, 1.0)),
            child,
        ),
        "BTRunLimit" => {
            let counts = COUNT_POLICIES[task.integer("count_policy", 0).clamp(0, 2) as usize];
            over(
                Node::new("run_limit")
                    .with_argument(task.integer("run_limit", 1).max(0))
                    .with_property("counts", counts),
                child,
            )
        }
        "BTRepeat" if task.is_on("forever") => wrap("until_failure", wrap("force_success", child)),
        "BTRepeat" => {
            let pass =
                if task.is_on("abort_on_failure") { child } else { wrap("force_success", child) };
            over(repeat(task.integer("times", 1).max(1)), pass)
        }
        "BTRepeatUntilFailure" => wrap("invert", wrap("until_failure", child)),
        "BTRepeatUntilSuccess" => wrap("invert", wrap("until_failure", wrap("invert", child))),
        _ => unsupported(&format!("this `{class}`"), vec![child]),
    }
}

fn repeat(passes: i64) -> Node {
    Node::new("repeat").with_argument(passes).with_property("yields", true)
}

fn leaf(class: &str, task: &Fields, operand: Option<Value>, scope: &Scope) -> Option<Node> {
    let variable = || task.text("variable").filter(|name| !name.is_empty());
    let read = |test: &str, value: Value| {
        Some(about_key("compare", scope.key(variable()?)).with_argument(test).with_argument(value))
    };
    let write = |value: Value| {
        Some(
            about_key("set", scope.key(variable().filter(|name| !scope.would_hide(name))?))
                .with_argument(value),
        )
    };
    Some(match class {
        "BTAlwaysSucceed" => Node::new("succeed"),
        "BTFail" | "BTAlwaysFail" => Node::new("fail"),
        "BTWait" => Node::new("wait").with_argument(task.number("duration", 1.0).max(0.0)),
        "BTRandomWait" => {
            let [one, other] = [task.number("min_duration", 1.0), task.number("max_duration", 2.0)]
                .map(|time| time.max(0.0));
            Node::new("wait").with_argument(one.min(other)).with_property("max", one.max(other))
        }
        "BTWaitTicks" => repeat(task.integer("num_ticks", 1).max(0).saturating_add(1))
            .with_children([Node::new("succeed")]),
        "BTCheckVar" => read(CHECKS.get(task.integer("check_type", 0) as usize)?, operand?)?,
        "BTCheckTrigger" => {
            Node::new("sequence").with_children([read("is", true.into())?, write(false.into())?])
        }
        "BTSetVar" if task.integer("operation", 0) == 0 => write(operand?)?,
        _ => return None,
    })
}
