//! What a trial looked like, from above or from the side: shapes, notes and node transitions over time.

mod shape;
mod timeline;

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::fmt::Display;

use bt_chromosome::runtime::{Agent, Exit, NodeId, Observer, Transition};
use serde::{Deserialize, Serialize};

use shape::Look;
pub use shape::{Color, Shape};
use timeline::{Series, Timeline};

/// The most frames in a replay or a stepped episode. The viewer unpacks every frame.
pub const MAX_FRAMES: usize = 1_000_000;

/// Lengths are stored in these parts of the longer side, and angles in these parts of a turn.
const PARTS_OF_A_SIDE: f32 = 4096.0;
const PARTS_OF_A_TURN: f32 = 256.0;

/// A recorded trial, which a report can play. It is made by a [`Recorder`], and is plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    size: [i32; 2],
    frame_seconds: f64,
    frames: u32,
    scenery: Vec<(Look, [i32; 2])>,
    actors: Vec<Story>,
}

/// One actor over time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Story {
    name: String,
    /// Its role, and its place in that role's cast.
    agent: Option<(String, usize)>,
    /// Its x, y and heading.
    pose: [Series; 3],
    tracks: Vec<Track>,
    notes: Vec<(String, Timeline<String>)>,
    /// Each is four times the node's index, plus 0 for entered, 1 for succeeded, 2 for failed and 3 for
    /// aborted.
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

/// Makes a [`Replay`]. Describe each frame in full, and it stores only what changes.
///
/// Places run from `[0, 0]` at the top left, in any unit. Angles are radians, from x toward y.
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
///     // It is also an `Observer` of the guard's tree. A `Watch` sees to that.
///     recorder.end_frame();
/// }
/// assert_eq!(recorder.finish().frames(), 50);
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    replay: Replay,
    unit: f32,
    /// Each actor's place in the replay.
    places: BTreeMap<String, usize>,
    /// For each actor, what this frame has said of it.
    drafts: Vec<Draft>,
}

#[derive(Clone, Debug, Default)]
struct Draft {
    looks: BTreeMap<usize, Look>,
    notes: BTreeMap<usize, String>,
    transitions: Vec<u32>,
}

/// Something that moves or changes, in the frame that is being described. What a frame does not show or
/// note is gone from it. The pose stays until it is given again.
#[derive(Debug)]
pub struct Actor<'a> {
    story: &'a mut Story,
    draft: &'a mut Draft,
    unit: f32,
    frame: u32,
}

impl Recorder {
    /// For a field of this width and height, with so many seconds from one frame to the next.
    pub fn new(size: [f32; 2], frame_seconds: f64) -> Self {
        let unit = size[0].max(size[1]) / PARTS_OF_A_SIDE;
        let (scenery, actors, places, drafts) = Default::default();
        let size = size.map(|side| shape::parts(side, unit).max(1));
        let frame_seconds = Some(frame_seconds).filter(|s| s.is_normal()).map_or(1.0, f64::abs);
        let replay = Replay { size, frame_seconds, frames: 0, scenery, actors };
        Self { replay, unit, places, drafts }
    }

    /// Adds a shape that never changes. It lies under all actors.
    pub fn add_scenery(&mut self, shape: Shape) {
        let (look, at) = shape.quantised(self.unit);
        self.replay.scenery.push((look, at.unwrap_or_default()));
    }

