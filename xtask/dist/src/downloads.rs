//! What a user without Rust downloads.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::bundle::Bundle;
use crate::platform::{Platform, finish, root, target_folder};
use crate::{Result, godot};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const UNITY_PACKAGE: &str = "org.btlab.runtime";

pub(crate) fn run(targets: Vec<String>) -> Result<PathBuf> {
    let others = targets.into_iter().map(Platform::of);
    let platforms = [Ok(Platform::here())].into_iter().chain(others).collect::<Result<Vec<_>>>()?;
    let out = emptied(target_folder()?.join("dist"))?;
    let (python, mut unity) = (python()?, unity_package()?);
    for platform in &platforms {
        let (command, name) =
            (platform.build_command()?, format!("btlab-{VERSION}-{}", platform.name()));
        let mut bundle = Bundle::licensed(&name)?;
        bundle.add(&name, &command)?;
        for file in ["README.md", "CHANGELOG.md", "docs"] {
            bundle.add(&name, &root().join(file))?;
        }
        for package in ["crates/bt-ffi", "crates/bt-python"] {
            bundle.add(&format!("{name}/{package}"), &root().join(package).join("README.md"))?;
        }
        let library = add_c_library(&mut bundle, &name, platform)?;
        bundle.write_zip(&out.join(format!("{name}.zip")))?;

        unity.add(&format!("{UNITY_PACKAGE}/Plugins/{}", platform.arch), &library)?;
        wheel(platform, &python, &command, &out)?;
    }
    unity.write_into(&out)?;
    godot::addon(&platforms)?.write_zip(&out.join(format!("btlab-godot-{VERSION}.zip")))?;
    Ok(out)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    _ = fs::remove_dir_all(&folder);
    Ok(fs::create_dir_all(&folder).map(|()| folder)?)
}

/// Adds the library without and with evolution, and returns the file of the latter's shared form.
fn add_c_library(bundle: &mut Bundle, name: &str, platform: &Platform) -> Result<PathBuf> {
    let mut shared = PathBuf::new();
    for folder in ["include", "csharp"] {
        bundle.add(name, &root().join("crates/bt-ffi").join(folder))?;
    }
    for (folder, words) in
        [("lib-play-only", "--package bt-ffi --no-default-features"), ("lib", "--package bt-ffi")]
    {
        let built = platform.build(words)?;
        shared = built.join(platform.shared_library("bt_ffi"));
        for file in platform
            .linked_libraries("bt_ffi")
            .iter()
            .map(|file| built.join(file))
            .chain([shared.clone()])
        {
            bundle.add(&format!("{name}/{folder}"), &file)?;
        }
    }
    Ok(shared)
}

/// The package without its libraries.
fn unity_package() -> Result<Bundle> {
    let mut package = Bundle::licensed(UNITY_PACKAGE)?;
    package.add(&format!("{UNITY_PACKAGE}/Runtime"), &root().join("crates/bt-ffi/csharp"))?;
    package.add_text(
        format!("{UNITY_PACKAGE}/Runtime/BtLab.asmdef"),
        "{ \"name\": \"BtLab\" }\n".to_owned(),
    );
    let manifest = format!(
        r#"{{
  "name": "{UNITY_PACKAGE}",
  "version": "{VERSION}",
  "displayName": "btlab",
  "description": "Runs and evolves behavior trees",
  "license": "MIT OR Apache-2.0"
}}
"#
    );
    package.add_text(format!("{UNITY_PACKAGE}/package.json"), manifest);
    Ok(package)
}

/// Makes a virtual environment with the tools for wheels, and returns its Python.
fn python() -> Result<PathBuf> {
    let (system, scripts) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let folder = target_folder()?.join("dist-python");
    finish(Command::new(system).args(["-m", "venv"]).arg(&folder))?;
    let python = folder.join(scripts).join("python");
    finish(Command::new(&python).args([
        "-m",
        "pip",
        "install",
        "--quiet",
        "maturin>=1.9,<2",
        "wheel",
    ]))?;
    Ok(python)
}

/// Builds the package, and adds the command to it as a script, which pip puts on the path.
fn wheel(platform: &Platform, python: &Path, command: &Path, out: &Path) -> Result<()> {
    let work = emptied(target_folder()?.join("dist-wheel"))?;
    finish(
        platform
            .maturin(python)
            .args(["--manifest-path", "crates/bt-python/Cargo.toml", "--out"])
            .arg(&work),
    )?;
    let plain = fs::read_dir(&work)?.next().ok_or("maturin has written no wheel")??.path();
    let tool = |verb, from: &Path, to: &Path| {
        finish(Command::new(python).args(["-m", "wheel", verb]).arg(from).arg("-d").arg(to))
    };
    tool("unpack", &plain, &work)?;
    let (unpacked, mut scripts) = (work.join(format!("btlab-{VERSION}")), Bundle::default());
    scripts.add(&format!("btlab-{VERSION}.data/scripts"), command)?;
    scripts.write_into(&unpacked)?;
    tool("pack", &unpacked, out)
}
