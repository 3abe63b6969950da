//! Decides which conditions a trial probes, and learns which of their thresholds matter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bt_chromosome::{
    Call, Library, MAX_DEPTH, MAX_NODES, Node, NodeRole, Range, Template, Tree, Value,
};
use bt_world::trace::{Answers, MAX_RUNGS, Probes};
use gp_ops::{Random, Variation, readable};

use super::store::{Column, Trace};
use super::word::key;

/// The most conditions that a trial probes, and the most rungs of all their ladders together, beside those of the
/// tree itself. Each rung is a node that the game must bind.
const MAX_LADDERS: usize = 64;
const MAX_ALL_RUNGS: usize = 400;

/// A threshold is probed at this many even steps through its range, and at this many values that were observed.
const EVEN_STEPS: usize = 6;
const OBSERVED_RUNGS: usize = 16;

/// A whole number with at most this many values is a choice, and not a threshold.
const MAX_CHOICES: i64 = 8;

/// The conditions of the primitive set.
#[derive(Clone, Debug)]
pub(in crate::strategy::explore) struct Conditions {
    /// For each condition that has a threshold, by its [subject](Node::subject): that parameter and its range.
    thresholds: BTreeMap<String, (String, Range)>,
    /// By their keys, the conditions that differ in more than a threshold.
    families: BTreeMap<u32, Family>,
    /// The names of those that cannot be probed.
    unstable: BTreeSet<String>,
}

#[derive(Clone, Debug)]
struct Family {
    /// The condition as a leaf.
    node: Node,
    /// The parameter that is its threshold, and that parameter's range.
    threshold: Option<(String, Range)>,
    /// The thresholds to probe. A condition without a threshold has the single rung 0.
    rungs: Vec<f64>,
    /// Thresholds near which the answer has flipped in the incumbent's trials.
    observed: Vec<f64>,
}

/// The request for one trial's trace, with all that it takes to read the result.
#[derive(Debug)]
pub(in crate::strategy::explore) struct Tracing {
    pub probes: Arc<Probes>,
    /// Whether the tree to play has a branch with further conditions.
    pub adds_branch: bool,
    /// For each ladder, its family and its rungs.
    pub(super) columns: Vec<Column>,
    /// The key of each node of the tree to play, by its index in the probes' tree.
    pub(super) keys: Vec<u32>,
}

impl Conditions {
    pub(in crate::strategy::explore) fn new(gate: &Variation, unstable: &BTreeSet<String>) -> Self {
        let library = gate.library();
        let mut this = Self {
            thresholds: BTreeMap::new(),
            families: BTreeMap::new(),
            unstable: unstable.clone(),
        };
        let offers = Vec::from_iter(gate.offers());
        let conditions = || {
            offers.iter().filter_map(|offer| Some((offer, condition_of(library, offer.node())?)))
        };
        for (template, call) in conditions() {
            let mut own = template
                .varied()
                .iter()
                .filter(|varied| is_threshold(call, varied.name(), varied.range()));
            if let (Some(varied), None) = (own.next(), own.next()) {
                let threshold = (varied.name().to_owned(), varied.range().clone());
                this.thresholds.entry(subject(call).to_owned()).or_insert(threshold);
            }
        }
        for (template, call) in conditions() {
            instances(library, template, call).iter().for_each(|node| this.add(library, node));
        }
        this
    }

    fn add(&mut self, library: &Library, node: &Node) {
        let Some(call) = condition_of(library, node) else { return };
        let Some((family, threshold)) = self.place(call) else { return };
        if self.families.len() < MAX_LADDERS || self.families.contains_key(&family) {
            let mut rungs = vec![threshold];
            let own = self.threshold(call).cloned();
            if let Some((_, range)) = &own {
                let (min, max) = bounds(range);
                let step = |step| min + (max - min) * step as f64 / EVEN_STEPS as f64;
                rungs.extend((0..=EVEN_STEPS).map(|index| rounded(step(index), range)));
            }
            let new = || Family {
                node: leaf(call),
                threshold: own,
                rungs: Vec::new(),
                observed: Vec::new(),
            };
            let family = self.families.entry(family).or_insert_with(new);
            rungs.retain(|rung| !family.rungs.contains(rung));
            family.rungs.extend(rungs);
        }
    }

