//! Runs a lesson in a terminal.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use bt_lab::imitate::CaseBase;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue, style};
use tower_defense::{Key, Lesson};

const FRAME: Duration = Duration::from_millis(50);

/// Restores the terminal when it is dropped, however the lesson ends.
struct RestoreTerminal;

impl Drop for RestoreTerminal {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), EnableLineWrap, cursor::Show, LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

/// Runs a lesson until the teacher quits. It calls `save` every second, because the terminal may be
/// closed at any time.
pub(crate) fn run(lesson: &mut Lesson, mut save: impl FnMut(&CaseBase)) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    let _restore = RestoreTerminal;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, DisableLineWrap)?;
    let mut next_save = Instant::now();
    loop {
        let next_frame = Instant::now() + FRAME;
        if next_frame > next_save {
            save(lesson.cases());
            next_save = next_frame + Duration::from_secs(1);
        }
        lesson.advance();
        show(&lesson.screen())?;
        while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            let Event::Key(key) = event::read()? else { continue };
            lesson.press(match key.code {
                _ if key.kind == KeyEventKind::Release => continue,
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                    return Ok(());
                }
                KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char(sign) => Key::Char(sign.to_ascii_lowercase()),
                KeyCode::Left => Key::Arrow([-1.0, 0.0]),
                KeyCode::Right => Key::Arrow([1.0, 0.0]),
                KeyCode::Up => Key::Arrow([0.0, -1.0]),
                KeyCode::Down => Key::Arrow([0.0, 1.0]),
                _ => continue,
            });
        }
    }
}

fn show(lines: &[String]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for (row, line) in (0..).zip(lines) {
        queue!(out, cursor::MoveTo(0, row), style::Print(line), Clear(ClearType::UntilNewLine))?;
    }
    out.flush()
}
