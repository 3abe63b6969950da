//! Games that can be played a frame at a time.

use bt_chromosome::runtime::{self, Agent, Game};
use bt_chromosome::{Call, Diagnostic, Library, Tree, compile};

use crate::replay::{MAX_FRAMES, Recorder};
use crate::{Failure, Outcome, Trial, Watch};

/// How an episode has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The agent has done all that there is to do.
    Won,
    /// It has died, or time is up.
    Lost,
}

/// A game for one agent that can be stepped, saved and restored.
///
/// It need not write a loop: [`play_episodes`](Self::play_episodes) is its [`World::play`](crate::World::play),
/// with coverage and replays. Given to [`Description::stepped`](crate::Description::stepped), it can also
/// grow trees from play with GP-BT.
pub trait Stepped: Send + Sync + 'static {
    /// All that changes in the course of a game, and what the agent's tree acts on. A clone is a saved game.
    type Episode: Game<Memory: Clone> + Clone;

    /// The nodes that the agent's tree can have.
    fn library(&self) -> &Library;

    /// Turns one of the game's nodes into its own type.
    fn bind(&self, call: Call<'_>) -> Result<<Self::Episode as Game>::Node, Diagnostic>;

    /// A game before its first frame. All randomness must come from the seed.
    fn begin(&self, case: &str, seed: u64) -> Result<Self::Episode, Failure>;

    /// Plays the rest of a frame in which the tree has been ticked. An episode must end within a million frames.
    fn step(&self, episode: &mut Self::Episode) -> Result<Option<Ending>, Failure>;

    /// The value so far of each of the role's measures.
    fn record(&self, episode: &Self::Episode) -> impl AsRef<[f64]>;

    /// A recorder with what never changes. Without one there is no replay.
    fn scenery(&self, _episode: &Self::Episode) -> Option<Recorder> {
        None
    }

    /// Describes a frame. The actor that has the role's name is shown with the tree.
    fn draw(&self, _episode: &Self::Episode, _recorder: &mut Recorder) {}

    /// Plays an episode for each agent of the main role. A replay shows the first.
    fn play_episodes(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.casts.first().ok_or(Failure::new("the trial has no trees"))?;
        let (role, trees) = (cast.role(), cast.compile(|tree| compiled(self, tree))?);
        let (mut records, mut frames) = (Vec::new(), 0);
        let mut episode = self.begin(trial.case(), trial.seed())?;
        let mut watch = Watch::new(trial, || self.scenery(&episode));
        for (place, tree) in trees.iter().enumerate() {
            if place > 0 {
                episode = self.begin(trial.case(), trial.seed())?;
                watch.end_replay();
            }
            frames += play(self, &mut episode, (role, place), Agent::new(tree), &mut watch)?;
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
    (role, place): (&str, usize),
    mut agent: AgentOf<W>,
    watch: &mut Watch,
) -> Result<u64, Failure> {
    let film = |watch: &mut Watch, episode: &W::Episode| {
        if place == 0 {
            watch.frame(|recorder| {
                recorder.actor(role).plays(role, 0);
                world.draw(episode, recorder);
            });
        }
    };
    for frame in 1..MAX_FRAMES as u64 {
        watch.tick((role, place), &mut agent, episode);
        // The picture is that which the tree has just seen.
        film(watch, episode);
        if world.step(episode)?.is_some() {
            film(watch, episode);
            return Ok(frame);
        }
    }
    Err(Failure::endless_episode())
}
