//! The connection to the `btlab` command, for the addon's host of trials. A method that returns a string returns its error.

use std::sync::atomic::{AtomicU32, Ordering};

use bt_world::protocol::{ADDRESS_VARIABLE, Connection};
use bt_world::replay::{Recorder, Shape};
use bt_world::{Failure, Tally};
use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::brain::{Playing, Seat};
use crate::player::BtPlayer;

/// The frames that are left for a game that btlab has started to make a link. At zero, it is no longer watched.
static FRAMES_TO_CONNECT: AtomicU32 = AtomicU32::new(10);

/// Godot would idle for ever with a scene whose script does not parse.
pub(crate) fn quit_unless_connected() {
    let left = FRAMES_TO_CONNECT
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
    if left == Ok(1) && std::env::var_os(ADDRESS_VARIABLE).is_some() {
        godot_error!(
            "btlab has started this scene, but its root does not extend `BtTrial`, or a script has an error above"
        );
        if let Some(Ok(mut scene_tree)) =
            Engine::singleton().get_main_loop().map(Gd::try_cast::<SceneTree>)
        {
            scene_tree.quit_ex().exit_code(1).done();
        }
    }
}

#[derive(GodotClass)]
#[class(base = RefCounted)]
struct BtLink {
    connection: Option<Connection>,
    playing: Playing,
}

#[godot_api]
impl IRefCounted for BtLink {
    fn init(_: Base<RefCounted>) -> Self {
        FRAMES_TO_CONNECT.store(0, Ordering::Relaxed);
        Self { connection: None, playing: Playing::default() }
    }
}

fn error_text(work: impl FnOnce() -> Result<(), Failure>) -> String {
    work().err().map(|failure| failure.to_string()).unwrap_or_default()
}

#[godot_api]
impl BtLink {
    /// `declaration` is the `world` of the protocol's first message, as JSON.
    #[func]
    fn open(&mut self, declaration: String) -> String {
        error_text(|| {
            let declaration = serde_json::from_str(&declaration)
                .map_err(|cause| Failure::new(cause.to_string()))?;
            Connection::open(&declaration).map(|connection| self.connection = connection)
        })
    }

    /// The experiment's table `[world.game]`, as JSON.
    #[func]
    fn get_settings(&self) -> String {
        let settings = self
            .connection
            .as_ref()
            .and_then(|connection| connection.settings::<serde_json::Value>().ok());
        settings.unwrap_or_default().to_string()
    }

    /// Waits for a trial. It returns an empty dictionary if btlab needs no more, and one with `error` if something is wrong.
    #[func]
    fn ask(&mut self) -> VarDictionary {
        let mut next = || {
            let Some(connection) = &mut self.connection else { return Ok(VarDictionary::new()) };
            let Some(trial) = connection.ask()? else { return Ok(VarDictionary::new()) };
            let mut agents = VarDictionary::new();
            trial
                .casts()
                .iter()
                .for_each(|cast| agents.set(cast.role(), cast.tree_indices().len() as i64));
            let told = vdict! { "seed" => trial.seed() as i64, "case" => trial.case(), "wants_replay" => trial.wants_replay(), "agents" => &agents };
            self.playing = Playing::new(Some(Tally::new(connection.description(), trial)?).into());
            Ok::<_, Failure>(told)
        };
        next().unwrap_or_else(|failure| vdict! { "error" => failure.to_string() })
    }

    #[func]
    fn seat(&self, mut player: Gd<BtPlayer>, role: String, index: u32) {
        player.bind_mut().take_seat(Seat {
            playing: self.playing.clone(),
            role,
            index: index as usize,
        });
    }

    /// A measure that the experiment does not list is left out.
    #[func]
    fn set_measure(&self, role: String, index: u32, measure: String, value: f64) {
        self.playing
            .borrow_mut()
            .iter_mut()
            .for_each(|tally| _ = tally.set((&role, index as usize), &measure, value));
    }

    /// Ends the trial, with its outcome or with the cause of its failure.
    #[func]
    fn tell(&mut self, failure: String) -> String {
        let Some((connection, tally)) = self.connection.as_mut().zip(self.playing.take()) else {
            return String::new();
        };
        let id = tally.trial().id();
        error_text(|| {
            connection.tell(
                id,
                if failure.is_empty() { Ok(tally.finish()) } else { Err(Failure::new(failure)) },
            )
        })
    }

    #[func]
    fn begin_replay(&self, size: Vector2, frame_seconds: f64) {
        self.playing
            .borrow_mut()
            .iter_mut()
            .for_each(|tally| tally.begin_replay(|| Recorder::new(size.to_array(), frame_seconds)));
    }

    #[func]
    fn add_scenery(&self, form: String, at: Vector2, size: Vector2, color: String) {
        self.record(|recorder| recorder.add_scenery(shape(&form, size, &color).at(at.to_array())));
    }

    #[func]
    fn pose(&self, actor: String, at: Vector2, heading: f32) {
        self.record(|recorder| _ = recorder.actor(&actor).pose(at.to_array(), heading));
    }

    #[func]
    fn plays(&self, actor: String, role: String, index: u32) {
        self.record(|recorder| _ = recorder.actor(&actor).plays(&role, index as usize));
    }

    #[func]
    fn show(&self, actor: String, label: String, form: String, size: Vector2, color: String) {
        self.record(|recorder| _ = recorder.actor(&actor).show(&label, shape(&form, size, &color)));
    }

    #[func]
    fn note(&self, actor: String, label: String, text: String) {
        self.record(|recorder| _ = recorder.actor(&actor).note(&label, text));
    }

    #[func]
    fn end_frame(&self) {
        self.playing.borrow_mut().iter_mut().for_each(|tally| tally.watch().frame(|_| {}));
    }

    fn record(&self, draw: impl FnOnce(&mut Recorder)) {
        self.playing.borrow_mut().as_mut().and_then(|tally| tally.watch().recorder()).map(draw);
    }
}

/// `size` is a round form's diameter, a rectangle's sides, or the way from the start of a line to its end.
fn shape(form: &str, size: Vector2, color: &str) -> Shape {
    let shape = match form {
        "disc" => Shape::disc(size.x / 2.0),
        "dart" => Shape::dart(size.x / 2.0),
        "ring" => Shape::ring(size.x / 2.0),
        "line" => Shape::line([0.0; 2], size.to_array()),
        "outline" => Shape::outline(size.to_array()),
        _ => Shape::rectangle(size.to_array()),
    };
    serde_json::from_value(color.into()).into_iter().fold(shape, Shape::colored)
}
