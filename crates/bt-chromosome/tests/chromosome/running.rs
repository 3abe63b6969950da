//! Scenarios for compiled trees: each is a tree, a script, and the trace that it must give.

use std::iter::repeat;

use bt_chromosome::runtime::{Agent, Status, Tree};
use bt_chromosome::{Document, NodeRole, compile, compile_to_bytes};

use crate::script::Script;

/// A leaf whose name starts with `is_` is a condition.
fn tree(text: &str) -> Tree<String> {
    compiled(&crate::document(text))
}

pub(crate) fn compiled(document: &Document) -> Tree<String> {
    let library =
        document.infer_library(|name| name.starts_with("is_").then_some(NodeRole::Condition));
    compile(&document.link().unwrap(), &library, |call| Ok(call.name().to_owned())).unwrap()
}

#[track_caller]
fn check<const N: usize>(text: &str, answers: &str, expected: [&str; N]) {
    assert_eq!(Script::new(answers).play(&mut Agent::new(&tree(text)), N), expected);
}

#[test]
fn a_higher_guard_aborts_patrol_before_flee_enters() {
    check(
        "selector { guard is_scared abort=both { flee }; patrol }",
        "is_scared=FSF",
        ["R: enter patrol", "R: abort patrol, enter flee", "R: abort flee, enter patrol"],
    );
}

#[test]
fn a_branch_that_failed_while_its_guard_held_does_not_interrupt_again() {
    check(
        "selector { guard is_seen abort=lower { chase }; patrol }",
        "is_seen=SSFS chase=FR",
        ["R: enter chase, enter patrol", "R", "R", "R: abort patrol, enter chase"],
    );
}

#[test]
fn a_guard_behind_a_closed_cooldown_stays_ready() {
    check(
        "selector { cooldown 0.3 { guard is_seen abort=lower { shoot } }; patrol }",
        "is_seen=FS",
        ["R: enter patrol", "R", "R", "R: abort patrol, enter shoot"],
    );
}

#[test]
fn a_guard_under_a_sequence_is_not_armed() {
    check(
        "selector { sequence { guard is_seen abort=lower { chase } }; patrol }",
        "is_seen=FS",
        ["R: enter patrol", "R"],
    );
}

#[test]
fn a_delayed_child_sees_nothing_and_then_one_enter() {
    check("delay 0.2 { shout }", "", ["R", "R", "R: enter shout", "R"]);
}

#[test]
fn a_finished_tree_starts_over() {
    check("selector { a; b }", "a=F b=F", ["F: enter a, enter b"; 3]);
}

#[test]
fn a_retry_that_was_aborted_has_all_its_attempts_again() {
    check(
        "guard is_on abort=self { retry 3 { pry } }",
        "is_on=SSFS pry=F",
        ["R: enter pry", "R: enter pry", "F", "R: enter pry", "R: enter pry", "F: enter pry"],
    );
}

#[test]
fn after_a_reset_an_agent_traces_like_a_new_one_but_not_after_an_interrupt() {
    let tree = tree("service scan interval=9 { selector { cooldown 9 { a }; b } }");
    let after = |stop: fn(&mut Agent<String>, &mut Script)| {
        let (mut agent, mut script) = (Agent::new(&tree), Script::new(""));
        script.play(&mut agent, 2);
        stop(&mut agent, &mut script);
        script.play(&mut agent, 1)
    };
    assert_eq!(after(Agent::reset), ["R: abort a, scan, enter a"]);
    assert_eq!(after(Agent::interrupt), ["R: abort a, enter b"]);
}

#[test]
fn an_earlier_child_of_a_reactive_node_can_become_the_running_one() {
    check("reactive_sequence { a; b }", "a=SR", ["R: enter a, enter b", "R: enter a, abort b"]);
}

