//! Decides what a command's outputs may replace, and writes them.

mod kind;
mod record;

use std::fs;
use std::path::{Path, PathBuf};

use bt_chromosome::Document;
use bt_evolve::Error;
use bt_files::{Draft, resolve_path};

pub(crate) use kind::Kind;

use crate::support::output::warn;
use crate::support::path_error;
use crate::support::paths;
use record::Record;

/// The flag of every command that writes to a file that the user names.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct ForceFlag {
    /// Also replace a file of the same kind that was edited or made from something else. An input, a
    /// hand-written library and a file of another kind are never replaced
    #[arg(long)]
    force: bool,
}

/// The file that an output is to be written to.
pub(crate) struct Destination {
    pub path: PathBuf,
    kind: Kind,
    is_recognized: bool,
}

impl Destination {
    pub(crate) fn new(path: &Path, kind: Kind) -> Self {
        Self { path: path.to_owned(), kind, is_recognized: false }
    }

    /// Sets whether an existing file's name or content shows that it is an earlier output of the same sources.
    /// This is used when the file has no record.
    pub(crate) fn recognized(self, is_recognized: bool) -> Self {
        Self { is_recognized, ..self }
    }
}

/// Writes the outputs of one command. An output replaces only an unedited output of the same sources.
pub(crate) struct Writer {
    sources: Vec<PathBuf>,
    inputs: Vec<PathBuf>,
    flag: Option<ForceFlag>,
}

impl Writer {
    /// `sources` are the trees or the cases that the outputs are made from. `flag` is `None` where the command
    /// has none.
    pub(crate) fn new(sources: &[PathBuf], flag: impl Into<Option<ForceFlag>>) -> Self {
        let inputs = sources.iter().map(|source| Document::split_path(source).0).collect();
        Self { sources: sources.to_vec(), inputs, flag: flag.into() }
    }

    /// Adds files that the command reads, and so must never replace.
    pub(crate) fn protect(&mut self, inputs: &[PathBuf]) {
        self.inputs.extend_from_slice(inputs);
    }

    /// Checks a destination before its content is known, so that long work is not done in vain.
    pub(crate) fn check(&self, destination: &Destination) -> Result<(), Error> {
        self.would_replace(destination, None).map(drop)
    }

    /// Writes all of the outputs, or none of them.
    pub(crate) fn write(&self, outputs: &[(Destination, &[u8])]) -> Result<(), Error> {
        let mut replaces = Vec::new();
        for (index, (destination, bytes)) in outputs.iter().enumerate() {
            let path = &destination.path;
            if outputs[..index].iter().any(|(other, _)| paths::is_same_file(path, &other.path)) {
                return Err(path_error(path, "is named for two outputs", "give each its own file"));
            }
            replaces.push(self.would_replace(destination, Some(bytes))?);
        }
        let drafts = outputs.iter().zip(replaces).map(|((destination, bytes), replaces)| {
            let draft = if replaces { Draft::replacing } else { Draft::creating };
            draft(&destination.path, bytes)
        });
        Draft::commit_all(drafts.collect::<Result<_, _>>()?)?;
        for (Destination { path, .. }, bytes) in outputs {
            if let Err(error) = Record::new(path, &self.sources, bytes).write(path) {
                warn(format!("writing {} again may need --force: {error:#}", path.display()));
            }
        }
        Ok(())
    }

    /// Returns whether a file exists at the destination, and fails if that file must not be replaced.
    fn would_replace(&self, destination: &Destination, new: Option<&[u8]>) -> Result<bool, Error> {
        let (path, file) = (&destination.path, resolve_path(&destination.path));
        if self.inputs.iter().any(|input| paths::is_same_file(input, path)) {
            return Err(path_error(path, "is an input of this command too", "name another file"));
        }
        let Ok(metadata) = file.symlink_metadata() else { return Ok(false) };
        let read = || fs::read(&file).map_err(|cause| Error::Io(path.clone(), cause));
        let has = |bytes: &[u8]| {
            metadata.is_file()
                && metadata.len() == bytes.len() as u64
                && read().is_ok_and(|old| old == bytes)
        };
        if has(b"") || new.is_some_and(has) {
            return Ok(true);
        }
        let help = if self.flag.is_some() { "name another file" } else { "move it away first" };
        if !metadata.is_file() || !destination.kind.fits(&file) {
            let problem = format!("exists, and is not a {}", destination.kind.noun());
            return Err(path_error(path, &problem, help));
        }
        match (self.what_is_lost(destination, &read()?), self.flag) {
            (None, _) | (_, Some(ForceFlag { force: true })) => Ok(true),
            (Some(loss), Some(_)) => {
                Err(path_error(path, &loss, "name another file, or replace it with --force"))
            }
            (Some(loss), None) => Err(path_error(path, &loss, help)),
        }
    }

    /// Says why replacing a file with this content would lose something, if it would.
    fn what_is_lost(&self, destination: &Destination, old: &[u8]) -> Option<String> {
        let path = &destination.path;
        let current = Record::new(path, &self.sources, old);
        match Record::read(path) {
            None if destination.is_recognized => None,
            None => Some("exists, and is not known to be an earlier output of this command".into()),
            Some(record) if record.checksum != current.checksum => {
                Some("has been changed since a command wrote it".into())
            }
            Some(record) => {
                let other = record.sources.difference(&current.sources).next()?;
                let source = resolve_path(&resolve_path(path).with_file_name(other));
                Some(format!("was made from `{}`", paths::from_current(&source).display()))
            }
        }
    }
}
