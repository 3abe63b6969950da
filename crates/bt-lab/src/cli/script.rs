//! A game whose conditions and actions answer from a script, for `btlab trace`.

use std::collections::{BTreeMap, HashMap};

use bt_chromosome::runtime::blackboard::{self, BoundKey};
use bt_chromosome::runtime::{Exit, Game, Status};
use bt_chromosome::{Call, Key, Library, NodeRole, Value};
use bt_evolve::operators::Random;
use bt_files::{Diagnostic, Source, composed};
use serde::{Deserialize, Deserializer};

const VERSION: u32 = 1;
const MAX_TICKS: usize = 100_000;

/// The contents of a script file. Each list of answers starts over when it runs out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a script")]
pub(crate) struct Script {
    version: Option<u64>,
    pub ticks: usize,
    /// The game time between two ticks.
    #[serde(default = "tenth")]
    step_seconds: f64,
    /// The seed for the nodes that draw something.
    #[serde(default)]
    seed: u64,
    /// For each condition, a letter for each tick.
    #[serde(default, deserialize_with = "by_name")]
    conditions: BTreeMap<String, Answers<2>>,
    /// For each action, a letter for each call. Finishing or aborting the action does not restart the list.
    #[serde(default, deserialize_with = "by_name")]
    actions: BTreeMap<String, Answers<3>>,
    /// For each chooser, the index of a child for each tick, or `null` for none.
    #[serde(default, deserialize_with = "by_name")]
    choices: BTreeMap<String, Vec<Option<usize>>>,
    /// For each scorer, a score for each child.
    #[serde(default, deserialize_with = "by_name")]
    scores: BTreeMap<String, Vec<f32>>,
    /// For each key that the game writes, its value at the start of each tick, or `null` for none.
    #[serde(default)]
    keys: BTreeMap<String, Vec<Option<Value>>>,
}

/// Reads a map, and brings its keys into Unicode's composed form, as node names are.
fn by_name<'de, D, T>(deserializer: D) -> Result<BTreeMap<String, T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let typed = BTreeMap::<String, T>::deserialize(deserializer)?;
    Ok(typed.into_iter().map(|(name, value)| (composed(&name).into_owned(), value)).collect())
}

fn tenth() -> f64 {
    0.1
}

const STATUSES: [(char, Status); 3] =
    [('S', Status::Success), ('F', Status::Failure), ('R', Status::Running)];

pub(crate) fn letter(status: Status) -> char {
    STATUSES[status as usize].0
}

/// A list of at least one status. Only the first `N` of [`STATUSES`] are allowed.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Answers<const N: usize>(Vec<Status>);

impl<const N: usize> TryFrom<String> for Answers<N> {
    type Error = String;

    fn try_from(letters: String) -> Result<Self, String> {
        let status = |letter: char| STATUSES[..N].iter().find(|(known, _)| *known == letter);
        match letters.to_ascii_uppercase().chars().map(status).collect::<Option<Vec<_>>>() {
            Some(all) if !all.is_empty() => Ok(Self(all.iter().map(|pair| pair.1).collect())),
            _ if N == 2 => Err(format!("a condition's answers are S and F, not {letters:?}")),
            _ => Err(format!("an action's answers are S, F and R, not {letters:?}")),
        }
    }
}

impl Script {
    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let script: Self = source.parse_json()?;
        let refuse = |key: &str, problem: String| {
            let offset = source.text().find(&format!("\"{key}\"")).unwrap_or(0);
            Err(Diagnostic::error(format!("`{key}` {problem}")).at(source.location(offset)))
        };
        Diagnostic::check_version("script", script.version.unwrap_or(1), VERSION)
            .map_err(|error| error.at(source.location(0)))?;
        if script.ticks > MAX_TICKS {
            return refuse("ticks", format!("must be at most {MAX_TICKS}"));
        }
        if !(0.0..=1e6).contains(&script.step_seconds) {
            return refuse("step_seconds", "must be from 0 to 1000000".to_owned());
        }
        match script.conditions.keys().find(|name| script.actions.contains_key(*name)) {
            Some(name) => refuse(name, "is both a condition and an action".to_owned()),
            None => Ok(script),
        }
    }

    pub(crate) fn role(&self, name: &str) -> Option<NodeRole> {
        let name = &*composed(name);
        let is_condition = self.conditions.contains_key(name).then_some(NodeRole::Condition);
        is_condition.or(self.actions.contains_key(name).then_some(NodeRole::Action))
    }

    /// Binds a node to its name, after checking that the script has answers for it.
    pub(crate) fn bind(&self, call: Call<'_>) -> Result<String, Diagnostic> {
        let (name, role) = (&*composed(call.name()), call.signature().role());
        let scores_every_child = |scores: &Vec<f32>| scores.len() >= call.node().children().len();
        let list = match role {
            NodeRole::Action if !self.actions.contains_key(name) => "`actions` or `conditions`",
            NodeRole::Condition if !self.conditions.contains_key(name) => "`conditions`",
            NodeRole::Chooser if self.choices.get(name).is_none_or(Vec::is_empty) => "`choices`",
            NodeRole::Scorer if !self.scores.get(name).is_some_and(scores_every_child) => {
                "`scores`, with a score for each child"
            }
            NodeRole::Action | NodeRole::Condition | NodeRole::Chooser => return Ok(name.into()),
            NodeRole::Scorer | NodeRole::Service => return Ok(name.into()),
            _ => {
                let message = format!("the {role} `{name}` needs its game, and cannot be scripted");
                return Err(Diagnostic::error(message));
            }
        };
        let message = format!("the script has no answers for `{name}`");
        Err(Diagnostic::error(message).with_help(format!("add it to {list}")))
    }

    /// Fails if the script has a value that does not fit one of the library's keys.
    pub(crate) fn start(&self, library: &Library) -> Result<ScriptedGame<'_>, Diagnostic> {
        let mut keys = BTreeMap::new();
        for (name, values) in self.keys.iter().filter(|(_, values)| !values.is_empty()) {
            let known = library.keys().iter().map(Key::name);
            let key = library.key(name).ok_or_else(|| Diagnostic::unknown("key", name, known))?;
            let encode =
                |value: &Option<Value>| value.as_ref().map(|value| key.encode(value)).transpose();
            keys.insert(name.as_str(), values.iter().map(encode).collect::<Result<_, _>>()?);
        }
        let (calls, written, events) = Default::default();
        Ok(ScriptedGame {
            script: self,
            tick: 0,
            calls,
            keys,
            written,
            random: Random::new(self.seed),
            events,
        })
    }
}

