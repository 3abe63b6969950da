//! Carries out the page's actions in a game that runs in real time.

use std::time::Duration;

use bt_evolve::Error;
use serde::Deserialize;
use serde_json::Value;

use super::Project;
use super::lesson::{Lesson, Teaching};
use super::live_game::{Keys, LiveGame};
use crate::support::error;

/// A server that is killed loses at most this much of a lesson.
const SAVE_LESSON_EVERY: Duration = Duration::from_secs(2);

/// The most tabs that have a game at once.
const MAX_GAMES: usize = 8;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum LiveAction {
    /// Begins a tab's game against a known tree.
    Host { tab: String, id: String, game: usize },
    /// Lets time pass in that game.
    Play { tab: String, keys: Keys },
    /// Lets time pass in the lesson.
    Learn { keys: Keys },
    /// Gives the lesson an order, or changes its cases.
    Teach { teaching: Teaching },
}

impl Project {
    pub(super) fn lesson(&mut self) -> Result<&mut Lesson, Error> {
        if self.lesson.is_none() {
            let setup = self.setup()?.clone();
            let key = setup.experiment.description().query().and_then(|query| query.cases_key());
            let named = key.and_then(|key| self.setting("world", key));
            self.lesson = Some(Lesson::new(&setup, &self.files, named.as_deref())?);
        }
        Ok(self.lesson.as_mut().expect("it has just been made"))
    }

    /// Carries out an action and returns the frame after it.
    pub(super) fn apply_live(&mut self, action: LiveAction) -> Result<Value, Error> {
        match action {
            LiveAction::Host { tab, id, game } => {
                let (setup, known) = (self.setup()?, self.find(&id)?);
                let trial = setup.trial(&known.tree, game)?;
                let (setup, name) = (setup.clone(), known.name.clone());
                let game = LiveGame::new(setup, name, trial, |world, trial| world.host(trial))?;
                self.live_games.retain(|(owner, _)| *owner != tab);
                self.live_games.truncate(MAX_GAMES - 1);
                self.live_games.push_front((tab, game));
                self.live_games[0].1.view()
            }
            LiveAction::Play { tab, keys } => {
                let own = self.live_games.iter_mut().find(|(owner, _)| *owner == tab);
                let (_, game) =
                    own.ok_or_else(|| error("this game has ended, so begin a new one"))?;
                game.advance(keys, |_| Ok(None)).and_then(|()| game.view())
            }
            LiveAction::Learn { keys } => {
                self.lesson()?.advance(keys)?;
                self.after_teaching(self.draft_saved_at.elapsed() > SAVE_LESSON_EVERY)
            }
            LiveAction::Teach { teaching } => {
                let setup = self.setup()?.clone();
                self.lesson()?.apply(teaching, &setup)?;
                self.after_teaching(true)
            }
        }
    }

    fn after_teaching(&mut self, saves_draft: bool) -> Result<Value, Error> {
        if saves_draft && self.lesson.as_mut().is_some_and(|lesson| lesson.write(&mut self.files)) {
            self.save_draft();
        }
        self.lesson()?.view()
    }
}
