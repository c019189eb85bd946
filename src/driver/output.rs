//! Writes results so that a failed or interrupted build changes nothing and leaves nothing.
//!
//! A file is made in a scratch folder beside its destination, then renamed into place.

use super::error::{Result, cannot};
use super::progress;
use super::scratch::Scratch;
use crate::files::{folder_of, is_same_file};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that is about to be written.
pub struct Output {
    destination: PathBuf,
    /// Whether the destination is a device or pipe, which must be written rather than replaced.
    is_stream: bool,
}

impl Output {
    /// Refuses a destination that cannot or must not be written.
    pub fn new(destination: PathBuf, inputs: &[PathBuf]) -> Result<Self> {
        let refuse = |reason: &str| format!("cannot write `{}`: {reason}", destination.display());
        let folder = folder_of(&destination);
        if inputs.iter().any(|input| is_same_file(input, &destination)) {
            Err(refuse("it is one of the inputs; choose another name with -o"))?;
        } else if destination.is_dir() {
            Err(refuse("it is a folder; choose another name with -o"))?;
        } else if !folder.is_dir() {
            Err(refuse(&format!("the folder `{}` does not exist", folder.display())))?;
        }
        // /dev/stdout is a link, and may well lead to a plain file.
        let is_stream = destination.exists() && (!destination.is_file() || folder == "/dev");
        Ok(Self { destination, is_stream })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.create(|file, _| Ok(fs::write(file, bytes).map_err(self.cannot_write())?))
    }

    /// Calls `make` with the file to create and a folder for anything else that it needs.
    pub fn create(&self, make: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<()> {
        let folder =
            if self.is_stream { std::env::temp_dir() } else { folder_of(&self.destination).into() };
        let scratch = Scratch::new(&folder).map_err(self.cannot_write())?;
        let file = scratch.path().join("output");
        make(&file, scratch.path())?;
        Ok(self.install(&file).map_err(self.cannot_write())?)
    }

    fn install(&self, file: &Path) -> io::Result<()> {
        if self.is_stream {
            progress::finish();
            io::copy(&mut File::open(file)?, &mut File::create(&self.destination)?).map(drop)
        } else {
            fs::rename(file, &self.destination)
        }
    }

    fn cannot_write(&self) -> impl FnOnce(io::Error) -> String {
        cannot("write", &self.destination)
    }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    progress::finish();
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result.map_err(cannot("write", Path::new("<stdout>")))?),
    }
}

/// Writes lines to standard error, where a failure could not be reported anyway.
pub fn report(text: &str) {
    let _line = progress::erase();
    let _ = writeln!(io::stderr(), "{}", text.trim_end());
}
