//! Collects what a game's processes print.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, PipeReader, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::lock;
use crate::protocol::Error;

/// The most that is added to one file, and the most that waits for a file.
const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_WAITING_BYTES: usize = 1 << 20;

/// A longer line is broken.
const MAX_LINE_BYTES: u64 = 1000;

/// How many of a process's last lines an error quotes.
const QUOTED_LINES: usize = 20;

/// How long the output of a process that has ended may take to arrive.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

/// Where a game's output goes, and what a user is told about its processes. Clones share the log.
///
/// ```
/// let log = bt_evolve::GameLog::new(|notice| eprintln!("{notice}"));
/// ```
#[derive(Clone)]
pub struct GameLog {
    sink: Arc<Mutex<Sink>>,
    notify: Arc<dyn Fn(&str) + Send + Sync>,
}

#[derive(Default)]
struct Sink {
    file: Option<File>,
    written: usize,
    /// The output from before there was a file.
    waiting: Vec<u8>,
    processes: usize,
}

impl GameLog {
    /// The name of the log in a run folder.
    pub const FILE_NAME: &str = "game.log";

    /// `notify` gets the few lines that a user should see at once, such as the command when it is started.
    pub fn new(notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { sink: Arc::default(), notify: Arc::new(notify) }
    }

    /// Adds the output from now on to the log in a run folder, after any that has had no file to go to.
    pub fn write_into(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        let file = File::options().create(true).append(true).open(&path);
        let sink = &mut *lock(&self.sink);
        (sink.file, sink.written) = (Some(file.map_err(|cause| Error::Io(path, cause))?), 0);
        let waiting = std::mem::take(&mut sink.waiting);
        sink.write(&waiting);
        Ok(())
    }

    /// Stops writing to the file.
    pub fn close_file(&self) {
        lock(&self.sink).file = None;
    }

    /// Adds a line of btlab's own.
    pub(super) fn record(&self, text: &str) {
        lock(&self.sink).write(format!("[btlab] {text}\n").as_bytes());
    }

    /// Tells the user a line, and adds it.
    pub(super) fn announce(&self, text: &str) {
        self.record(text);
        (self.notify)(text);
    }

    /// Reads the output of a new process on a thread of its own, so that the process never waits for that.
    pub(super) fn follow(&self, pipe: PipeReader) -> std::io::Result<Output> {
        let (sink, last_lines) = (self.sink.clone(), Arc::<Mutex<VecDeque<Vec<u8>>>>::default());
        let number = {
            let mut sink = lock(&sink);
            sink.processes += 1;
            sink.processes
        };
        let ((running, ended), lines) = (mpsc::channel::<()>(), last_lines.clone());
        std::thread::Builder::new().spawn(move || {
            let (_running, mut pipe, mut line) = (running, BufReader::new(pipe), Vec::new());
            while pipe
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|count| count > 0)
            {
                let text = line.trim_ascii_end();
                lock(&sink).write(&[format!("[{number}] ").as_bytes(), text, b"\n"].concat());
                let mut lines = lock(&lines);
                if lines.len() == QUOTED_LINES {
                    lines.pop_front();
                }
                lines.push_back(std::mem::take(&mut line));
            }
        })?;
        Ok(Output { number, last_lines, ended })
    }
}

impl Sink {
    /// A log that cannot be written does not stop a run.
    fn write(&mut self, bytes: &[u8]) {
        match &mut self.file {
            Some(file) if self.written < MAX_FILE_BYTES => {
                _ = file.write_all(bytes);
                self.written += bytes.len();
                if self.written >= MAX_FILE_BYTES {
                    _ = writeln!(
                        file,
                        "[btlab] the log ends here, after {} MiB",
                        MAX_FILE_BYTES >> 20
                    );
                }
            }
            None if self.waiting.len() < MAX_WAITING_BYTES => self.waiting.extend(bytes),
            _ => {}
        }
    }
}

impl fmt::Debug for GameLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameLog").finish_non_exhaustive()
    }
}

/// The output of one process.
#[derive(Debug)]
pub(super) struct Output {
    /// The number with which its lines begin in the log.
    pub number: usize,
    last_lines: Arc<Mutex<VecDeque<Vec<u8>>>>,
    /// It is disconnected once all has been read.
    ended: mpsc::Receiver<()>,
}

impl Output {
    /// Waits for the rest of the output of a process that has ended.
    pub(super) fn drain(&self) {
        _ = self.ended.recv_timeout(LAST_OUTPUT);
    }

    /// The last lines, without the characters that could steer a terminal.
    pub(super) fn last_lines(&self) -> Vec<String> {
        let shown = |line: &Vec<u8>| {
            String::from_utf8_lossy(line).trim_end().replace(char::is_control, " ")
        };
        lock(&self.last_lines).iter().map(shown).collect()
    }
}
