//! The copy of `runtime/` that is embedded in mlc, and builds of it for other systems.

use super::c_compiler::CCompiler;
use super::error::{Result, cannot};
use super::scratch::Scratch;
use crate::files::has_extension;
use std::borrow::Cow;
use std::fs::{self, DirBuilder};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

type Files = &'static [(&'static str, &'static [u8])];

static LIBRARY: Files = include!(concat!(env!("OUT_DIR"), "/library.rs"));
static SOURCES: Files = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));
static HOST_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmlc_runtime.a"));

const FLAGS_FILE: &str = "compile_flags.txt";
const LIBRARY_FOLDER: &str = "stdlib";
const HEADER_FOLDER: &str = "caml";
/// Headers of OCaml's that stubs include, but that offer them nothing beyond `memory.h`.
const BARE_HEADERS: &str = "backtrace_prim compatibility domain finalise gc_ctrl globroots hooks m \
    major_gc memprof platform roots s shared_heap stack startup sync tsan winsupport";

/// A file of `stdlib/`, from the `replacement` runtime if there is one.
pub fn library_file(replacement: Option<&Path>, name: &str) -> Option<Cow<'static, [u8]>> {
    match replacement {
        Some(folder) => fs::read(folder.join(LIBRARY_FOLDER).join(name)).ok().map(Cow::Owned),
        None => LIBRARY.iter().find(|(file, _)| *file == name).map(|&(_, bytes)| bytes.into()),
    }
}

/// The compiled runtime for the compiler's target, as an archive in `scratch` or in the user's cache.
pub fn compiled(
    compiler: &CCompiler,
    replacement: Option<&Path>,
    scratch: &Path,
) -> Result<PathBuf> {
    if replacement.is_none() && compiler.target.is_host() {
        let archive = scratch.join("libmlc_runtime.a");
        fs::write(&archive, HOST_ARCHIVE).map_err(cannot("write", &archive))?;
        return Ok(archive);
    }
    let sources = sources(replacement)?;
    let mut key = DefaultHasher::new();
    (&sources, &compiler.program, compiler.target.triple()).hash(&mut key);
    let name = format!("runtime-{:016x}.a", key.finish());
    if let Some(cached) = cache_folder().map(|it| it.join(&name)).filter(|it| it.is_file()) {
        return Ok(cached);
    }
    // With no cache that can be written, the build serves this link alone.
    let (folder, workspace) = match cache_folder().map(|it| (Scratch::new(&it), it)) {
        Some((Ok(workspace), cache)) => (cache, workspace),
        _ => (scratch.to_path_buf(), Scratch::new(scratch).map_err(cannot("write", scratch))?),
    };
    let archive = folder.join(name);
    let built = compile(compiler, &sources, workspace.path())?;
    fs::rename(built, &archive).map_err(cannot("write", &archive))?;
    Ok(archive)
}

/// A lasting folder that holds `caml/`.
pub fn headers(replacement: Option<&Path>) -> Result<PathBuf> {
    let cache = cache_folder().ok_or("cannot make a folder in $XDG_CACHE_HOME".to_string())?;
    let mut key = DefaultHasher::new();
    (sources(replacement)?, BARE_HEADERS).hash(&mut key);
    let folder = cache.join(format!("include-{:016x}", key.finish()));
    if !folder.is_dir() {
        let workspace = Scratch::new(&cache).map_err(cannot("write", &cache))?;
        let written = workspace.path().join("include");
        write_headers(replacement, &written)?;
        // Another mlc may have got there first.
        let outcome = fs::rename(written, &folder);
        outcome.or_else(|error| {
            folder.is_dir().then_some(()).ok_or(cannot("write", &folder)(error))
        })?;
    }
    Ok(folder)
}

/// Writes `caml/` in `folder`.
pub fn write_headers(replacement: Option<&Path>, folder: &Path) -> Result<()> {
    let mut headers = sources(replacement)?;
    headers.retain(|(name, _)| name.starts_with(HEADER_FOLDER));
    for name in BARE_HEADERS.split(' ') {
        let path = Path::new(HEADER_FOLDER).join(name).with_extension("h");
        headers.push((path, b"#include \"memory.h\"\n".into()));
    }
    headers.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

fn sources(replacement: Option<&Path>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    Ok(match replacement {
        Some(folder) => read_sources(folder, Path::new("")).map_err(cannot("read", folder))?,
        None => SOURCES.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect(),
    })
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let parent = path.parent().expect("it is in a folder");
    fs::create_dir_all(parent).map_err(cannot("write", parent))?;
    Ok(fs::write(path, bytes).map_err(cannot("write", path))?)
}

/// Compiles the sources, in `folder`, into an archive, from which a link takes only what it needs.
fn compile(compiler: &CCompiler, sources: &[(PathBuf, Vec<u8>)], folder: &Path) -> Result<PathBuf> {
    let (mut flags, mut c_files) = (Vec::new(), Vec::new());
    for (name, bytes) in sources {
        let path = folder.join(name);
        write(&path, bytes)?;
        if name == Path::new(FLAGS_FILE) {
            flags.extend(String::from_utf8_lossy(bytes).lines().map(String::from));
        } else if has_extension(name, &["c"]) {
            c_files.push(path);
        }
    }
    // Otherwise the name of the scratch folder would reach the executable through __FILE__.
    flags.push(format!("-ffile-prefix-map={}=runtime", folder.display()));
    let mut objects = Vec::new();
    for (number, file) in c_files.iter().enumerate() {
        let object = folder.join(format!("{number}.o"));
        let mut command = compiler.command(folder);
        compiler.run(command.args(&flags).arg("-c").arg(file).arg("-o").arg(&object))?;
        objects.push(object);
    }
    let archive = folder.join("runtime.a");
    compiler.run(compiler.archiver(folder)?.arg("rcs").arg(&archive).args(objects))?;
    Ok(archive)
}

/// The files under one folder of a runtime, each with its path from the runtime's top.
fn read_sources(runtime: &Path, folder: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(runtime.join(folder))? {
        let entry = entry?;
        let name = folder.join(entry.file_name());
        if entry.file_type()?.is_file() {
            sources.push((name, fs::read(entry.path())?));
        } else if entry.file_type()?.is_dir() && name != Path::new(LIBRARY_FOLDER) {
            sources.extend(read_sources(runtime, &name)?);
        }
    }
    sources.sort();
    Ok(sources)
}

fn cache_folder() -> Option<PathBuf> {
    let folder = std::path::absolute(dirs::cache_dir()?.join("mlc")).ok()?;
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
    Some(folder)
}
