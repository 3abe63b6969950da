//! A trial's replay. In a trial that wants none, these functions do nothing.

use std::ffi::c_char;

use bt_evolve::replay::{Color, Recorder, Shape};

use super::trial::{BtTrial, Trial};
use crate::code::{BtCode, Fault, guarded};
use crate::pointers::{null, place, text};

/// What a shape is, and what its `size` means.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtForm {
    /// A filled circle: the radius.
    BtDisc,
    /// Its outline.
    BtRing,
    /// A filled circle with a point: the radius.
    BtDart,
    /// A filled box: the width and the height.
    BtRectangle,
    /// Its outline.
    BtOutline,
    /// A slice of a circle: the radius, and the radians to each side.
    BtCone,
    /// A line from `at`: the place of its other end.
    BtLine,
    /// A line from its actor to `at`.
    BtLink,
    /// A label.
    BtText,
}

/// The viewer picks a shade that suits the page.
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
}

/// Something to draw. Places run from 0, 0 at the top left, in any unit.
#[repr(C)]
#[derive(Debug)]
pub struct BtShape {
    /// A `BtForm`.
    pub form: i32,
    /// A `BtColor`.
    pub color: i32,
    /// See `BtForm`.
    pub size: [f32; 2],
    /// Its place in the field, as two numbers. Null puts it on its actor.
    pub at: *const f32,
    /// The words of a label.
    pub text: *const c_char,
}

unsafe fn shape(given: *const BtShape) -> Result<Shape, Fault> {
    use Color::{Blue, Gray, Green, Orange, Purple, Red, Yellow};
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
        _ => return Err(Fault::input(format!("{form} is no BtForm"))),
    };
    let named = [Gray, Blue, Green, Yellow, Orange, Red, Purple].get(color as usize).copied();
    let color = named.ok_or_else(|| Fault::input(format!("{color} is no BtColor")))?;
    Ok(at.into_iter().fold(shape.colored(color), Shape::at))
}

fn record(trial: BtTrial, draw: impl FnOnce(&mut Recorder)) -> Result<(), Fault> {
    Trial::with(trial, |tally| {
        tally.watch().recorder().map(draw);
        Ok(())
    })
}

/// Call it before a trial's first tick. It sets `is_wanted` to 1 if the trial wants a replay, and then begins one
/// of a field of this size. Only a few trials do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_begin(
    trial: BtTrial,
    width: f32,
    height: f32,
    frame_seconds: f64,
    is_wanted: *mut i32,
) -> BtCode {
    guarded(|| {
        let is_wanted = unsafe { place(is_wanted, "is_wanted") }?;
        if ![width.into(), height.into(), frame_seconds]
            .iter()
            .all(|own| own.is_finite() && *own > 0.0)
        {
            return Err(Fault::input("`width`, `height` and `frame_seconds` must be above 0"));
        }
        Trial::with(trial, |tally| {
            tally.begin_replay(|| Recorder::new([width, height], frame_seconds));
            is_wanted.write(tally.trial().wants_replay().into());
            Ok(())
        })
    })
}

/// Adds a shape that never changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_replay_scenery(trial: BtTrial, shape: *const BtShape) -> BtCode {
    guarded(|| {
        let shape = unsafe { self::shape(shape) }?;
        record(trial, |own| own.add_scenery(shape))
    })
}

/// Says which agent an actor is, so that its tree can be shown. An actor is anything that moves, by any name.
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
            tally
                .watch()
                .recorder()
                .into_iter()
                .for_each(|own| _ = own.actor(actor).plays(role, index));
            Ok(())
        })
    })
}

/// Where an actor is from now on, and which way it faces, in radians from x toward y.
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
        record(trial, |own| _ = own.actor(actor).pose([x, y], heading))
    })
}

/// Draws one of an actor's shapes in this frame. Its name stands in the legend.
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
        record(trial, |own| _ = own.actor(actor).show(name, shape))
    })
}

/// The same for a shape that is seen only while the actor is selected.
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
        record(trial, |own| _ = own.actor(actor).sense(name, shape))
    })
}

/// Adds a line, in this frame, to the list that is seen while the actor is selected.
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
        record(trial, |own| _ = own.actor(actor).note(name, words))
    })
}

/// Ends a frame, with what the trees have done in it.
#[unsafe(no_mangle)]
pub extern "C" fn bt_replay_end_frame(trial: BtTrial) -> BtCode {
    guarded(|| {
        Trial::with(trial, |tally| {
            tally.watch().frame(|_| ());
            Ok(())
        })
    })
}
