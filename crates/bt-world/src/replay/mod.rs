//! What a trial looked like, from above or from the side: shapes, notes and node transitions over time.

mod shape;
mod timeline;

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::fmt::Display;

use bt_chromosome::runtime::{Agent, Exit, NodeId, Observer, Transition};
use serde::{Deserialize, Serialize};

use crate::{Failure, Trial};
use shape::Look;
pub use shape::{Color, Shape};
use timeline::{Series, Timeline};

/// The most frames in a replay or a stepped episode. The viewer unpacks every frame.
pub const MAX_FRAMES: usize = 1_000_000;

/// Lengths are stored as whole parts of the field's longer side, and angles as whole parts of a
/// turn.
const PARTS_OF_A_SIDE: f32 = 4096.0;
const PARTS_OF_A_TURN: f32 = 256.0;

/// A recorded trial, which a report can play. It is made by a [`Recorder`], and is plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    size: [i32; 2],
    frame_seconds: f64,
    frames: u32,
    scenery: Vec<(Look, [i32; 2])>,
    actors: Vec<ActorHistory>,
}

/// Everything that one actor does in the course of a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ActorHistory {
    name: String,
    /// The actor's role, and its index in that role's cast.
    agent: Option<(String, usize)>,
    /// Its x, y and heading.
    pose: [Series; 3],
    tracks: Vec<Track>,
    notes: Vec<(String, Timeline<String>)>,
    /// Each number is four times a node's index, plus 0 for entered, 1 for succeeded, 2 for failed
    /// and 3 for aborted.
    transitions: Timeline<Vec<u32>>,
}

/// One shape of an actor over time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Track {
    name: String,
    is_sense: bool,
    looks: Timeline<Look>,
    at: [Series; 2],
}

/// Makes a [`Replay`]. Describe each frame in full, and the recorder stores only what changes.
///
/// Positions start at `[0, 0]` in the top left corner, in any unit. Angles are in radians, from x toward y.
///
/// ```
/// use bt_world::replay::{Color, Recorder, Shape};
///
/// let mut recorder = Recorder::new([20.0, 10.0], 0.1);
/// recorder.add_scenery(Shape::rectangle([2.0, 6.0]).at([10.0, 5.0]));
/// for step in 0..50 {
///     let mut guard = recorder.actor("guard");
///     guard.plays("guard", 0).pose([0.1 * step as f32, 5.0], 0.0);
///     guard.show("guard", Shape::disc(0.4).colored(Color::Blue));
///     guard.sense("sight", Shape::cone(6.0, 0.7)).note("mood", "bored");
///     // A `Watch` would also record here what the guard's tree has done.
///     recorder.end_frame();
/// }
/// assert_eq!(recorder.finish().frames(), 50);
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    replay: Replay,
    unit: f32,
    /// The index of each actor in the replay, by its name.
    indices: BTreeMap<String, usize>,
    /// What the current frame has said so far about each actor.
    drafts: Vec<Draft>,
}

#[derive(Clone, Debug, Default)]
struct Draft {
    looks: BTreeMap<usize, Look>,
    notes: BTreeMap<usize, String>,
    transitions: Vec<u32>,
}

/// Something that moves or changes, in the frame that is being described. A shape or a note
/// disappears unless each frame gives it again, but the pose stays until it is changed.
#[derive(Debug)]
pub struct Actor<'a> {
    history: &'a mut ActorHistory,
    draft: &'a mut Draft,
    unit: f32,
    frame: u32,
}

impl Recorder {
    /// Makes a recorder for a field of this width and height. `frame_seconds` is the time from one
    /// frame to the next.
    pub fn new(size: [f32; 2], frame_seconds: f64) -> Self {
        let unit = size[0].max(size[1]) / PARTS_OF_A_SIDE;
        let (scenery, actors, indices, drafts) = Default::default();
        let size = size.map(|side| shape::parts(side, unit).max(1));
        let frame_seconds = Some(frame_seconds).filter(|s| s.is_normal()).map_or(1.0, f64::abs);
        let replay = Replay { size, frame_seconds, frames: 0, scenery, actors };
        Self { replay, unit, indices, drafts }
    }

    /// Adds a shape that never changes. It lies under all actors.
    pub fn add_scenery(&mut self, shape: Shape) {
        let (look, at) = shape.quantised(self.unit);
        self.replay.scenery.push((look, at.unwrap_or_default()));
    }

