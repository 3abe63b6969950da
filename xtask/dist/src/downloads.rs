//! What a user without Rust downloads.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::bundle::Bundle;
use crate::notices::{self, NOTICES};
use crate::platform::{Platform, finish, output, root, target_folder};
use crate::{Result, godot};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const UNITY_PACKAGE: &str = "org.btlab.runtime";

pub(crate) fn run(targets: Vec<String>) -> Result<PathBuf> {
    let others = targets.into_iter().map(Platform::of);
    let platforms = [Ok(Platform::here())].into_iter().chain(others).collect::<Result<Vec<_>>>()?;
    let out = emptied(target_folder()?.join("dist"))?;
    let (python, mut unity, notices) = (python()?, unity_package()?, notices::text()?);
    unity.add_text(format!("{UNITY_PACKAGE}/{NOTICES}"), notices.clone());
    for platform in &platforms {
        let (command, name) =
            (platform.build_command()?, format!("btlab-{VERSION}-{}", platform.name()));
        let mut bundle = Bundle::licensed(&name)?;
        bundle.add(&name, &command)?;
        add_sources(&mut bundle, &name)?;
        bundle.add_text(format!("{name}/{NOTICES}"), notices.clone());
        let library = add_c_library(&mut bundle, &name, platform)?;
        bundle.write_zip(&out.join(format!("{name}.zip")))?;

        unity.add(&format!("{UNITY_PACKAGE}/Plugins/{}", platform.arch), &library)?;
        wheel(platform, &python, &command, &notices, &out)?;
    }
    unity.write_into(&out)?;
    godot::addon(&platforms, notices)?.write_zip(&out.join(godot::ZIP))?;
    Ok(out)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    _ = fs::remove_dir_all(&folder);
    Ok(fs::create_dir_all(&folder).map(|()| folder)?)
}

/// The docs link into the code, and a new game in Rust is built from it, so all of the checkout goes along.
fn add_sources(bundle: &mut Bundle, name: &str) -> Result<()> {
    for file in output(Command::new("git").args(["ls-files", "-z"]))?.split_terminator('\0') {
        let folder =
            file.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("/{folder}"));
        bundle.add(&format!("{name}/source{folder}"), &root().join(file))?;
    }
    Ok(())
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
fn wheel(
    platform: &Platform,
    python: &Path,
    command: &Path,
    notices: &str,
    out: &Path,
) -> Result<()> {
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
    scripts.add_text(format!("btlab-{VERSION}.dist-info/{NOTICES}"), notices.to_owned());
    scripts.write_into(&unpacked)?;
    tool("pack", &unpacked, out)
}
