//! The line that a long build keeps up to date on a terminal, and erases when it is done.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A shorter build shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

#[derive(PartialEq)]
pub enum Line {
    Blank,
    Shown,
    /// The terminal now belongs to the result, or to the program.
    Finished,
}

/// Shows the `phase` that the build is in, until `finish` is called.
pub fn show(phase: impl Fn() -> &'static str) {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if !io::stderr().is_terminal() || is_dumb {
        return;
    }
    let start = Instant::now();
    thread::sleep(PATIENCE);
    loop {
        let mut line = lock();
        if *line == Line::Finished {
            return;
        }
        let text = format!("{ERASE_LINE}mlc: {} ({} s)", phase(), start.elapsed().as_secs());
        let _ = io::stderr().write_all(text.as_bytes());
        *line = Line::Shown;
        drop(line);
        thread::sleep(INTERVAL);
    }
}

/// Makes way for a report. The line is not drawn again while the result is held.
pub fn erase() -> MutexGuard<'static, Line> {
    let mut line = lock();
    if *line == Line::Shown {
        let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        *line = Line::Blank;
    }
    line
}

pub fn finish() {
    *erase() = Line::Finished;
}

fn lock() -> MutexGuard<'static, Line> {
    static LINE: Mutex<Line> = Mutex::new(Line::Blank);
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}
