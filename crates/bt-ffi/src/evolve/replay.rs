//! A trial's replay. In a trial that wants none, these functions do nothing.

use std::ffi::c_char;

use bt_evolve::replay::{Color, Recorder, Shape};

use super::trial::{BtTrial, Trial};
use crate::code::{BtCode, Fault, guarded};
use crate::pointers::{give, null, text};

/// The kind of a shape. Each kind says what the shape's `size` means.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtForm {
    /// A filled circle. `size[0]` is the radius.
    BtDisc,
    /// The outline of a circle. `size[0]` is the radius.
    BtRing,
    /// A filled circle with a point that shows its heading. `size[0]` is the radius.
    BtDart,
    /// A filled rectangle. `size` is the width and the height.
    BtRectangle,
    /// The outline of a rectangle. `size` is the width and the height.
    BtOutline,
    /// A sector of a circle. `size` is the radius, and the angle in radians to each side.
    BtCone,
    /// A line from `at`. `size` is the position of its other end.
    BtLine,
    /// A line from its actor to `at`.
    BtLink,
    /// A label that shows `text`.
    BtText,
}

/// The color of a shape. The viewer picks a shade of it that suits the page.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are what they say")]
pub enum BtColor {
    BtGray,
    BtBlue,
    BtGreen,
    BtYellow,
    BtOrange,
    BtRed,
    BtPurple,
    BtPink,
    BtBrown,
}

/// Something to draw in a replay. Positions start at 0, 0 in the top left corner, in any unit.
#[repr(C)]
#[derive(Debug)]
pub struct BtShape {
    /// A `BtForm`.
    pub form: i32,
    /// A `BtColor`.
    pub color: i32,
    /// Its meaning depends on the `BtForm`.
    pub size: [f32; 2],
    /// The shape's position in the field, as two numbers. If this is null, the shape moves with its
    /// actor.
    pub at: *const f32,
    /// The text of a label.
    pub text: *const c_char,
}

unsafe fn shape(given: *const BtShape) -> Result<Shape, Fault> {
    use Color::{Blue, Brown, Gray, Green, Orange, Pink, Purple, Red, Yellow};
    let &BtShape { form, color, size, at, text: words } =
        unsafe { given.as_ref() }.ok_or_else(|| null("shape"))?;
    let at = unsafe { at.cast::<[f32; 2]>().as_ref() }.copied();
    let end = || at.ok_or_else(|| null("shape.at"));
    let shape = match form {
        0 => Shape::disc(size[0]),
        1 => Shape::ring(size[0]),
        2 => Shape::dart(size[0]),
        3 => Shape::rectangle(size),
        4 => Shape::outline(size),
        5 => Shape::cone(size[0], size[1]),
        6 => Shape::line(end()?, size),
        7 => Shape::link(end()?),
        8 => Shape::text(unsafe { text(words, "shape.text") }?),
        _ => return Err(Fault::input(format!("{form} is not a BtForm"))),
    };
    let named =
        [Gray, Blue, Green, Yellow, Orange, Red, Purple, Pink, Brown].get(color as usize).copied();
    let color = named.ok_or_else(|| Fault::input(format!("{color} is not a BtColor")))?;
    Ok(at.into_iter().fold(shape.colored(color), Shape::at))
}

fn record(trial: BtTrial, draw: impl FnOnce(&mut Recorder)) -> Result<(), Fault> {
    Trial::with(trial, |tally| {
        tally.watch().recorder().map(draw);
        Ok(())
    })
}

/// Begins a replay of a field of this size, if the trial wants one, which only a few trials do. It
/// sets `is_wanted` to 1 if so, and otherwise to 0. Call it before the trial's first tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_begin(
    trial: BtTrial,
    width: f32,
    height: f32,
    frame_seconds: f64,
    is_wanted: *mut i32,
) -> BtCode {
    let begin = || {
        let lengths = [width.into(), height.into(), frame_seconds];
        if !lengths.iter().all(|length| length.is_finite() && *length > 0.0) {
            return Err(Fault::input("`width`, `height` and `frame_seconds` must be above 0"));
        }
        Trial::with(trial, |tally| {
            tally.begin_replay(|| Recorder::new([width, height], frame_seconds));
            Ok(tally.trial().wants_replay().into())
        })
    };
    unsafe { give(is_wanted, "is_wanted", begin) }
}

/// Adds a shape that never changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_scenery(trial: BtTrial, shape: *const BtShape) -> BtCode {
    guarded(|| {
        let shape = unsafe { self::shape(shape) }?;
        record(trial, |recorder| recorder.add_scenery(shape))
    })
}

/// Ties an actor to an agent, so that its tree can be shown. An actor is anything that moves in the
/// replay, under any name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_plays(
    trial: BtTrial,
    actor: *const c_char,
    role: *const c_char,
    index: usize,
) -> BtCode {
    guarded(|| unsafe {
        let actor = text(actor, "actor")?;
        Trial::with_role(trial, role, |tally, role| {
            tally.tree((role, index)).map_err(Fault::input)?;
            if let Some(recorder) = tally.watch().recorder() {
                recorder.actor(actor).plays(role, index);
            }
            Ok(())
        })
    })
}

/// Sets where an actor is from now on, and which way it faces, in radians from x toward y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_pose(
    trial: BtTrial,
    actor: *const c_char,
    x: f32,
    y: f32,
    heading: f32,
) -> BtCode {
    guarded(|| {
        let actor = unsafe { text(actor, "actor") }?;
        record(trial, |recorder| _ = recorder.actor(actor).pose([x, y], heading))
    })
}

/// Draws one of an actor's shapes in this frame. The shape's name appears in the legend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_show(
    trial: BtTrial,
    actor: *const c_char,
    name: *const c_char,
    shape: *const BtShape,
) -> BtCode {
    guarded(|| {
        let (actor, name, shape) =
            unsafe { (text(actor, "actor")?, text(name, "name")?, self::shape(shape)?) };
        record(trial, |recorder| _ = recorder.actor(actor).show(name, shape))
    })
}

/// Like `bt_replay_show`, but the shape is shown only while the actor is selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_sense(
    trial: BtTrial,
    actor: *const c_char,
    name: *const c_char,
    shape: *const BtShape,
) -> BtCode {
    guarded(|| {
        let (actor, name, shape) =
            unsafe { (text(actor, "actor")?, text(name, "name")?, self::shape(shape)?) };
        record(trial, |recorder| _ = recorder.actor(actor).sense(name, shape))
    })
}

/// Adds a line, in this frame, to the notes that are shown while the actor is selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_note(
    trial: BtTrial,
    actor: *const c_char,
    name: *const c_char,
    words: *const c_char,
) -> BtCode {
    guarded(|| {
        let (actor, name, words) =
            unsafe { (text(actor, "actor")?, text(name, "name")?, text(words, "words")?) };
        record(trial, |recorder| _ = recorder.actor(actor).note(name, words))
    })
}

/// Ends a frame, and adds to it what the trees have done since the last one.
#[unsafe(no_mangle)]
pub extern "C" fn bt_replay_end_frame(trial: BtTrial) -> BtCode {
    guarded(|| {
        Trial::with(trial, |tally| {
            tally.watch().frame(|_| ());
            Ok(())
        })
    })
}
