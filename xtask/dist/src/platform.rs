//! A system to build for, and the names that it gives to programs and libraries.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;

/// The checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is two folders down")
}

/// Cargo's folder for all builds, in which this program is `release/pack`.
pub(crate) fn target_folder() -> Result<PathBuf> {
    Ok(std::env::current_exe()?
        .ancestors()
        .nth(2)
        .ok_or("this program is in no folder")?
        .to_owned())
}

pub(crate) fn finish(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .map_err(|cause| format!("cannot run {}: {cause}", command.get_program().display()))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} has failed").into()) }
}

/// Runs a command in the checkout, and returns what it has printed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.current_dir(root()).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} has failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

pub(crate) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub(crate) struct Platform {
    /// It is `None` for this machine.
    triple: Option<String>,
    pub os: &'static str,
    pub arch: String,
}

impl Platform {
    pub(crate) fn here() -> Self {
        Self { triple: None, os: OS, arch: ARCH.to_owned() }
    }

    pub(crate) fn of(triple: String) -> Result<Self> {
        let systems = [("-linux-gnu", "linux"), ("-windows-", "windows"), ("-darwin", "macos")];
        let os = systems.into_iter().find(|(part, _)| triple.contains(part));
        let (_, os) =
            os.ok_or_else(|| format!("`{triple}` is no target for Linux, Windows or macOS"))?;
        Ok(Self { arch: triple.split('-').take(1).collect(), triple: Some(triple), os })
    }

    pub(crate) fn name(&self) -> String {
        format!("{}-{}", self.os, self.arch)
    }

    /// Prepares a build for another system than this one.
    fn cross(&self, verb: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args([".ci/cross", self.triple.as_deref().unwrap_or_default(), verb])
            .current_dir(root());
        command
    }

    /// Builds some packages in release mode, and returns the folder of the results.
    pub(crate) fn build(&self, words: &str) -> Result<PathBuf> {
        let mut cargo = cargo();
        cargo.arg("build").current_dir(root());
        let mut command = if self.triple.is_some() { self.cross("build") } else { cargo };
        finish(
            command
                .args(["--release", "--locked", "--target-dir"])
                .arg(target_folder()?)
                .args(words.split(' ')),
        )?;
        Ok(target_folder()?.join(self.triple.as_deref().unwrap_or_default()).join("release"))
    }

    /// Prepares a build by maturin, which is a module of this Python.
    pub(crate) fn maturin(&self, python: &Path) -> Command {
        let mut command = Command::new(python);
        if self.triple.is_some() {
            command = self.cross("maturin");
            command.arg(python);
        }
        command.args(["-m", "maturin", "build", "--release", "--locked"]).current_dir(root());
        command
    }

    /// Builds the `btlab` command, and returns its file.
    pub(crate) fn build_command(&self) -> Result<PathBuf> {
        let name = if self.os == "windows" { "btlab.exe" } else { "btlab" };
        Ok(self.build("--package bt-lab --bin btlab")?.join(name))
    }

    pub(crate) fn shared_library(&self, name: &str) -> String {
        match self.os {
            "windows" => format!("{name}.dll"),
            "macos" => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }

    /// The files that a linker takes: the static library, and on Windows the import library of the shared one.
    pub(crate) fn linked_libraries(&self, name: &str) -> Vec<String> {
        match self
            .triple
            .as_ref()
            .map_or(cfg!(target_env = "msvc"), |triple| triple.ends_with("msvc"))
        {
            true => vec![format!("{name}.lib"), format!("{name}.dll.lib")],
            false if self.os == "windows" => {
                vec![format!("lib{name}.a"), format!("lib{name}.dll.a")]
            }
            false => vec![format!("lib{name}.a")],
        }
    }
}