    /// The actor of a name, to describe. The first use of a name adds it.
    pub fn actor(&mut self, name: &str) -> Actor<'_> {
        let place = self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.drafts.len());
            self.replay.actors.push(Story { name: name.to_owned(), ..Story::default() });
            self.drafts.push(Draft::default());
            self.drafts.len() - 1
        });
        self.actor_at(place)
    }

    /// The actor that plays an agent.
    pub(crate) fn actor_of(&mut self, role: &str, agent: usize) -> Option<Actor<'_>> {
        let plays = |story: &Story| {
            story.agent.as_ref().is_some_and(|own| (&*own.0, own.1) == (role, agent))
        };
        Some(self.actor_at(self.replay.actors.iter().position(plays)?))
    }

    fn actor_at(&mut self, place: usize) -> Actor<'_> {
        let (story, draft) = (&mut self.replay.actors[place], &mut self.drafts[place]);
        Actor { story, draft, unit: self.unit, frame: self.replay.frames }
    }

    /// Ends a frame, and begins the next.
    pub fn end_frame(&mut self) {
        let frame = self.replay.frames;
        for (story, draft) in self.replay.actors.iter_mut().zip(&mut self.drafts) {
            let Draft { mut looks, mut notes, transitions } = std::mem::take(draft);
            for (place, track) in story.tracks.iter_mut().enumerate() {
                track.looks.set(frame, looks.remove(&place));
            }
            for (place, (_, texts)) in story.notes.iter_mut().enumerate() {
                texts.set(frame, notes.remove(&place));
            }
            story.transitions.set(frame, Some(transitions).filter(|all| !all.is_empty()));
        }
        self.replay.frames += 1;
    }

    /// The replay of the frames that have been ended.
    pub fn finish(self) -> Replay {
        self.replay
    }
}

impl Actor<'_> {
    /// Says that it is the agent at this place in a role's [cast](crate::Cast::agents), so that its tree
    /// can be shown. Once is enough.
    pub fn plays(&mut self, role: &str, agent: usize) -> &mut Self {
        self.story.agent.get_or_insert_with(|| (role.to_owned(), agent));
        self
    }

    /// Says which of its tree's nodes are running, for a frame that is seen without those before it.
    pub fn runs<N, M: Default>(&mut self, agent: &Agent<N, M>) -> &mut Self {
        agent.active_nodes().into_iter().for_each(|node| self.observe(node, Transition::Entered));
        self
    }

    /// Where it is, and which way it faces.
    pub fn pose(&mut self, position: [f32; 2], heading: f32) -> &mut Self {
        let [x, y] = position.map(|length| shape::parts(length, self.unit));
        let values = [x, y, shape::parts(heading, TAU / PARTS_OF_A_TURN)];
        self.story.pose.iter_mut().zip(values).for_each(|(all, new)| all.set(self.frame, new));
        self
    }

    /// Draws a shape. Its name ties it to the same shape in other frames, and stands in the legend if it
    /// always has one color.
    pub fn show(&mut self, name: &str, shape: Shape) -> &mut Self {
        self.draw(name, false, shape)
    }

    /// Draws a shape that is seen, with its name, only while the actor is selected.
    pub fn sense(&mut self, name: &str, shape: Shape) -> &mut Self {
        self.draw(name, true, shape)
    }

    /// Adds a line to the list that is seen while the actor is selected.
    pub fn note(&mut self, name: &str, text: impl Display) -> &mut Self {
        let new = || (name.to_owned(), Timeline::default());
        let place = find_or_add(&mut self.story.notes, |(own, _)| own == name, new);
        self.draft.notes.insert(place, text.to_string());
        self
    }

    fn draw(&mut self, name: &str, is_sense: bool, shape: Shape) -> &mut Self {
        let is_it = |track: &Track| track.name == name && track.is_sense == is_sense;
        let new = || Track { name: name.to_owned(), is_sense, ..Track::default() };
        let place = find_or_add(&mut self.story.tracks, is_it, new);
        let (look, at) = shape.quantised(self.unit);
        for (all, new) in self.story.tracks[place].at.iter_mut().zip(at.into_iter().flatten()) {
            all.set(self.frame, new);
        }
        self.draft.looks.insert(place, look);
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
}

fn find_or_add<T>(all: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> usize {
    all.iter().position(is_it).unwrap_or_else(|| {
        all.push(new());
        all.len() - 1
    })
}
