//! Files that go together into a zip or a folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Result;
use crate::platform::root;

/// Each file's bytes, by its name in the bundle.
#[derive(Default)]
pub(crate) struct Bundle(BTreeMap<String, Vec<u8>>);

impl Bundle {
    /// Starts with the licences, in a folder of the bundle.
    pub(crate) fn licensed(folder: &str) -> Result<Self> {
        let mut bundle = Self::default();
        ["LICENSE-MIT", "LICENSE-APACHE"]
            .into_iter()
            .try_for_each(|name| bundle.add(folder, &root().join(name)))?;
        Ok(bundle)
    }

    /// Puts a file, or a folder with all that it holds, into a folder of the bundle.
    pub(crate) fn add(&mut self, folder: &str, from: &Path) -> Result<()> {
        for entry in walkdir::WalkDir::new(from) {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path
                    .strip_prefix(from.parent().unwrap_or(from))?
                    .to_string_lossy()
                    .replace('\\', "/");
                self.0.insert(format!("{folder}/{name}"), fs::read(&path)?);
            }
        }
        Ok(())
    }

    pub(crate) fn add_text(&mut self, name: String, text: String) {
        self.0.insert(name, text.into_bytes());
    }

    pub(crate) fn write_zip(self, path: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(File::create(path)?);
        for (name, bytes) in self.0 {
            let mode = mode(&name, &bytes);
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&bytes)?;
        }
        Ok(zip.finish().map(drop)?)
    }

    pub(crate) fn write_into(self, folder: &Path) -> Result<()> {
        for (name, bytes) in self.0 {
            let path = folder.join(&name);
            path.parent().map(fs::create_dir_all).transpose()?;
            // A running editor keeps the old library, which must not change under it.
            _ = fs::remove_file(&path);
            fs::write(&path, &bytes)?;
            #[cfg(unix)]
            fs::set_permissions(
                path,
                std::os::unix::fs::PermissionsExt::from_mode(mode(&name, &bytes)),
            )?;
        }
        Ok(())
    }
}

/// The command and scripts may be run. A checkout on Windows has no modes that could be copied.
fn mode(name: &str, bytes: &[u8]) -> u32 {
    if name.ends_with("/btlab") || bytes.starts_with(b"#!/") { 0o755 } else { 0o644 }
}