    /// A test of a key for equality has no threshold, and neither has one against another key.
    fn threshold(&self, call: Call<'_>) -> Option<&(String, Range)> {
        let is_ordered = matches!(
            call.value("test").and_then(Value::as_text),
            Some("below" | "at_most" | "above" | "at_least")
        );
        let can_have_one = call.key().is_none() || is_ordered && call.references().next().is_none();
        self.thresholds.get(subject(call)).filter(|_| can_have_one)
    }

    /// A condition's family and its threshold, or `None` if it cannot be probed.
    pub(super) fn place(&self, call: Call<'_>) -> Option<(u32, f64)> {
        let param = self.threshold(call).map(|(param, _)| param.as_str());
        let threshold = param.map_or(Some(0.0), |param| call.value(param)?.as_float())?;
        (!self.unstable.contains(subject(call))).then(|| (key(call, param), threshold))
    }

    /// Draws thresholds from the values that the conditions were compared with in some traces.
    pub(in crate::strategy::explore) fn observe(&mut self, traces: &[&Trace], random: &mut Random) {
        for (&key, Family { threshold, observed, .. }) in &mut self.families {
            let Some((_, range)) = threshold else { continue };
            let mut draw = || {
                let trace = random.pick(traces)?;
                let (column, rungs) = trace.column(key)?;
                let flip = Answers(trace.any_row(random)?[column]).flip();
                let (low, high) =
                    (f64::from(*rungs.get(flip.checked_sub(1)?)?), f64::from(*rungs.get(flip)?));
                Some(rounded(low + (high - low) * random.unit(), range))
            };
            *observed = (0..4 * OBSERVED_RUNGS).filter_map(|_| draw()).collect();
            observed.sort_by(f64::total_cmp);
            let stride = observed.len().div_ceil(OBSERVED_RUNGS).max(1);
            *observed = observed.iter().copied().skip(stride / 2).step_by(stride).collect();
        }
    }

    /// Lets a variation draw its thresholds from the observed values.
    pub(in crate::strategy::explore) fn inform(&self, mut variation: Variation) -> Variation {
        for (name, (param, range)) in &self.thresholds {
            let families = self.families.values().filter(|family| family.node.subject() == name);
            let observed = families.flat_map(|family| &family.observed);
            let values = Vec::from_iter(observed.map(|&threshold| value(threshold, range)));
            variation = variation.with_observed_values(name, param, values);
        }
        variation
    }

