//! Reads trees from the text files that people edit.

use std::ffi::c_char;

use bt_evolve::chromosome::{Diagnostics, Document, Library, compile_to_bytes};

use crate::code::{BtCode, Fault};
use crate::game::BtGame;
use crate::pointers::{give, text};
use crate::tree::{BtTree, TREES, Tree};

/// Reads a tree file in KDL or JSON, and checks it against a node library's file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_tree_read(
    game: BtGame,
    path: *const c_char,
    library: *const c_char,
    tree: *mut BtTree,
) -> BtCode {
    let read = || {
        let (path, library) = unsafe { (text(path, "path")?, text(library, "library")?) };
        let compile = || -> Result<_, Diagnostics> {
            let (document, library) = (Document::read(path)?, Library::read(library)?);
            compile_to_bytes(&document.link_for(&library)?, &library)
        };
        Ok(BtTree { id: TREES.add(Tree::new(game, &compile().map_err(Fault::input)?)?) })
    };
    unsafe { give(tree, "tree", read) }
}
