//! Gathers lines into phrases, from a terminal or from a pipe.

use crate::syntax;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const HISTORY_LENGTH: usize = 1000;

pub enum Line {
    Text(Vec<u8>),
    Interrupted,
    End,
}

pub struct Input {
    /// Present on a terminal.
    editor: Option<DefaultEditor>,
    /// What has been read, and is not yet part of a phrase.
    pending: Vec<u8>,
}

fn history_file() -> Option<PathBuf> {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("mlc");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

impl Input {
    pub fn new() -> Self {
        let editor = io::stdin().is_terminal().then(|| {
            let config = Config::builder().max_history_size(HISTORY_LENGTH).ok()?.build();
            let mut editor = DefaultEditor::with_config(config).ok()?;
            // The first session has no history, and any can do without.
            let _ = history_file().map(|file| editor.load_history(&file));
            Some(editor)
        });
        Self { editor: editor.flatten(), pending: Vec::new() }
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// The last phrase needs no `;;`. A pipe is read by `from_pipe`, since the program may read it too.
    pub fn next_phrase(&mut self, mut from_pipe: impl FnMut() -> Line) -> Option<Vec<u8>> {
        let mut may_be_complete = true;
        loop {
            if let Some(length) =
                may_be_complete.then(|| syntax::phrase_length(&self.pending)).flatten()
            {
                return Some(self.take(length));
            }
            match self.edit_line().unwrap_or_else(&mut from_pipe) {
                Line::Text(line) => {
                    may_be_complete = memchr::memmem::find(&line, b";;").is_some();
                    self.pending.extend(line.into_iter().chain([b'\n']));
                }
                Line::Interrupted => self.pending.clear(),
                Line::End => {
                    return syntax::has_tokens(&self.pending)
                        .then(|| self.take(self.pending.len()));
                }
            }
        }
    }

    /// Absent if there is no terminal.
    fn edit_line(&mut self) -> Option<Line> {
        let editor = self.editor.as_mut()?;
        if !syntax::has_tokens(&self.pending) {
            self.pending.clear();
        }
        Some(match editor.readline(if self.pending.is_empty() { "# " } else { "  " }) {
            Ok(line) => Line::Text(line.into_bytes()),
            Err(ReadlineError::Interrupted) => Line::Interrupted,
            Err(error) if is_garbled(&error) => Line::Interrupted,
            Err(_) => Line::End,
        })
    }

    /// Blanks that end the phrase's line go with it, so the next one starts on its first line.
    fn take(&mut self, length: usize) -> Vec<u8> {
        let phrase: Vec<u8> = self.pending.drain(..length).collect();
        if self.pending.trim_ascii().is_empty() {
            self.pending.clear();
        }
        if let Some(editor) = &mut self.editor {
            let _ = editor.add_history_entry(String::from_utf8_lossy(phrase.trim_ascii()));
            let _ = history_file().map(|file| editor.append_history(&file));
        }
        phrase
    }
}

/// Whether a line was not in UTF-8.
fn is_garbled(error: &ReadlineError) -> bool {
    matches!(error, ReadlineError::Io(cause) if cause.kind() == io::ErrorKind::InvalidData)
}
