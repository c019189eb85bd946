//! Folders for temporary files, which do not outlive the build.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io};

/// A private folder that is removed when it is dropped, or when a signal ends the process.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Self> {
        static WATCH_SIGNALS: Once = Once::new();
        WATCH_SIGNALS.call_once(clean_up_on_signals);
        Self::unwatched(parent)
    }

    /// One that a signal may leave behind.
    pub fn unwatched(parent: &Path) -> io::Result<Self> {
        let mut folders = scratch_folders();
        let folder = tempfile::Builder::new().prefix(".mlc-").tempdir_in(parent)?;
        folders.push(folder.path().to_path_buf());
        Ok(Self(folder))
    }

    /// An absolute path.
    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

fn scratch_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to end. While the result is held, no other folder can be made.
pub fn remove_scratch_folders() -> impl Drop {
    let folders = scratch_folders();
    for folder in folders.iter() {
        // A linker that is still running may add a file while the folder is being emptied.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    folders
}

fn clean_up_on_signals() {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ])
        .expect("these signals can be caught");
    std::thread::spawn(move || {
        // Once SIGXFSZ is caught, a write past the size limit is an ordinary error.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _folders = remove_scratch_folders();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
