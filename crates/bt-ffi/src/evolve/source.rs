//! Where a run's trials come from: a search in this program, or the btlab that has started it.

use bt_evolve::{Ask, AskTell, Connection, Description, Failure, Outcome, TrialId};

use crate::code::{BtCode, Fault};

#[allow(clippy::large_enum_variant, reason = "a run has one, behind an `Arc`")]
pub(super) enum Source {
    Search(bt_evolve::Run),
    Btlab { connection: Connection, is_playing: bool },
}

impl Source {
    pub(super) fn search(&self) -> Result<&bt_evolve::Run, Fault> {
        match self {
            Self::Search(run) => Ok(run),
            Self::Btlab { .. } => {
                Err(Fault::input("the search is not in this program, but in btlab"))
            }
        }
    }

    pub(super) fn description(&self) -> &Description {
        match self {
            Self::Search(run) => run.search().experiment().description(),
            Self::Btlab { connection, .. } => connection.description(),
        }
    }

    pub(super) fn ask(&mut self) -> Result<Ask, Fault> {
        match self {
            Self::Search(run) => Ok(run.ask()),
            Self::Btlab { is_playing: true, .. } => Ok(Ask::Wait),
            Self::Btlab { connection, is_playing } => {
                let trial = connection.ask().map_err(Fault::input)?;
                *is_playing = trial.is_some();
                Ok(trial.map_or(Ask::Done, Ask::Trial))
            }
        }
    }

    pub(super) fn tell(
        &mut self,
        id: TrialId,
        played: Result<Outcome, Failure>,
    ) -> Result<(), Fault> {
        match self {
            Self::Search(run) => Ok(run.tell(id, played)?),
            Self::Btlab { connection, is_playing } => {
                let failed =
                    played.as_ref().err().map(|cause| format!("trial {id} failed: {cause}"));
                *is_playing = false;
                connection.tell(id, played).map_err(Fault::input)?;
                failed.map_or(Ok(()), |message| Err(Fault(BtCode::BtErrorTrial, message)))
            }
        }
    }
}
