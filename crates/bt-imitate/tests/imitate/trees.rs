//! Query nodes and explicit trees, as the runtime ticks them.

use bt_imitate::chromosome::runtime::{Agent, Exit, Game, Status};
use bt_imitate::chromosome::{Library, Tree, compile};
use bt_imitate::{Attribute, CaseBase, Learner, Mode, QueryNode, RuleLimits, Rules, Threshold};
use proptest::prelude::*;

use crate::{cases, grid};

enum Op {
    /// With the index of its learner.
    Query(usize, QueryNode),
    Test(Threshold),
    Do(String),
}

#[derive(Default)]
struct Npc {
    situation: Vec<f64>,
    learners: Vec<Learner>,
    log: Vec<String>,
    doing: String,
}

impl Game for Npc {
    type Node = Op;
    type Memory = ();

    fn now(&self) -> u64 {
        0
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, node: &Op) -> bool {
        matches!(node, Op::Test(test) if test.holds(&self.situation))
    }

    fn choose(&mut self, node: &Op, _: usize) -> Option<usize> {
        let Op::Query(learner, query) = node else { return None };
        query.child(self.learners[*learner].choose(&self.situation).ok()?)
    }

    fn enter(&mut self, node: &Op, (): &mut ()) {
        let Op::Do(name) = node else { return };
        self.doing.clone_from(name);
        self.log.push(format!("enter {name}"));
    }

    fn tick(&mut self, _: &Op, (): &mut ()) -> Status {
        Status::Running
    }

    fn exit(&mut self, node: &Op, (): &mut (), _: Exit) {
        let Op::Do(name) = node else { return };
        self.log.push(format!("abort {name}"));
    }
}

impl Npc {
    fn new(learners: impl IntoIterator<Item = Learner>) -> Self {
        Self { learners: Vec::from_iter(learners), ..Self::default() }
    }

    /// The choosers `outer` and `inner` ask the first learner and the second.
    fn agent(&self, tree: &str) -> Result<Agent<Op>, String> {
        let library =
            "chooser outer; chooser inner; action fight; action flee; action rest; action look";
        let library: Library = library.parse().unwrap();
        let compiled = compile(&tree.parse().unwrap(), &library, |call| {
            match ["outer", "inner"].iter().position(|name| *name == call.name()) {
                Some(learner) => QueryNode::bind(call, self.learners[learner].cases().actions())
                    .map(|query| Op::Query(learner, query)),
                None => Ok(Op::Do(call.name().to_owned())),
            }
        });
        Ok(Agent::new(&compiled.map_err(|error| error.to_string())?))
    }

    fn meet(&mut self, agent: &mut Agent<Op>, situation: &[f64]) -> String {
        self.situation = situation.to_vec();
        agent.tick(self);
        std::mem::take(&mut self.log).join(", ")
    }
}

#[test]
fn training_obeys_and_records_and_execution_repeats_with_clean_aborts() {
    let mut npc = Npc::new([Learner::new(cases::<1>([]), Mode::Training)]);
    let mut agent =
        npc.agent("repeat { parallel { look; switch outer { rest; flee; fight } } }").unwrap();
    let lesson = [(1.0, 0), (2.0, 0), (9.0, 1), (10.0, 1)];
    let trace = lesson.map(|(x, order)| {
        npc.learners[0].set_order(Some(order));
        npc.meet(&mut agent, &[x])
    });
    assert_eq!(trace, ["enter look, enter fight", "", "abort fight, enter flee", ""]);

    npc.learners[0].set_mode(Mode::Execution);
    let trace = [12.0, 3.0, 0.0, 8.0].map(|x| npc.meet(&mut agent, &[x]));
    assert_eq!(trace, ["", "abort flee, enter fight", "", "abort fight, enter flee"]);
    assert_eq!(*npc.learners[0].cases(), cases(lesson.map(|(x, action)| ([x], action))));
}

#[test]
fn trained_strategy_is_a_child_of_a_query_node_in_training() {
    let attributes = ["x0", "x1"].map(|name| Attribute::new(name, [0.0, 16.0]));
    let outer =
        Learner::new(CaseBase::new(attributes, ["survive", "look"]).unwrap(), Mode::Training);
    let inner = Learner::new(grid(|x, _| usize::from(x > 8.0)), Mode::Execution);
    let mut npc = Npc::new([outer, inner]);
    let mut agent = npc.agent("switch outer { look; switch inner { fight; flee; rest } }").unwrap();
    let trace = [(1.0, 0), (15.0, 0), (15.0, 1)].map(|(x, order)| {
        npc.learners[0].set_order(Some(order));
        npc.meet(&mut agent, &[x, 0.0])
    });
    assert_eq!(trace, ["enter fight", "abort fight, enter flee", "abort flee, enter look"]);
    assert_eq!([0, 1].map(|index| npc.learners[index].cases().len()), [3, 256]);
}

