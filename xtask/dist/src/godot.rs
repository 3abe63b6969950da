//! The Godot addon.

use std::fs;
use std::path::PathBuf;

use crate::Result;
use crate::bundle::Bundle;
use crate::platform::{Platform, root, target_folder};

const FOLDER: &str = "addons/btlab";

pub(crate) fn run(into: Option<PathBuf>) -> Result<PathBuf> {
    if let Some(project) = into.as_ref().filter(|project| !project.join("project.godot").is_file())
    {
        return Err(format!("`{}` has no project.godot", project.display()).into());
    }
    let addon = addon(&[Platform::here()])?;
    let Some(project) = into else {
        let path = target_folder()?.join("release/btlab-godot.zip");
        return addon.write_zip(&path).map(|()| path);
    };
    addon.write_into(&project)?;
    // Without this list, Godot's first import aborts if it has no window.
    let list = project.join(".godot/extension_list.cfg");
    if !list.exists() {
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(list, "res://addons/btlab/btlab.gdextension\n")?;
    }
    Ok(project.join(FOLDER))
}

/// Builds the addon's library and the `btlab` command for each platform.
pub(crate) fn addon(platforms: &[Platform]) -> Result<Bundle> {
    let mut addon = Bundle::licensed(FOLDER)?;
    addon.add("addons", &root().join("crates/bt-godot").join(FOLDER))?;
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
