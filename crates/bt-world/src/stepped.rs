//! Games that can be played a frame at a time.

use bt_chromosome::runtime::{self, Agent, Game};
use bt_chromosome::{Call, Diagnostic, Library, Tree, compile};

use crate::replay::{MAX_FRAMES, Recorder};
use crate::{Failure, Outcome, Trial, Watch};

/// How an episode has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The agent has reached its goal.
    Won,
    /// The agent has died, or time is up.
    Lost,
}

/// A game for one agent that can be stepped, saved and restored.
///
/// Such a game needs no loop of its own, because [`play_episodes`](Self::play_episodes) implements
/// [`World::play`](crate::World::play) with coverage and replays. If it is passed to
/// [`Description::stepped`](crate::Description::stepped), GP-BT can also grow trees by playing it.
///
/// ```
/// # use bt_world::chromosome::{Call, Diagnostic, Library, runtime::{Game, Status}};
/// # use bt_world::{Ending, Failure, Stepped};
/// struct Track(Library);
///
/// #[derive(Clone, Default)]
/// struct Race {
///     frame: u64,
///     metres: f64,
/// }
/// # impl Game for Race {
/// #     type Node = ();
/// #     type Memory = ();
/// #     fn now(&self) -> u64 { self.frame }
/// #     fn random(&mut self) -> u32 { 0 }
/// #     fn check(&mut self, _: &()) -> bool { true }
/// #     fn tick(&mut self, _: &(), _: &mut ()) -> Status { self.metres += 1.0; Status::Running }
/// # }
///
/// impl Stepped for Track {
///     type Episode = Race; // It implements `Game`, and its one action adds a metre.
///
///     fn library(&self) -> &Library { &self.0 }
///     fn bind(&self, _: Call<'_>) -> Result<(), Diagnostic> { Ok(()) }
///     fn begin(&self, _case: &str, _seed: u64) -> Result<Race, Failure> { Ok(Race::default()) }
///     fn record(&self, race: &Race) -> impl AsRef<[f64]> { [race.metres] }
///
///     fn step(&self, race: &mut Race) -> Result<Option<Ending>, Failure> {
///         race.frame += 1;
///         let ending = if race.metres >= 50.0 { Ending::Won } else { Ending::Lost };
///         Ok((race.frame == 100).then_some(ending))
///     }
/// }
/// ```
pub trait Stepped: Send + Sync + 'static {
    /// The state of one game, which the agent's tree acts on. A clone of it is a saved game.
    type Episode: Game<Memory: Clone> + Clone;

    /// The nodes that the agent's tree can have.
    fn library(&self) -> &Library;

    /// Turns a node of a tree into the game's own type for nodes.
    fn bind(&self, call: Call<'_>) -> Result<<Self::Episode as Game>::Node, Diagnostic>;

    /// Sets up a game before its first frame. All randomness must come from the seed.
    fn begin(&self, case: &str, seed: u64) -> Result<Self::Episode, Failure>;

    /// Plays the rest of a frame in which the tree has been ticked. An episode must end within a million frames.
    fn step(&self, episode: &mut Self::Episode) -> Result<Option<Ending>, Failure>;

    /// Whether the frame that has just been played aborts the agent's running nodes, as a hit or a stun may. Its next
    /// tick then starts at the root.
    fn interrupts(&self, _episode: &Self::Episode) -> bool {
        false
    }

    /// Returns the current value of each of the role's measures.
    fn record(&self, episode: &Self::Episode) -> impl AsRef<[f64]>;

    /// Returns a recorder that holds the scenery. The default returns none, so there is no replay.
    fn scenery(&self, _episode: &Self::Episode) -> Option<Recorder> {
        None
    }

    /// Describes a frame of the replay. The actor that has the role's name is shown with the
    /// agent's tree.
    fn draw(&self, _episode: &Self::Episode, _recorder: &mut Recorder) {}

    /// Plays an episode for each agent of the main role. A replay shows the first.
    fn play_episodes(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.casts.first().ok_or(Failure::new("the trial has no trees"))?;
        let (role, trees) = (cast.role(), cast.compile(|tree| compiled(self, tree))?);
        let (mut records, mut frames) = (Vec::new(), 0);
        let mut episode = self.begin(trial.case(), trial.seed())?;
        let mut watch = Watch::new(trial, || self.scenery(&episode));
        for (index, tree) in trees.iter().enumerate() {
            if index > 0 {
                episode = self.begin(trial.case(), trial.seed())?;
                watch.end_replay();
            }
            frames += play(self, &mut episode, (role, index), Agent::new(tree), &mut watch)?;
            records.push(self.record(&episode).as_ref().to_vec());
        }
        Ok(watch.finish(Outcome::new(frames).with_records(role, records)))
    }
}

pub(crate) type NodeOf<W> = <<W as Stepped>::Episode as Game>::Node;
pub(crate) type AgentOf<W> = Agent<NodeOf<W>, <<W as Stepped>::Episode as Game>::Memory>;

pub(crate) fn compiled<W: Stepped + ?Sized>(
    world: &W,
    tree: &Tree,
) -> Result<runtime::Tree<NodeOf<W>>, Failure> {
    Ok(compile(tree, world.library(), |call| world.bind(call))?)
}

/// Plays to the end, and returns the number of frames.
fn play<W: Stepped + ?Sized>(
    world: &W,
    episode: &mut W::Episode,
    (role, index): (&str, usize),
    mut agent: AgentOf<W>,
    watch: &mut Watch,
) -> Result<u64, Failure> {
    let record_frame = |watch: &mut Watch, episode: &W::Episode| {
        if index == 0 {
            watch.frame(|recorder| {
                recorder.actor(role).plays(role, 0);
                world.draw(episode, recorder);
            });
        }
    };
    for frame in 1..MAX_FRAMES as u64 {
        watch.tick((role, index), &mut agent, episode);
        // The frame shows the state that the tree has just seen.
        record_frame(watch, episode);
        if world.step(episode)?.is_some() {
            record_frame(watch, episode);
            return Ok(frame);
        }
        if world.interrupts(episode) {
            watch.interrupt((role, index), &mut agent, episode);
        }
    }
    Err(Failure::endless_episode())
}