#[test]
fn query_node_that_knows_nothing_fails_and_lets_the_tree_go_on() {
    let mut npc = Npc::new([Learner::new(cases::<1>([]), Mode::Execution)]);
    let mut agent = npc.agent("selector { switch outer { fight; flee; rest }; look }").unwrap();
    assert_eq!(npc.meet(&mut agent, &[1.0]), "enter look");
}

#[test]
fn branch_stands_for_the_action_that_it_holds_wherever_it_is() {
    let mut npc = Npc::new([Learner::new(cases::<1>([]), Mode::Training)]);
    let tree = "switch outer { sequence { succeed; rest }; parallel { fight; flee }; flee }";
    let entered = [0, 1, 2].map(|order| {
        npc.learners[0].set_order(Some(order));
        npc.meet(&mut npc.agent(tree).unwrap(), &[1.0])
    });
    assert_eq!(entered, ["enter fight, enter flee", "enter flee", "enter rest"]);
}

#[test]
fn query_node_needs_one_child_for_each_action() {
    let npc = Npc::new([Learner::new(cases::<1>([]), Mode::Training)]);
    for (children, cause) in [
        ("fight; rest", "no child for the action `flee`"),
        ("fight; fight; rest", "no child for the action `flee`"),
        ("fight; flee; rest; look", "4 children for 3"),
    ] {
        let error = npc.agent(&format!("switch outer {{ {children} }}")).err().unwrap();
        assert!(error.contains(cause) && error.contains(":1:1"), "{error}");
    }
}

#[test]
fn explicit_tree_gives_the_teachers_rule_and_leaves_out_slips() {
    let rule = |x, y| if x < 4.0 { 2 } else { usize::from(y >= 11.0) };
    let mut taught = grid(rule);
    (0..3).for_each(|_| taught.append(&grid(rule)).unwrap());
    taught.record(&[8.5, 2.5], 2).unwrap();
    let expected = "selector {
        guard x0_below 4 abort=both { rest }
        guard x1_at_least 11 abort=both { flee }
        fight
    }";
    let rules = Rules::learn(&taught, RuleLimits::new(25)).unwrap();
    assert_eq!(rules.tree(), expected.parse().unwrap());
    assert_eq!(rules.agreement(&taught), Ok(1024.0 / 1025.0));
}

#[test]
fn more_nodes_never_agree_less_and_a_tight_limit_is_still_used() {
    let board = grid(|x, y| (x as usize / 5 + y as usize / 5) % 2);
    let agreement =
        |nodes| Rules::learn(&board, RuleLimits::new(nodes)).unwrap().agreement(&board).unwrap();
    let shares = Vec::from_iter((1..=50).map(agreement));
    assert!(shares.is_sorted() && shares[24] > 0.8 && shares[49] == 1.0, "{shares:?}");
}

#[test]
fn held_out_agreement_does_not_reward_learning_by_heart() {
    let arbitrary = |n: u32| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as usize % 3;
    let noise = cases((0..200).map(|n| ([f64::from(n) / 16.0], arbitrary(n))));
    assert!(Rules::learn(&noise, RuleLimits::new(999)).unwrap().agreement(&noise).unwrap() > 0.9);
    assert!(Rules::held_out_agreement(&noise, RuleLimits::new(999)).unwrap() < 0.5);
    let simple = grid(|_, y| usize::from(y < 5.0));
    assert_eq!(Rules::held_out_agreement(&simple, RuleLimits::new(25)), Some(1.0));
}

fn situation() -> impl Strategy<Value = [f64; 2]> {
    prop::array::uniform2((0..32).prop_map(|halves| f64::from(halves) / 2.0))
}

proptest! {
    #[test]
    fn saved_tree_keeps_to_its_size_and_follows_the_rules_in_every_tick(
        rows in prop::collection::vec((situation(), 0..3_usize), 1..80),
        max_nodes in 1..60_usize,
        walk in prop::collection::vec(situation(), 40),
    ) {
        let taught = cases(rows);
        let rules = Rules::learn(&taught, RuleLimits::new(max_nodes)).unwrap();
        let tree: Tree = rules.tree().to_string().parse().unwrap();
        prop_assert!(tree.size() <= max_nodes);
        let library: Library = rules.library().to_string().parse().unwrap();
        let compiled = compile(&tree, &library, |call| match taught.action(call.name()) {
            Ok(_) => Ok(Op::Do(call.name().to_owned())),
            Err(_) => Threshold::bind(call, taught.attributes()).map(Op::Test),
        });
        let (mut agent, mut npc) = (Agent::new(&compiled.unwrap()), Npc::default());
        for situation in walk {
            npc.meet(&mut agent, &situation);
            prop_assert_eq!(&npc.doing, &taught.actions()[rules.choose(&situation).unwrap()]);
        }
    }
}