    /// Makes the request for a trace of `tree`. It probes the tree's own conditions, and with `probes_all` also
    /// the others.
    pub(in crate::strategy::explore) fn tracing(
        &self,
        library: &Library,
        tree: &Tree,
        probes_all: bool,
    ) -> Tracing {
        let has_room = tree.depth() < MAX_DEPTH && tree.size() + 2 * MAX_ALL_RUNGS < MAX_NODES;
        let adds_branch = probes_all && has_room && !self.families.is_empty();
        let mut keys = vec![0; usize::from(adds_branch)];
        let mut ladders = BTreeMap::<u32, Vec<(f64, u32)>>::new();
        for visit in tree.walk() {
            let call = library.resolve(visit.node).ok();
            if let Some((family, threshold)) =
                call.filter(|&call| is_condition(call)).and_then(|call| self.place(call))
            {
                ladders.entry(family).or_default().push((threshold, keys.len() as u32));
            }
            keys.push(call.map_or(0, |call| key(call, None)));
        }
        // The branch is `sequence { fail; … }`, so its first condition comes two nodes after the tree.
        let mut branch = vec![Node::new("fail")];
        for (&family, Family { node, threshold: varied, rungs, observed }) in
            self.families.iter().filter(|_| adds_branch)
        {
            let ladder = ladders.entry(family).or_default();
            for &threshold in rungs.iter().chain(observed).take(MAX_ALL_RUNGS / self.families.len())
            {
                if ladder.iter().all(|(known, _)| *known != threshold) {
                    let mut rung = node.clone();
                    if let Some((param, range)) = varied {
                        rung.set_property(param, value(threshold, range));
                    }
                    ladder.push((threshold, (keys.len() + 1 + branch.len()) as u32));
                    branch.push(rung);
                }
            }
        }
        let mut root = tree.root().clone();
        if adds_branch {
            root = Node::new("selector")
                .with_children([root, Node::new("sequence").with_children(branch)]);
        }
        ladders.retain(|_, ladder| ladder.len() <= MAX_RUNGS);
        ladders.values_mut().for_each(|ladder| ladder.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let column = |(&family, ladder): (&u32, &Vec<(f64, u32)>)| Column {
            family,
            rungs: ladder.iter().map(|rung| rung.0 as f32).collect(),
        };
        let nodes = ladders.values().map(|ladder| ladder.iter().map(|rung| rung.1).collect());
        let probes = Probes { tree: root.into(), ladders: nodes.collect() };
        Tracing {
            probes: probes.into(),
            adds_branch,
            columns: ladders.iter().map(column).collect(),
            keys,
        }
    }
}

pub(super) fn is_condition(call: Call<'_>) -> bool {
    call.signature().role() == NodeRole::Condition
}

/// The key that a built-in condition tests, or else the name of the game's condition.
fn subject(call: Call<'_>) -> &str {
    call.key().map_or(call.name(), |key| key.name())
}

/// The condition that a leaf or a guard evaluates.
fn condition_of<'a>(library: &'a Library, node: &'a Node) -> Option<Call<'a>> {
    library.resolve(node).ok().filter(|&call| is_condition(call))
}

fn is_own(call: Call<'_>, param: &str) -> bool {
    call.signature().params().iter().any(|own| own.name() == param)
}

fn is_threshold(call: Call<'_>, param: &str, range: &Range) -> bool {
    let has_many_values = match *range {
        Range::Integer(min, max) => max.saturating_sub(min) >= MAX_CHOICES,
        _ => matches!(range, Range::Float(..)),
    };
    has_many_values && is_own(call, param)
}

/// A template's nodes, for each combination of its choices. A threshold has its least value.
fn instances(library: &Library, template: &Template, call: Call<'_>) -> Vec<Node> {
    let mut nodes = vec![template.node().clone()];
    for varied in template.varied().iter().filter(|varied| is_own(call, varied.name())) {
        let values = match varied.range() {
            range if is_threshold(call, varied.name(), range) => {
                vec![value(bounds(range).0, range)]
            }
            &Range::Integer(min, max) => (min..=max).map(Value::from).collect(),
            Range::Key(words) | Range::Choice(words) => {
                words.iter().cloned().map(Value::from).collect()
            }
            _ => vec![false.into(), true.into()],
        };
        let with_value = |node: &Node, value: &Value| {
            let mut node = node.clone();
            library.set_value(&mut node, varied.name(), value.clone());
            node
        };
        let all = nodes.iter().flat_map(|node| values.iter().map(|value| with_value(node, value)));
        nodes = all.take(MAX_LADDERS).collect();
    }
    nodes
}

/// A condition as a leaf that gives all its values by name.
fn leaf(call: Call<'_>) -> Node {
    let params = call.signature().params().iter();
    let values = params.filter_map(|param| Some((param.name(), call.value(param.name())?)));
    values
        .fold(Node::new(call.name()), |node, (name, value)| node.with_property(name, value.clone()))
}

fn bounds(range: &Range) -> (f64, f64) {
    match *range {
        Range::Integer(min, max) => (min as f64, max as f64),
        Range::Float(min, max) => (min, max),
        _ => (0.0, 0.0),
    }
}

fn rounded(threshold: f64, range: &Range) -> f64 {
    let (min, max) = bounds(range);
    if matches!(range, Range::Integer(..)) {
        threshold.round().clamp(min, max)
    } else {
        readable(threshold, min, max)
    }
}

fn value(threshold: f64, range: &Range) -> Value {
    if matches!(range, Range::Integer(..)) && threshold.fract() == 0.0 {
        (threshold as i64).into()
    } else {
        threshold.into()
    }
}