#[test]
fn a_parallel_never_restarts_a_child_nor_outlasts_them() {
    for children in 1..=4usize {
        let names = Vec::from_iter((0..children).map(|child| format!("c{child}"))).join("; ");
        let counts = (1..=children).flat_map(|success| (1..=children).zip(repeat(success)));
        for (failure, success) in counts {
            let text = format!("parallel success={success} failure={failure} {{ {names} }}");
            for outcomes in 0..1usize << children {
                let answer =
                    |c| format!("c{c}={}{} ", "R".repeat(c % 2), ["F", "S"][outcomes >> c & 1]);
                let mut script = Script::new(&String::from_iter((0..children).map(answer)));
                let trace = script.play(&mut Agent::new(&tree(&text)), 2);
                let last = trace.iter().position(|tick| !tick.starts_with('R')).expect(&text);
                let may_succeed = outcomes.count_ones() as usize >= success;
                assert!(last == 0 || !trace[1].contains("enter"), "{text}: {trace:?}");
                assert!(trace[last].starts_with('F') || may_succeed, "{text}: {trace:?}");
            }
        }
    }
}

#[test]
fn all_still_means_all_after_a_child_is_added() {
    let mut grown: bt_chromosome::Tree = "parallel { a }".parse().unwrap();
    grown.root_mut().children_mut().push(bt_chromosome::Node::new("b"));
    check(&grown.to_string(), "a=S b=RS", ["R: enter a, enter b", "S"]);
}

#[test]
fn an_endless_retry_of_an_instant_failure_does_bounded_work() {
    check(
        "guard is_on abort=self { retry { retry { pry } } }",
        "is_on=SSF pry=F",
        ["R: enter pry", "R: enter pry", "F"],
    );
}

#[test]
fn a_time_limit_follows_game_time_alone() {
    let ends_on = |now, step| {
        let mut script = Script::new("");
        (script.now, script.step) = (now, step);
        let trace = script.play(&mut Agent::new(&tree("time_limit 1 { a }")), 50);
        trace.iter().position(|tick| tick == "F: abort a")
    };
    let month = 31 * 24 * 3600 * 1_000_000;
    let ends = [ends_on(0, 100_000), ends_on(month, 100_000), ends_on(0, 0)];
    assert_eq!(ends, [Some(10), Some(10), None]);
}

#[test]
fn a_cooldown_runs_whether_it_is_visited_or_not() {
    let at = |seconds: &[u64]| {
        let (mut agent, mut script) = (Agent::new(&tree("cooldown 5 { a }")), Script::new("a=S"));
        let tick = |second: &u64| {
            script.now = second * 1_000_000;
            agent.tick(&mut script) == Status::Success
        };
        Vec::from_iter(seconds.iter().map(tick))
    };
    assert_eq!((at(&[0, 4, 5]), at(&[0, 5])), (vec![true, false, true], vec![true, true]));
}

#[test]
fn a_service_keeps_its_interval_across_restarts() {
    check("service scan interval=0.2 { succeed }", "", ["S: scan", "S", "S: scan"]);
}

#[test]
fn an_interrupt_node_aborts_left_to_right_and_answers_running() {
    check(
        "parallel { a; sequence { wait 0.1; interrupt }; b }",
        "",
        ["R: enter a, enter b", "R: abort a, abort b", "R: enter a, enter b"],
    );
}

#[test]
fn a_switch_aborts_the_old_child_before_the_new_one_enters() {
    check(
        "switch mood { a; b }",
        "mood=001-",
        ["R: enter a", "R", "R: abort a, enter b", "F: abort b"],
    );
}

#[test]
fn a_utility_selector_tries_the_best_first() {
    check("utility_selector want { a; b; c }", "want=132 b=F", ["R: enter b, enter c", "R"]);
}

#[test]
fn a_random_choice_follows_the_weights_and_holds_while_its_child_runs() {
    let mut agent = Agent::new(&tree("random_selector { a weight=3; b }"));
    assert_eq!(Script::new("").play(&mut agent, 9)[1..], ["R"; 8]);
    let trace = Script::new("a=S b=S").play(&mut agent, 400);
    assert!((290..310).contains(&trace.iter().filter(|tick| *tick == "S: enter a").count()));
}

#[test]
fn each_use_of_a_subtree_has_its_own_state() {
    check(
        "sequence { subtree shot; subtree shot }; tree shot { cooldown 9 { a } }",
        "a=S",
        ["S: enter a, enter a", "F"],
    );
}

