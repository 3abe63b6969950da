//! The folder that a new game takes btlab's crates, C library or Godot addon from.

use std::path::{Path, PathBuf};

use bt_evolve::Error;
use bt_files::resolve_path;

use crate::support::{error_with_help, path_error};

pub(super) fn program_folder() -> Option<PathBuf> {
    Some(resolve_path(&std::env::current_exe().ok()?).parent()?.to_owned())
}

/// A checkout of btlab, or its unpacked download.
pub(super) struct Home {
    folder: PathBuf,
    is_checkout: bool,
}

impl Home {
    /// Takes the named folder, or else the sources in this program's download, or the checkout that it was built in. `help` says what to
    /// do if there is none.
    pub(super) fn checkout(named: Option<&Path>, help: &str) -> Result<Self, Error> {
        let downloaded = program_folder()
            .map(|folder| folder.join("source"))
            .filter(|folder| folder.join("crates").is_dir());
        let own = downloaded.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let folder = resolve_path(named.unwrap_or(&own));
        if folder.join("crates/bt-world/Cargo.toml").is_file() {
            Ok(Self { folder, is_checkout: true })
        } else if named.is_some() {
            Err(path_error(&folder, "is no checkout of btlab", help))
        } else {
            Err(error_with_help("this game needs more of btlab than its command".to_owned(), help))
        }
    }

    /// Prefers a download, which has the library ready. The download has this program at its top.
    pub(super) fn of_c_library(named: Option<&Path>) -> Result<Self, Error> {
        match named.map(resolve_path).or_else(program_folder) {
            Some(folder) if folder.join("include/btlab.h").is_file() => {
                Ok(Self { folder, is_checkout: false })
            }
            _ => Self::checkout(
                named,
                "name btlab's unpacked download or its checkout with --btlab DIR",
            ),
        }
    }

    pub(super) fn into_folder(self) -> PathBuf {
        self.folder
    }

    /// Returns the words that stand for this folder in a Cargo manifest or a Makefile, and their texts.
    pub(super) fn placeholders(&self) -> Result<Vec<(&'static str, String)>, Error> {
        let path = self.folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if path.contains(|c: char| c.is_control() || "\"\\$`#".contains(c)) {
            let help = "name a copy with a plainer path with --btlab DIR";
            return Err(path_error(
                &self.folder,
                "has a character that a build file would misread",
                help,
            ));
        }
        const BUILD: &str = "cargo build --release --locked --manifest-path \"$(BTLAB)/Cargo.toml\" --package bt-ffi --target-dir target\n\
            \tcp target/release/$@ .";
        let (include, fetch) = if self.is_checkout {
            ("crates/bt-ffi/include", BUILD)
        } else {
            ("include", "cp \"$(BTLAB)/lib/$@\" .")
        };
        Ok(vec![
            ("@INCLUDE@", include.to_owned()),
            ("@FETCH@", fetch.to_owned()),
            ("@BTLAB@", path),
        ])
    }
}
