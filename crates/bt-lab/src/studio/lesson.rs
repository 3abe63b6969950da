//! Lets a person teach a query node by giving orders, and turns the recorded cases into a tree.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use bt_chromosome::{Node, Tree};
use bt_evolve::Error;
use bt_evolve::live::Query;
use bt_imitate::{Attribute, CaseBase, Learner, Mode, RuleLimits, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

use super::files::Files;
use super::live_game::{Keys, LiveGame};
use super::setup::Setup;
use crate::support::error;

const DEFAULT_FILE: &str = "cases.json";
const MAX_NODES: usize = 25;
const MAX_UNDOS: usize = 20;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Teaching {
    /// Gives an order. During a test it is a correction, and `None` hands control back to the learner.
    Order { action: Option<usize> },
    /// Switches between training and a test, in which the learner chooses the actions.
    Test { is_test: bool },
    /// Forgets what the last order has taught.
    TakeBack,
    /// Forgets every case, and goes back to training.
    Forget,
    /// Sets how much an attribute counts when situations are compared.
    Weigh { attribute: String, weight: f64 },
    /// Begins the next game, and keeps the cases.
    NewGame,
}

pub(super) struct Lesson {
    /// The file that the cases are saved in.
    pub file: String,
    query: Query,
    game: LiveGame,
    games: usize,
    learner: Learner,
    action: Option<usize>,
    /// The cases as they were before each of the last orders, for undo.
    earlier: VecDeque<CaseBase>,
    /// Whether the cases differ from the file's text.
    is_unsaved: bool,
}

fn start_game(setup: &Arc<Setup>, game: usize) -> Result<LiveGame, Error> {
    let trial = setup.trial(&Tree::default(), game)?;
    LiveGame::new(setup.clone(), "Lesson".to_owned(), trial, |world, trial| world.lesson(trial))
}

impl Lesson {
    /// Starts a lesson from the cases in the file `named`, which is the one that the experiment names.
    pub(super) fn new(
        setup: &Arc<Setup>,
        files: &Files,
        named: Option<&str>,
    ) -> Result<Self, Error> {
        let query = setup.experiment.description().query().cloned();
        let query = query.ok_or_else(|| error("this game has nothing to teach"))?;
        let attribute = |(name, range, weight)| Attribute::new(name, range).with_weight(weight);
        let attributes = query.attributes().map(attribute);
        let mut cases = CaseBase::new(attributes, query.actions().map(|(name, _)| name))?;
        let json = named.filter(|name| name.to_lowercase().ends_with(".json"));
        let file = files.name(json.unwrap_or(DEFAULT_FILE))?;
        if files.read(&file)?.is_some() {
            let stored = CaseBase::from_json(&files.source(Path::new(&file))?)?;
            let [stored_names, names] =
                [&stored, &cases].map(|base| base.attributes().iter().map(Attribute::name));
            if !stored_names.eq(names) || stored.actions() != cases.actions() {
                let message = format!("`{file}` has other attributes or actions than this game");
                return Err(error(message));
            }
            cases = stored;
        } else if let Some(table) = named.filter(|_| json.is_none()) {
            // A CSV table cannot store weights, so its cases will be saved in the JSON file.
            cases.add_csv(&files.source(Path::new(table))?)?;
        }
        let mode = if cases.is_empty() { Mode::Training } else { Mode::Execution };
        let (games, game) = (cases.len(), start_game(setup, cases.len())?);
        let (learner, earlier) = (Learner::new(cases, mode), VecDeque::new());
        Ok(Self { file, query, game, games, learner, action: None, earlier, is_unsaved: false })
    }

    pub(super) fn apply(&mut self, teaching: Teaching, setup: &Arc<Setup>) -> Result<(), Error> {
        match teaching {
            Teaching::Order { action: Some(action) } if action >= self.query.actions().len() => {
                return Err(error("there is no such action"));
            }
            Teaching::Order { action } => {
                action.iter().for_each(|_| self.remember());
                self.learner.set_order(action);
            }
            Teaching::Test { is_test } => {
                self.learner.set_mode(if is_test { Mode::Execution } else { Mode::Training })
            }
            Teaching::TakeBack => {
                self.learner.set_order(None);
                if let Some(mut cases) = self.earlier.pop_back() {
                    let mut attributes = self.learner.cases().attributes().iter();
                    attributes.try_for_each(|old| cases.set_weight(old.name(), old.weight()))?;
                    *self.cases_mut() = cases;
                }
            }
            Teaching::Forget => {
                self.remember();
                self.cases_mut().retain(|_, _| false);
                self.learner.set_mode(Mode::Training);
            }
            Teaching::Weigh { attribute, weight } => {
                self.cases_mut().set_weight(&attribute, weight)?
            }
            Teaching::NewGame => {
                (self.game, self.games) = (start_game(setup, self.games + 1)?, self.games + 1);
                self.learner.set_order(None);
            }
        }
        self.action = self.learner.order();
        Ok(())
    }

    fn remember(&mut self) {
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDOS - 1));
        self.earlier.push_back(self.learner.cases().clone());
    }

    fn cases_mut(&mut self) -> &mut CaseBase {
        self.is_unsaved = true;
        self.learner.cases_mut()
    }

    /// In training, time stands still until there is an order.
    pub(super) fn advance(&mut self, keys: Keys) -> Result<(), Error> {
        if self.learner.mode() == Mode::Training && self.learner.order().is_none() {
            return Ok(());
        }
        self.game.advance(keys, |game| {
            self.is_unsaved |= self.learner.order().is_some();
            self.action = self.learner.choose(&game.situation()?).ok();
            Ok(self.action)
        })
    }

    /// Brings the text of the cases' file up to date, and returns whether it was out of date.
    pub(super) fn write(&mut self, files: &mut Files) -> bool {
        if self.is_unsaved {
            files.put(&self.file, self.learner.cases().to_json());
        }
        std::mem::take(&mut self.is_unsaved)
    }

    /// Returns the cases as a tree of guards, and the share of the cases that this tree agrees with.
    pub(super) fn tree(&self) -> Result<(Tree, f64), Error> {
        let cases = self.learner.cases();
        let rules = Rules::learn(cases, RuleLimits::new(MAX_NODES))
            .map_err(|_| error("nothing has been taught yet"))?;
        let (mut tree, names) = (rules.tree().bare(), rules.leaf_names());
        let leaves = tree.walk().filter_map(|visit| {
            Some((visit.index, names.iter().position(|name| name == visit.node.name())?))
        });
        let branches: Vec<&Node> = self.query.actions().map(|(_, branch)| branch).collect();
        // Leaves are replaced from the last to the first, so that the remaining indices stay valid.
        for (index, action) in Vec::from_iter(leaves).into_iter().rev() {
            tree.node_mut(index).into_iter().for_each(|leaf| leaf.clone_from(branches[action]));
        }
        Ok((tree, rules.agreement(cases)?))
    }

    pub(super) fn view(&self) -> Result<Value, Error> {
        let (cases, mut view) = (self.learner.cases(), self.game.view()?);
        let attributes = cases.attributes().iter().zip(self.game.situation()?).map(|(attribute, value)| {
            json!({ "name": attribute.name(), "range": attribute.range(), "weight": attribute.weight(), "value": value })
        });
        let count = |action| cases.iter().filter(|(_, taught)| *taught == action).count();
        let action = |(index, name)| json!({ "name": name, "cases": count(index) });
        view["lesson"] = json!({
            "file": self.file,
            "is_test": self.learner.mode() == Mode::Execution,
            "order": self.learner.order(),
            "action": self.action,
            "attributes": Vec::from_iter(attributes),
            "actions": Vec::from_iter(cases.actions().iter().enumerate().map(action)),
            "can_take_back": !self.earlier.is_empty(),
            "cases_key": self.query.cases_key(),
        });
        Ok(view)
    }
}
