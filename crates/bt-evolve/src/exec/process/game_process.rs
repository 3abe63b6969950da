//! One running copy of a game, and btlab's end of its connection.

use std::io::{self, BufReader, ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bt_world::Failure;
use bt_world::protocol::{self, ADDRESS_VARIABLE, Declaration, SECRET_VARIABLE};

use super::family::Family;
use super::listener::Listener;
use super::log::Output;
use super::{GameLog, Launch};

/// How often the clock and the process are looked at while btlab waits for a connection, and for a message.
const CONNECTION_POLL: Duration = Duration::from_millis(2);
const MESSAGE_POLL: Duration = Duration::from_millis(50);

/// How long a game has to end by itself, and so to write out what it has buffered.
const GRACE: Duration = Duration::from_secs(1);

/// After this long, the user is told that btlab is waiting for the game.
const SLOW_START: Duration = Duration::from_secs(10);

/// How often a game is started if it ends before its hello for what may be no fault of its own.
const START_ATTEMPTS: usize = 4;

/// A game that has said hello.
#[derive(Debug)]
pub(crate) struct GameProcess {
    program: Program,
    stream: BufReader<TcpStream>,
    pub declaration: Declaration,
    pub(super) is_welcomed: bool,
}

#[derive(Debug)]
struct Program {
    family: Family,
    output: Output,
}

/// Why a process is of no further use.
pub(super) enum Trouble {
    /// It has ended, or has closed the connection.
    Gone,
    Late,
    /// btlab no longer wants its answer.
    Unwanted,
    /// It has reported a failure, or has sent nonsense.
    Other(String),
}

impl From<io::Error> for Trouble {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::Late,
            ErrorKind::InvalidData => Self::Other(cause.to_string()),
            _ => Self::Gone,
        }
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Other(failure.to_string())
    }
}

impl GameProcess {
    /// Starts the game, and reads its hello. `has_worked` says that it has been started before. A failure is fatal.
    pub(crate) fn start(launch: &Launch, log: &GameLog, has_worked: bool) -> Result<Self, Failure> {
        if !has_worked {
            log.announce(&format!(
                "starting the game with `{launch}` in {}",
                launch.folder.display()
            ));
        }
        let cannot = |cause: String| {
            Failure::fatal(format!("cannot start the game with `{launch}`: {cause}"))
        };
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut listener = Listener::new().map_err(|cause| cannot(cause.to_string()))?;
            let spawned = Program::spawn(launch, log, &listener);
            let mut program =
                spawned.map_err(|cause| cannot(format!("{cause}\nhelp: {}", launch.advice())))?;
            let trouble = match program.meet(&mut listener, launch, log) {
                Ok((stream, declaration)) => {
                    return Ok(Self { program, stream, declaration, is_welcomed: false });
                }
                Err(trouble) => trouble,
            };
            let is_gone = matches!(trouble, Trouble::Gone);
            let late = format!(
                "it has not said hello within {} s (`world.startup_seconds`)",
                launch.startup.as_secs_f64()
            );
            let (cause, was_killed) = program.end(trouble, late, "before its hello");
            if !(is_gone && (has_worked || was_killed)) || attempts == START_ATTEMPTS {
                let secret = if listener.has_refused {
                    ", and a connection did not begin with the secret"
                } else {
                    ""
                };
                return Err(cannot(format!("{cause}{secret}{}", program.quote())));
            }
        }
    }

    pub(super) fn has_ended(&mut self) -> bool {
        self.program.family.status().is_some()
    }

    /// Sends some messages, and waits for one for as long as that `is_wanted`.
    pub(super) fn exchange(
        &mut self,
        messages: &str,
        timeout: Duration,
        is_wanted: &AtomicBool,
    ) -> Result<Vec<u8>, Trouble> {
        let deadline = Instant::now() + timeout;
        self.stream.get_mut().write_all(messages.as_bytes())?;
        self.program.receive(&mut self.stream, deadline, || is_wanted.load(Ordering::Relaxed))
    }

    /// Ends a process that has failed in a trial. It returns its number in the log, the cause and its last output.
    pub(super) fn fail(mut self, trouble: Trouble, timeout: Duration) -> (usize, String, String) {
        self.hang_up();
        let late = format!(
            "the game has taken longer than {} s (`world.timeout_seconds`)",
            timeout.as_secs_f64()
        );
        let (cause, _) = self.program.end(trouble, late, "during the trial");
        (self.program.output.number, cause, self.program.quote())
    }

    /// Tells the game that it is no longer needed.
    pub(super) fn hang_up(&self) {
        _ = self.stream.get_ref().shutdown(Shutdown::Both);
    }

    /// Ends some processes, which share one period of grace.
    pub(crate) fn end_all(processes: impl IntoIterator<Item = Self>) {
        let (processes, deadline) = (Vec::from_iter(processes), Instant::now() + GRACE);
        processes.iter().for_each(Self::hang_up);
        for Self { mut program, .. } in processes {
            program.family.end_by(deadline);
            program.output.drain();
        }
    }
}

