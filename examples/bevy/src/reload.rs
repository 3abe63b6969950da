//! Hot reloading: every NPC runs the tree in a file, and switches to the new tree when the file
//! changes.

use std::error::Error;
use std::path::{Path, PathBuf};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bt_derive::Nodes;
use bt_derive::runtime::Tree;

use crate::brain::{Brain, Op};
use crate::game::{Body, Level, Play};

/// How often the file is checked. It is small, and comparing its bytes is more reliable than its
/// timestamp.
const LOOK_EVERY_FRAMES: u32 = 5;

/// Reads a `.btree` file. With the `evolve` feature it also reads a `.kdl` file.
pub fn read(path: &Path) -> Result<Tree<Op>, Box<dyn Error>> {
    #[cfg(feature = "evolve")]
    if bt_evolve::chromosome::Format::of(path).is_ok() {
        return Ok(Op::compile(
            &bt_evolve::chromosome::Document::read(path)?.link_for(Op::library())?,
        )?);
    }
    let load = || -> Result<_, Box<dyn Error>> { Ok(Op::load(&std::fs::read(path)?)?) };
    load().map_err(|cause| format!("error: cannot load `{}`: {cause}", path.display()).into())
}

/// Watches the file that the level's trees were read from. If the new contents are invalid, the old
/// tree keeps running.
pub fn plugin(path: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        let (path, mut seen) = (path.clone(), std::fs::read(&path).ok());
        let reload = move |mut level: ResMut<Level>, mut npcs: Query<(&mut Brain, &mut Body)>| {
            // While an editor saves, the file may be empty or missing for a moment.
            let bytes = std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty());
            if bytes.is_none() || bytes == seen {
                return;
            }
            seen = bytes;
            let Ok(tree) = read(&path).inspect_err(|error| eprintln!("{error}")) else { return };
            level.trees.fill(tree.clone());
            for (mut brain, mut body) in &mut npcs {
                brain.stop(&mut body, &level);
                *brain = Brain::new(&tree);
            }
        };
        let is_due = |level: Res<Level>| level.frame.is_multiple_of(LOOK_EVERY_FRAMES);
        app.add_systems(Update, reload.run_if(is_due).before(Play));
    }
}