#[test]
fn a_swap_exits_the_old_actions_once_and_a_broken_file_changes_nothing() {
    let (mut agent, mut script) = (Agent::new(&tree("parallel { a; b }")), Script::new(""));
    script.play(&mut agent, 1);
    let library = "action c { float speed; integer n default=4 }".parse().unwrap();
    let bytes = compile_to_bytes(&crate::tree("c speed=2"), &library).unwrap();
    let load = |bytes: &[u8]| {
        Tree::from_bytes(bytes, |node| {
            Ok(format!("{}{}", node.name(), node.float("speed")? * node.integer("n")? as f64))
        })
    };
    assert!(load(&bytes[..bytes.len() - 1]).is_err());
    assert_eq!(script.play(&mut agent, 1), ["R"]);
    agent.swap(&load(&bytes).unwrap(), &mut script);
    assert_eq!(script.play(&mut agent, 1), ["R: abort a, abort b, enter c8"]);
}

#[test]
fn a_wait_draws_its_time_anew_or_lasts_until_it_is_aborted() {
    let trace = Script::new("").play(&mut Agent::new(&tree("wait 0.15 max=0.45")), 400).concat();
    let lengths =
        std::collections::BTreeSet::from_iter(trace.split_inclusive('S').take(50).map(str::len));
    assert_eq!(Vec::from_iter(lengths), [3, 4, 5, 6]);
    check("guard is_on abort=self { wait }", "is_on=SSF", ["R", "R", "F"]);
}

#[test]
fn a_chance_is_drawn_once_for_each_entry() {
    let trace = Script::new("a=S").play(&mut Agent::new(&tree("chance 0.25 { a }")), 400);
    assert!((90..110).contains(&trace.iter().filter(|tick| *tick != "F").count()));
    let lasting = Script::new("").play(&mut Agent::new(&tree("chance 0.25 { a }")), 40);
    assert_eq!(lasting[20..], ["R"; 20]);
}

#[test]
fn a_limit_on_runs_counts_only_the_ends_that_it_names() {
    check("run_limit { a }", "a=FS", ["F: enter a", "S: enter a", "F", "F"]);
    check("run_limit 2 counts=finish { a }", "a=FS", ["F: enter a", "S: enter a", "F"]);
    check("once { a }", "a=RF", ["R: enter a", "F", "F"]);
    check("once later=success { a }", "a=F", ["F: enter a", "S"]);
}

#[test]
fn a_cooldown_after_success_is_not_spent_by_a_failure_or_an_abort() {
    check("cooldown 9 after=success { a }", "a=FS", ["F: enter a", "S: enter a", "F"]);
    let aborted = ["R: enter a", "F: abort a", "R: enter a"];
    check("guard is_on abort=self { cooldown 9 after=success { a } }", "is_on=SFS", aborted);
}

#[test]
fn a_memory_sequence_goes_on_after_a_failure_and_after_an_abort() {
    check(
        "memory_sequence { a; b }",
        "a=S b=FS",
        ["F: enter a, enter b", "S: enter b", "S: enter a, enter b"],
    );
    let guarded =
        |options| format!("guard is_on abort=self {{ memory_sequence {options} {{ a; b }} }}");
    let trace = |last| ["R: enter a, enter b", "F: abort b", last];
    check(&guarded(""), "is_on=SFS a=S", trace("R: enter b"));
    check(&guarded("resets_on_abort=#true"), "is_on=SFS a=S", trace("R: enter a, enter b"));
}

#[test]
fn only_while_do_else_tests_again() {
    check("if_then_else { is_on; a; b }", "is_on=SF", ["R: enter a", "R"]);
    check("while_do_else { is_on; a; b }", "is_on=SF", ["R: enter a", "R: abort a, enter b"]);
}

#[test]
fn a_random_sequence_runs_all_its_children_in_any_order() {
    let trace = Script::new("a=S b=S").play(&mut Agent::new(&tree("random_sequence { a; b }")), 40);
    let orders = std::collections::BTreeSet::from_iter(trace);
    assert_eq!(Vec::from_iter(orders), ["S: enter a, enter b", "S: enter b, enter a"]);
}

#[test]
fn a_full_parallel_ticks_every_child_before_it_decides() {
    check("full_parallel { a; b }", "a=S", ["S: enter a, enter b, abort b"]);
    check("parallel success=1 { a; b }", "a=S", ["S: enter a"]);
}
