//! A temporary folder in which to run the real `mlc` and what it builds.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use wait_timeout::ChildExt;

pub const MLC: &str = env!("CARGO_BIN_EXE_mlc");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const AARCH64: &str = "--target=aarch64-linux-gnu";
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Sandbox(tempfile::TempDir);

pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Makes the folder `runtime`, for `--runtime`.
    pub fn copy_runtime(&self) {
        run(self.command("cp").args(["-R", &format!("{REPOSITORY}/runtime"), "."]), b"").success();
    }

    /// The names in the folder, in order.
    pub fn files(&self) -> Vec<String> {
        entries(self.0.path()).iter().map(|path| file_name(path).to_string()).collect()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    /// Runs `mlc` with arguments that are separated by blanks.
    pub fn mlc(&self, arguments: &str) -> Outcome {
        run(self.command(MLC).args(arguments.split_whitespace()), b"")
    }

    /// Runs a line of shell, with `mlc` on the path.
    pub fn shell(&self, line: &str) -> Outcome {
        let folder = Path::new(MLC).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        run(self.command("sh").args(["-c", line]).env("PATH", path), b"")
    }
}

impl Outcome {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(&self) -> String {
        assert!(self.status.success(), "{}\n{}", self.status, self.stderr);
        String::from_utf8_lossy(&self.stdout).into()
    }

    /// The report of an `mlc` that must have refused.
    #[track_caller]
    pub fn refusal(&self) -> &str {
        assert_eq!(self.status.code(), Some(1), "{}", self.stderr);
        &self.stderr
    }
}

pub fn run(command: &mut Command, input: &[u8]) -> Outcome {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| {
        panic!("cannot run {:?}: {error}; scripts/setup installs the tools", command.get_program())
    });
    let Some(status) = child.wait_timeout(TIME_LIMIT).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("{command:?} did not finish within {TIME_LIMIT:?}");
    };
    let stderr = String::from_utf8_lossy(&contents(stderr)).into();
    Outcome { status, stdout: contents(stdout), stderr }
}

fn contents(mut file: File) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    bytes
}

/// The paths in a folder, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap()
}