    /// Returns the actor of this name, so that it can be described. The first use of a name adds
    /// the actor.
    pub fn actor(&mut self, name: &str) -> Actor<'_> {
        let index = self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.drafts.len());
            self.replay
                .actors
                .push(ActorHistory { name: name.to_owned(), ..ActorHistory::default() });
            self.drafts.push(Draft::default());
            self.drafts.len() - 1
        });
        self.actor_at(index)
    }

    /// Passes each actor that [plays](Actor::plays) an agent the transitions that `take_log`
    /// returns for that agent's role and index.
    pub(crate) fn observe_agents(
        &mut self,
        mut take_log: impl FnMut(&str, usize) -> Option<Vec<(NodeId, Transition)>>,
    ) {
        for at in 0..self.drafts.len() {
            let mut actor = self.actor_at(at);
            let log = actor.history.agent.as_ref().and_then(|(role, index)| take_log(role, *index));
            log.into_iter().flatten().for_each(|(node, change)| actor.observe(node, change));
        }
    }

    fn actor_at(&mut self, index: usize) -> Actor<'_> {
        let (history, draft) = (&mut self.replay.actors[index], &mut self.drafts[index]);
        Actor { history, draft, unit: self.unit, frame: self.replay.frames }
    }

    /// Ends a frame, and begins the next.
    pub fn end_frame(&mut self) {
        let frame = self.replay.frames;
        for (history, draft) in self.replay.actors.iter_mut().zip(&mut self.drafts) {
            let Draft { mut looks, mut notes, transitions } = std::mem::take(draft);
            for (index, track) in history.tracks.iter_mut().enumerate() {
                track.looks.set(frame, looks.remove(&index));
            }
            for (index, (_, texts)) in history.notes.iter_mut().enumerate() {
                texts.set(frame, notes.remove(&index));
            }
            history.transitions.set(frame, Some(transitions).filter(|all| !all.is_empty()));
        }
        self.replay.frames += 1;
    }

    /// Returns the replay of the frames that have been ended.
    pub fn finish(self) -> Replay {
        self.replay
    }
}

impl Actor<'_> {
    /// Ties this actor to the agent at this index in a role's [cast](crate::Cast::agents), so that
    /// its tree can be shown. It need only be called once.
    pub fn plays(&mut self, role: &str, agent: usize) -> &mut Self {
        self.history.agent.get_or_insert_with(|| (role.to_owned(), agent));
        self
    }

    /// Records which nodes of its tree are running. A frame needs this only if it is shown without
    /// the frames before it.
    pub fn runs<N, M: Default>(&mut self, agent: &Agent<N, M>) -> &mut Self {
        agent.active_nodes().into_iter().for_each(|node| self.observe(node, Transition::Entered));
        self
    }

    /// Sets where the actor is, and which way it faces.
    pub fn pose(&mut self, position: [f32; 2], heading: f32) -> &mut Self {
        let [x, y] = position.map(|length| shape::parts(length, self.unit));
        let values = [x, y, shape::parts(heading, TAU / PARTS_OF_A_TURN)];
        self.history.pose.iter_mut().zip(values).for_each(|(all, new)| all.set(self.frame, new));
        self
    }

    /// Draws a shape. Its name ties it to the same shape in other frames, and appears in the legend
    /// if the shape always has the same color.
    pub fn show(&mut self, name: &str, shape: Shape) -> &mut Self {
        self.draw(name, false, shape)
    }

    /// Draws a shape, such as a field of view, that is shown with its name only while the actor is
    /// selected.
    pub fn sense(&mut self, name: &str, shape: Shape) -> &mut Self {
        self.draw(name, true, shape)
    }

    /// Adds a line to the notes that are shown while the actor is selected.
    pub fn note(&mut self, name: &str, text: impl Display) -> &mut Self {
        let new = || (name.to_owned(), Timeline::default());
        let index = find_or_add(&mut self.history.notes, |(known, _)| known == name, new);
        self.draft.notes.insert(index, text.to_string());
        self
    }

    fn draw(&mut self, name: &str, is_sense: bool, shape: Shape) -> &mut Self {
        let matches = |track: &Track| track.name == name && track.is_sense == is_sense;
        let new = || Track { name: name.to_owned(), is_sense, ..Track::default() };
        let index = find_or_add(&mut self.history.tracks, matches, new);
        let (look, at) = shape.quantised(self.unit);
        for (all, new) in self.history.tracks[index].at.iter_mut().zip(at.into_iter().flatten()) {
            all.set(self.frame, new);
        }
        self.draft.looks.insert(index, look);
        self
    }
}

impl Observer for Actor<'_> {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        let kind = match transition {
            Transition::Entered => 0,
            Transition::Exited(Exit::Succeeded) => 1,
            Transition::Exited(Exit::Failed) => 2,
            Transition::Exited(Exit::Aborted) => 3,
            _ => return,
        };
        self.draft.transitions.push((node.index() as u32).saturating_mul(4) | kind);
    }
}

impl Replay {
    /// The time from one frame to the next.
    pub fn frame_seconds(&self) -> f64 {
        self.frame_seconds
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames as usize
    }

    /// Checks what a replay that no [`Recorder`] has made may get wrong.
    pub(crate) fn check(&self, trial: &Trial) -> Result<(), Failure> {
        if self.frame_seconds <= 0.0 || self.size.iter().any(|&side| side <= 0) {
            return Err(Failure::new("the replay's `size` and `frame_seconds` must be above 0"));
        }
        for (role, agent) in self.actors.iter().filter_map(|actor| actor.agent.as_ref()) {
            if trial.cast(role).is_some_and(|cast| *agent >= cast.tree_indices().len()) {
                return Err(Failure::new(format!(
                    "the replay shows agent {agent} of `{role}`, which the trial lacks"
                )));
            }
        }
        Ok(())
    }
}

fn find_or_add<T>(
    all: &mut Vec<T>,
    matches: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> usize {
    all.iter().position(matches).unwrap_or_else(|| {
        all.push(new());
        all.len() - 1
    })
}
