//! The Godot addon.

use std::path::PathBuf;

use crate::Result;
use crate::bundle::Bundle;
use crate::notices::{self, NOTICES};
use crate::platform::{Platform, root, target_folder};

pub(crate) const ZIP: &str = "btlab-godot.zip";
const EXTENSIONS: &str = "extension_list.cfg";
const FOLDER: &str = "addons/btlab";

pub(crate) fn run(into: Option<PathBuf>) -> Result<PathBuf> {
    if let Some(project) = into.as_ref().filter(|project| !project.join("project.godot").is_file())
    {
        return Err(format!("`{}` has no project.godot", project.display()).into());
    }
    let mut addon = addon(&[Platform::here()], notices::text()?)?;
    let Some(project) = into else {
        let path = target_folder()?.join("release").join(ZIP);
        return addon.write_zip(&path).map(|()| path);
    };
    // Without this list, Godot's first import aborts if it has no window.
    if !project.join(".godot").join(EXTENSIONS).exists() {
        addon.add(".godot", &root().join("crates/bt-lab/starters/godot").join(EXTENSIONS))?;
    }
    addon.write_into(&project)?;
    Ok(project.join(FOLDER))
}

/// Builds the addon's library and the `btlab` command for each platform.
pub(crate) fn addon(platforms: &[Platform], notices: String) -> Result<Bundle> {
    let mut addon = Bundle::licensed(FOLDER)?;
    addon.add("addons", &root().join("crates/bt-godot").join(FOLDER))?;
    addon.add_text(format!("{FOLDER}/{NOTICES}"), notices);
    for platform in platforms {
        let command = platform.build_command()?;
        let library = platform
            .build("--package bt-godot --features extension")?
            .join(platform.shared_library("bt_godot"));
        for file in [command, library] {
            addon.add(&format!("{FOLDER}/bin/{}", platform.name()), &file)?;
        }
    }
    Ok(addon)
}
