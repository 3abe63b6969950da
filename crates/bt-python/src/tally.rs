//! Collects one trial's measures and replay.

use bt_evolve::operators::Random;
use bt_evolve::replay::Recorder;
use pyo3::prelude::*;

use crate::agent::Agent;
use crate::errors::error;
use crate::experiment::Experiment;
use crate::shape::Shape;
use crate::trial::{Outcome, Trial, trial_key};

#[doc = stub_doc!("Tally")]
#[pyclass(module = "btlab")]
pub(crate) struct Tally {
    /// `None` once it is finished.
    pub open: Option<bt_evolve::Tally>,
    experiment: Experiment,
}

const FINISHED: &str = "the tally has been finished";

impl Tally {
    fn parts<'a>(
        &'a mut self,
        role: Option<&'a str>,
    ) -> PyResult<(&'a mut bt_evolve::Tally, &'a str)> {
        Ok((self.open.as_mut().ok_or_else(|| error(FINISHED))?, self.experiment.role(role)))
    }

    fn record(&mut self, draw: impl FnOnce(&mut Recorder)) -> PyResult<()> {
        self.parts(None)?.0.watch().recorder().map(draw);
        Ok(())
    }
}

#[pymethods]
impl Tally {
    #[new]
    fn new(trial: &Trial) -> PyResult<Self> {
        let tally =
            bt_evolve::Tally::new(trial.experiment.0.experiment.description(), trial.trial.clone());
        Ok(Self { open: Some(tally.map_err(error)?), experiment: trial.experiment.clone() })
    }

    #[doc = stub_doc!("Tally.agent")]
    #[pyo3(signature = (index, leaves, *, role=None))]
    fn agent(
        this: Bound<'_, Self>,
        index: usize,
        leaves: &Bound<'_, PyAny>,
        role: Option<&str>,
    ) -> PyResult<Agent> {
        let (bytes, seed, tracer, role) = {
            let mut borrowed = this.try_borrow_mut()?;
            let (tally, role) = borrowed.parts(role)?;
            let bytes = tally.tree((role, index)).map_err(error)?.to_vec();
            (bytes, tally.trial().seed(), tally.watch().tracer((role, index)), role.to_owned())
        };
        let path = Vec::from_iter(role.bytes().map(u64::from).chain([index as u64]));
        let mut agent = Agent::of(&bytes, leaves, Random::stream(seed, &path))?;
        (agent.slot, agent.tracer) = (Some((this.unbind(), role, index)), tracer);
        Ok(agent)
    }

    #[doc = stub_doc!("Tally.add")]
    #[pyo3(signature = (index, measure, amount=1.0, *, role=None))]
    fn add(
        &mut self,
        index: usize,
        measure: &str,
        amount: f64,
        role: Option<&str>,
    ) -> PyResult<()> {
        let (tally, role) = self.parts(role)?;
        tally.add((role, index), measure, amount).map_err(error)
    }

    #[doc = stub_doc!("Tally.set")]
    #[pyo3(signature = (index, measure, value, *, role=None))]
    fn set(&mut self, index: usize, measure: &str, value: f64, role: Option<&str>) -> PyResult<()> {
        let (tally, role) = self.parts(role)?;
        tally.set((role, index), measure, value).map_err(error)
    }

    #[doc = stub_doc!("Tally.finish")]
    fn finish(&mut self) -> PyResult<Outcome> {
        let tally = self.open.take().ok_or_else(|| error(FINISHED))?;
        let trial_key = trial_key(tally.trial());
        Ok(Outcome(tally.finish(), trial_key))
    }

    #[doc = stub_doc!("Tally.begin_replay")]
    fn begin_replay(&mut self, size: [f32; 2], frame_seconds: f64) -> PyResult<bool> {
        let (tally, _) = self.parts(None)?;
        tally.begin_replay(|| Recorder::new(size, frame_seconds));
        Ok(tally.trial().wants_replay())
    }

    #[doc = stub_doc!("Tally.scenery")]
    fn scenery(&mut self, shape: &Shape) -> PyResult<()> {
        self.record(|recorder| recorder.add_scenery(shape.0.clone()))
    }

    #[doc = stub_doc!("Tally.plays")]
    #[pyo3(signature = (actor, index, *, role=None))]
    fn plays(&mut self, actor: &str, index: usize, role: Option<&str>) -> PyResult<()> {
        let (tally, role) = self.parts(role)?;
        tally.tree((role, index)).map_err(error)?;
        let role = role.to_owned();
        self.record(|recorder| _ = recorder.actor(actor).plays(&role, index))
    }

    #[doc = stub_doc!("Tally.pose")]
    #[pyo3(signature = (actor, place, heading=0.0))]
    fn pose(&mut self, actor: &str, place: [f32; 2], heading: f32) -> PyResult<()> {
        self.record(|recorder| _ = recorder.actor(actor).pose(place, heading))
    }

    #[doc = stub_doc!("Tally.show")]
    fn show(&mut self, actor: &str, name: &str, shape: &Shape) -> PyResult<()> {
        self.record(|recorder| _ = recorder.actor(actor).show(name, shape.0.clone()))
    }

    #[doc = stub_doc!("Tally.sense")]
    fn sense(&mut self, actor: &str, name: &str, shape: &Shape) -> PyResult<()> {
        self.record(|recorder| _ = recorder.actor(actor).sense(name, shape.0.clone()))
    }

    #[doc = stub_doc!("Tally.note")]
    fn note(&mut self, actor: &str, name: &str, text: &str) -> PyResult<()> {
        self.record(|recorder| _ = recorder.actor(actor).note(name, text))
    }

    #[doc = stub_doc!("Tally.end_frame")]
    fn end_frame(&mut self) -> PyResult<()> {
        self.parts(None).map(|(tally, _)| tally.watch().frame(|_| ()))
    }
}
