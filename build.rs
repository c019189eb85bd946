//! Generates the parser, builds the C runtime, and writes the tables that embed `runtime/` in mlc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The runtime's variables that have an address for each thread, so that no table can hold one.
const THREAD_LOCALS: [&str; 4] = ["caml_state", "mlc_text", "mlc_this_thread", "mlc_marshal_last"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-changed=src/syntax/grammar.lalrpop");
    println!("cargo::rustc-env=MLC_HOST_TRIPLE={}", env::var("TARGET")?);
    lalrpop::process_src()?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    build_runtime()?;
    fs::write(out.join("runtime_symbols.rs"), symbol_table(&out.join("libmlc_runtime.a"))?)?;
    fs::write(out.join("layout.rs"), layout_constants()?)?;
    fs::write(out.join("runtime_sources.rs"), file_table("runtime", &["c", "h", "txt"])?)?;
    fs::write(out.join("library.rs"), file_table("runtime/stdlib", &["ml"])?)?;
    Ok(())
}

/// One archive serves both executables and mlc itself. mlc has a `main` of its own, so its link
/// never takes the runtime's.
fn build_runtime() -> Result<()> {
    cc::Build::new()
        .files(files("runtime", &["c"])?)
        .flags(fs::read_to_string("runtime/compile_flags.txt")?.lines())
        .flags(["-Wall", "-Wextra", "-Werror"])
        .debug(false)
        .inherit_rustflags(false)
        .try_compile("mlc_runtime")?;
    println!("cargo::rustc-link-lib=m");
    // For the stubs in shared libraries that the JIT loads.
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol=caml_*");
    }
    Ok(())
}

/// An array of the name and address of each `mlc_` and `caml_` symbol in the archive, for the JIT.
fn symbol_table(archive: &Path) -> Result<String> {
    let listing = Command::new("nm").args(["-gj", "--defined-only"]).arg(archive).output()?;
    if !listing.status.success() {
        return Err(format!("nm failed: {}", String::from_utf8_lossy(&listing.stderr)).into());
    }
    let (mut declarations, mut entries) = (String::new(), String::new());
    for symbol in String::from_utf8(listing.stdout)?.lines() {
        // Mach-O starts every C name with an underscore.
        let name = symbol.strip_prefix('_').unwrap_or(symbol);
        let is_public = name.starts_with("mlc_") || name.starts_with("caml_");
        if is_public && !THREAD_LOCALS.contains(&name) && !name.ends_with(':') {
            declarations += &format!("static {name}: u8;\n");
            entries += &format!("(c\"{name}\", &raw const {name}),\n");
        }
    }
    Ok(format!("{{ unsafe extern \"C\" {{\n{declarations}}}\n[{entries}] }}"))
}

/// `#define MLC_NAME 8` becomes `pub const NAME: u64 = 8;`. Some are used only by C.
fn layout_constants() -> Result<String> {
    let header = fs::read_to_string("runtime/layout.h")?;
    let constants = header.lines().filter_map(|line| {
        let mut words = line.strip_prefix("#define MLC_")?.split_whitespace();
        let (name, value) = (words.next()?, words.next()?);
        Some(format!("#[allow(dead_code)] pub const {name}: u64 = {value};\n"))
    });
    Ok(constants.collect())
}

/// A slice of the contents of some files, each with its path from `folder`.
fn file_table(folder: &str, extensions: &[&str]) -> Result<String> {
    let mut entries = String::new();
    for path in files(folder, extensions)? {
        let name = path.strip_prefix(folder)?;
        let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
        entries += &format!("({name:?}, include_bytes!({path})),\n");
    }
    Ok(format!("&[{entries}]"))
}

/// The files under `folder` that have one of the extensions, in order of name.
fn files(folder: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            paths.extend(files(&path, extensions)?);
        } else if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
