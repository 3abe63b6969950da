//! An agent whose leaves are Python callables.

use bt_evolve::chromosome::runtime;
use bt_evolve::operators::Random;
use bt_evolve::trace::Tracer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::keys::Keys;
use crate::leaves::{Caller, Leaf, Status};
use crate::tally::Tally;
use crate::tree::{Library, Tree};

type State = runtime::Agent<usize>;

#[doc = stub_doc!("Agent")]
#[pyclass(module = "btlab")]
pub(crate) struct Agent {
    state: State,
    leaves: Vec<Leaf>,
    /// The object that has the nodes and the keys.
    owner: Py<PyAny>,
    random: Random,
    now: u64,
    /// The tally that the agent reports to, with the agent's role and index there.
    pub slot: Option<(Py<Tally>, String, usize)>,
    /// It is `None` unless the agent's trial wants its trace.
    pub tracer: Option<Tracer>,
}

impl Agent {
    pub(crate) fn of(bytes: &[u8], leaves: &Bound<'_, PyAny>, random: Random) -> PyResult<Self> {
        let (owner, (tree, leaves)) = (leaves.clone().unbind(), Leaf::bind_all(bytes, leaves)?);
        Ok(Self {
            state: State::new(&tree),
            leaves,
            owner,
            random,
            now: 0,
            slot: None,
            tracer: None,
        })
    }

    /// Calls `work`, and reports what the tree did to the tally as `ticks` ticks. An exception in a
    /// leaf aborts all running nodes, and is then returned.
    fn with<T>(
        &mut self,
        py: Python<'_>,
        ticks: u64,
        work: impl FnOnce(&mut State, &mut Caller<'_>, Option<&mut Tracer>) -> T,
    ) -> PyResult<T> {
        let Self { state, leaves, owner, random, now, slot, tracer } = self;
        let keys = Keys { owner: owner.bind(py).clone(), objects: Vec::new() };
        let mut caller = Caller {
            py,
            leaves,
            keys,
            random,
            now: *now,
            thrown: None,
            log: slot.as_ref().map(|_| Vec::new()),
        };
        let answer = work(state, &mut caller, tracer.as_mut());
        if caller.thrown.is_some() {
            state.interrupt(&mut caller);
        }
        if let Some((tally, role, index)) = slot
            && let Some(tally) = &mut tally.try_borrow_mut(py)?.open
        {
            tally.count_steps(ticks);
            tally.watch().observe((role, *index), caller.log.unwrap_or_default());
            tracer.iter_mut().for_each(|tracer| tally.watch().collect(tracer));
        }
        caller.thrown.map_or(Ok(answer), Err)
    }
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (tree, library, leaves, *, seed=0))]
    fn new(tree: &Tree, library: &Library, leaves: &Bound<'_, PyAny>, seed: u64) -> PyResult<Self> {
        Self::of(&library.compile(leaves.py(), tree)?, leaves, Random::new(seed))
    }

    #[doc = stub_doc!("Agent.tick")]
    #[pyo3(signature = (seconds=0.0))]
    fn tick(&mut self, py: Python<'_>, seconds: f64) -> PyResult<Status> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(PyValueError::new_err(format!("{seconds} seconds cannot have passed")));
        }
        self.now = self.now.saturating_add((seconds * 1e6).round() as u64);
        let status = self.with(py, 1, |state, game, tracer| match tracer {
            Some(tracer) => tracer.tick_probing_with(state, game, Caller::probe),
            None => state.tick(game),
        });
        Ok(match status? {
            runtime::Status::Success => Status::Success,
            runtime::Status::Failure => Status::Failure,
            runtime::Status::Running => Status::Running,
        })
    }

    #[doc = stub_doc!("Agent.interrupt")]
    fn interrupt(&mut self, py: Python<'_>) -> PyResult<()> {
        self.with(py, 0, |state, game, tracer| match tracer {
            Some(tracer) => tracer.interrupt(state, game),
            None => state.interrupt(game),
        })
    }

    #[doc = stub_doc!("Agent.reset")]
    fn reset(&mut self, py: Python<'_>) -> PyResult<()> {
        self.with(py, 0, |state, game, tracer| match tracer {
            Some(tracer) => tracer.reset(state, game),
            None => state.reset(game),
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.owner)?;
        self.leaves.iter().try_for_each(|leaf| leaf.traverse(&visit))
    }
}
