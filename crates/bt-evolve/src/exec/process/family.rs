//! A process together with all that it starts, which end when it is dropped or btlab dies.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// How often a process that is expected to end is looked at.
const POLL: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(super) struct Family {
    child: Child,
    guard: Option<Guard>,
}

impl Family {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let (child, guard) = Guard::spawn(command)?;
        Ok(Self { child, guard: Some(guard) })
    }

    /// Returns how the first process has ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Waits for the first process to end by itself until a deadline, and returns how it has. Then it kills all.
    pub(super) fn end_by(&mut self, deadline: Instant) -> Option<ExitStatus> {
        while self.status().is_none() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
        let status = self.status();
        self.guard = None;
        // It may have left its group.
        _ = self.child.kill();
        _ = self.child.wait();
        status
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end_by(Instant::now());
    }
}

/// A shell that leads the game's process group, and kills that group when it reads a line or its input ends. The system
/// ends that input however btlab dies. The group also keeps a terminal's Ctrl-C from the game.
#[cfg(unix)]
#[derive(Debug)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        let guard =
            Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok((command.process_group(guard.0.id() as i32).spawn()?, guard))
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        use std::io::Write;

        // Closing the pipe would not do, because a fork of this process may hold it open.
        self.0.stdin.iter_mut().for_each(|input| _ = input.write_all(b"\n"));
        _ = self.0.wait();
    }
}

/// A job object, whose processes the system kills when its last handle is closed.
#[cfg(windows)]
#[derive(Debug)]
struct Guard {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Guard {
    fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        /// Keeps a console's Ctrl-C from the game.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

        let mut limits = win32job::ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = win32job::Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let assigned = job.assign_process(child.as_raw_handle() as isize);
        assigned.map_err(io::Error::other).inspect_err(|_| _ = child.kill())?;
        Ok((child, Self { _job: job }))
    }
}
