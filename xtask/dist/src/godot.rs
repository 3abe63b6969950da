//! `cargo xtask godot`

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Builds the Godot addon for this machine, with the `btlab` command in it.
#[derive(Parser)]
#[command(bin_name = "cargo xtask godot")]
struct Cli {
    /// Put the addon into this Godot project [default: write btlab-godot.zip, to unpack into a project]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(written) => println!("wrote {}", written.display()),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn run(Cli { into }: Cli) -> Result<PathBuf> {
    let built = std::env::current_exe()?.parent().ok_or("this program is in no folder")?.to_owned();
    if let Some(project) = into.as_ref().filter(|project| !project.join("project.godot").is_file())
    {
        return Err(format!("`{}` has no project.godot", project.display()).into());
    }
    let files = build(&built)?;
    let Some(project) = into else {
        let path = built.join("btlab-godot.zip");
        let mut zip = ZipWriter::new(File::create(&path)?);
        for (name, from) in files {
            let mode = if name.contains("/bin/") { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            std::io::copy(&mut File::open(from)?, &mut zip)?;
        }
        return Ok(zip.finish().map(|_| path)?);
    };
    for (name, from) in files {
        let to = project.join(name);
        to.parent().map(fs::create_dir_all).transpose()?;
        // A running editor keeps the old library, which must not change under it.
        _ = fs::remove_file(&to);
        fs::copy(from, to)?;
    }
    // Without this list, Godot's first import aborts if it has no window.
    let list = project.join(".godot/extension_list.cfg");
    if !list.exists() {
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(list, "res://addons/btlab/btlab.gdextension\n")?;
    }
    Ok(project.join("addons/btlab"))
}

/// Returns each file's name in a project, and where it is now.
fn build(built: &Path) -> Result<Vec<(String, PathBuf)>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let words = "build --release --package bt-godot --package bt-lab --features bt-godot/extension --lib --bin btlab";
    let cargo = std::env::var_os("CARGO").unwrap_or("cargo".into());
    if !Command::new(cargo)
        .args(words.split(' '))
        .arg("--manifest-path")
        .arg(root.join("Cargo.toml"))
        .status()?
        .success()
    {
        return Err("the addon does not build".into());
    }
    let (home, mut files) = (root.join("crates/bt-godot"), Vec::new());
    for entry in walkdir::WalkDir::new(home.join("addons")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(&home)?.to_string_lossy().replace('\\', "/"), path));
        }
    }
    for name in [format!("{DLL_PREFIX}bt_godot{DLL_SUFFIX}"), format!("btlab{EXE_SUFFIX}")] {
        files.push((format!("addons/btlab/bin/{OS}-{ARCH}/{name}"), built.join(name)));
    }
    files.extend(
        ["LICENSE-MIT", "LICENSE-APACHE"]
            .map(|name| (format!("addons/btlab/{name}"), root.join(name))),
    );
    Ok(files)
}
