//! What the page can ask of a game in real time.

use std::time::Duration;

use bt_evolve::Error;
use serde::Deserialize;
use serde_json::Value;

use super::Project;
use super::lesson::{Lesson, Teaching};
use super::live_game::{Keys, LiveGame};

/// How much of a lesson a server that is killed can lose.
const KEEP_LESSON_EVERY: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum LiveCommand {
    /// Begins a game against a known tree.
    Host {
        id: String,
        game: usize,
    },
    Play {
        keys: Keys,
    },
    Learn {
        keys: Keys,
    },
    Teach {
        teaching: Teaching,
    },
}

impl Project {
    pub(super) fn lesson(&mut self) -> Result<&mut Lesson, Error> {
        if self.lesson.is_none() {
            let setup = self.setup()?.clone();
            let key = setup.experiment.description().query().and_then(|query| query.cases_key());
            let named = key.and_then(|key| self.setting("world", key));
            self.lesson = Some(Lesson::new(&setup, &mut self.buffers, named)?);
        }
        Ok(self.lesson.as_mut().expect("it has just been made"))
    }

    /// Returns the frame after it, or null where no game has begun.
    pub(super) fn apply_live(&mut self, command: LiveCommand) -> Result<Value, Error> {
        match command {
            LiveCommand::Host { id, game } => {
                let (setup, known) = (self.setup()?, self.find(&id)?);
                let trial = setup.trial(&known.tree, game)?;
                let game =
                    LiveGame::new(setup.clone(), known.name.clone(), trial, |world, trial| {
                        world.host(trial)
                    })?;
                self.live_game.insert(game).view()
            }
            LiveCommand::Play { keys } => self.live_game.as_mut().map_or(Ok(Value::Null), |game| {
                game.advance(keys, |_| Ok(None)).and_then(|()| game.view())
            }),
            LiveCommand::Learn { keys } => {
                self.lesson()?.advance(keys)?;
                self.after_teaching(self.draft_saved_at.elapsed() > KEEP_LESSON_EVERY)
            }
            LiveCommand::Teach { teaching } => {
                let setup = self.setup()?.clone();
                self.lesson()?.apply(teaching, &setup)?;
                self.after_teaching(true)
            }
        }
    }

    fn after_teaching(&mut self, keeps: bool) -> Result<Value, Error> {
        if keeps && self.lesson.as_mut().is_some_and(|lesson| lesson.write(&mut self.buffers)) {
            self.save_draft();
        }
        self.lesson()?.view()
    }
}