impl Program {
    fn spawn(launch: &Launch, log: &GameLog, listener: &Listener) -> io::Result<Self> {
        let (mut command, (reader, writer)) = (launch.command(), io::pipe()?);
        command
            .env(ADDRESS_VARIABLE, listener.address()?.to_string())
            .env(SECRET_VARIABLE, &listener.secret);
        // Python would otherwise hold back its last output, and lose it in a crash.
        command.env("PYTHONUNBUFFERED", "1");
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        Ok(Self { family: Family::spawn(command)?, output: log.follow(reader)? })
    }

    /// Waits for the connection, and for the hello on it.
    fn meet(
        &mut self,
        listener: &mut Listener,
        launch: &Launch,
        log: &GameLog,
    ) -> Result<(BufReader<TcpStream>, Declaration), Trouble> {
        let (began, mut has_told) = (Instant::now(), false);
        let stream = loop {
            if let Some(stream) = listener.poll() {
                break stream;
            } else if self.family.status().is_some() {
                return Err(Trouble::Gone);
            } else if began.elapsed() > launch.startup {
                return Err(Trouble::Late);
            } else if began.elapsed() > SLOW_START && !std::mem::replace(&mut has_told, true) {
                let last = self
                    .output
                    .last_lines()
                    .pop()
                    .map(|line| format!("; it has last printed: {}", line.trim()));
                log.announce(&format!(
                    "waiting for the game to connect{}",
                    last.unwrap_or_default()
                ));
            }
            std::thread::sleep(CONNECTION_POLL);
        };
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(MESSAGE_POLL))?;
        stream.set_write_timeout(Some(launch.timeout))?;
        let (mut stream, deadline) =
            (BufReader::with_capacity(1 << 16, stream), began + launch.startup);
        if !self.receive(&mut stream, deadline, || true)?.trim_ascii().is_empty() {
            return Err(Trouble::Other("the secret must stand on a line of its own".to_owned()));
        }
        let declaration = protocol::read_hello(&self.receive(&mut stream, deadline, || true)?)?;
        Ok((stream, declaration))
    }

    fn receive(
        &mut self,
        stream: &mut BufReader<TcpStream>,
        deadline: Instant,
        is_wanted: impl Fn() -> bool,
    ) -> Result<Vec<u8>, Trouble> {
        let mut line = Vec::new();
        loop {
            match protocol::read_line(&mut Punctual { stream, deadline }, &mut line)
                .map_err(Trouble::from)
            {
                // A process that the game has started may keep the connection open.
                Err(Trouble::Late) if self.family.status().is_some() => return Err(Trouble::Gone),
                Err(Trouble::Late) if !is_wanted() => return Err(Trouble::Unwanted),
                Err(Trouble::Late) if Instant::now() < deadline => {}
                read => return read.map(|()| line),
            }
        }
    }

    /// Ends it. Returns what went wrong, and whether a signal from elsewhere had ended it.
    fn end(&mut self, trouble: Trouble, if_late: String, when: &str) -> (String, bool) {
        let grace = if matches!(trouble, Trouble::Late) { Duration::ZERO } else { GRACE };
        let status = self.family.end_by(Instant::now() + grace);
        self.output.drain();
        let cause = match (trouble, status) {
            (Trouble::Gone, Some(status)) => format!("the game has ended {when} ({status})"),
            (Trouble::Gone, None) => format!("the game has closed the connection {when}"),
            (Trouble::Late | Trouble::Unwanted, _) => if_late,
            (Trouble::Other(cause), _) => cause,
        };
        (cause, status.is_some_and(|status| status.code().is_none()))
    }

    /// Its last output, to follow an error's first line.
    fn quote(&self) -> String {
        let lines =
            String::from_iter(self.output.last_lines().iter().map(|line| format!("\n  | {line}")));
        if lines.is_empty() {
            "\nThe game has printed nothing.".to_owned()
        } else {
            format!("\nThe game's last output was:{lines}")
        }
    }
}

/// A stream that times out at a deadline, even if a game keeps sending a few bytes at a time.
struct Punctual<'a> {
    stream: &'a mut BufReader<TcpStream>,
    deadline: Instant,
}

impl io::Read for Punctual<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl io::BufRead for Punctual<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if Instant::now() > self.deadline {
            Err(ErrorKind::TimedOut.into())
        } else {
            self.stream.fill_buf()
        }
    }

    fn consume(&mut self, amount: usize) {
        self.stream.consume(amount);
    }
}