/// A script that is being played.
pub(crate) struct ScriptedGame<'a> {
    script: &'a Script,
    tick: usize,
    calls: HashMap<String, usize>,
    keys: BTreeMap<&'a str, Vec<Option<blackboard::Value>>>,
    /// What the tree has written. For a key of the script, that lasts until the end of the tick.
    written: HashMap<String, Option<blackboard::Value>>,
    random: Random,
    events: Vec<String>,
}

impl ScriptedGame<'_> {
    /// Moves on to the next tick, and returns the calls of the one that has ended.
    pub(crate) fn end_tick(&mut self) -> Vec<String> {
        self.tick += 1;
        self.written.retain(|key, _| !self.keys.contains_key(&**key));
        std::mem::take(&mut self.events)
    }

    fn answer(&mut self, name: &str, answers: &[Status], turn: usize) -> Status {
        let status = answers[turn % answers.len()];
        self.events.push(format!("{name}={}", letter(status)));
        status
    }
}

impl Game for ScriptedGame<'_> {
    type Node = String;
    type Memory = ();

    fn now(&self) -> u64 {
        self.tick as u64 * (self.script.step_seconds * 1e6).round() as u64
    }

    fn random(&mut self) -> u32 {
        self.random.bits() as u32
    }

    fn check(&mut self, name: &String) -> bool {
        self.answer(name, &self.script.conditions[name].0, self.tick) == Status::Success
    }

    fn tick(&mut self, name: &String, (): &mut ()) -> Status {
        let turn = *self.calls.entry(name.clone()).and_modify(|calls| *calls += 1).or_default();
        self.answer(name, &self.script.actions[name].0, turn)
    }

    fn exit(&mut self, name: &String, (): &mut (), reason: Exit) {
        if reason == Exit::Aborted {
            self.events.push(format!("{name}=aborted"));
        }
    }

    fn serve(&mut self, name: &String) {
        self.events.push(format!("{name}=served"));
    }

    fn choose(&mut self, name: &String, _: usize) -> Option<usize> {
        let picks = &self.script.choices[name];
        let pick = picks[self.tick % picks.len()];
        let shown = pick.map_or("none".to_owned(), |pick| pick.to_string());
        self.events.push(format!("{name}={shown}"));
        pick
    }

    fn read(&mut self, key: &BoundKey) -> Option<blackboard::Value> {
        let scripted = || self.keys.get(key.name()).map(|values| values[self.tick % values.len()]);
        self.written.get(key.name()).copied().or_else(scripted).flatten()
    }

    fn write(&mut self, key: &BoundKey, value: Option<blackboard::Value>) {
        let shown = match (value, value.and_then(blackboard::Value::as_number)) {
            (Some(blackboard::Value::Boolean(value)), _) => value.to_string(),
            (Some(blackboard::Value::Integer(number)), _) if key.words().is_empty() => {
                number.to_string()
            }
            (_, Some(number)) => {
                key.words().get(number as usize).cloned().unwrap_or(number.to_string())
            }
            (_, None) => "none".to_owned(),
        };
        self.events.push(format!("{}:={shown}", key.name()));
        self.written.insert(key.name().to_owned(), value);
    }

    fn score(&mut self, name: &String, child: usize) -> f32 {
        self.script.scores[name].get(child).copied().unwrap_or(f32::NAN)
    }
}
