//! `--record-profile` and `--use-profile`.

use super::error::{Result, cannot};
use super::{Options, output};
use crate::ir::{Profile, Program};
use std::os::unix::ffi::OsStrExt;

pub fn apply(program: &mut Program, options: &Options) -> Result<()> {
    if let Some(path) = &options.record_profile {
        // The program may run in another folder.
        let path = std::path::absolute(path).map_err(cannot("write", path))?;
        program.record_profile(path.as_os_str().as_bytes());
    }
    let Some(path) = &options.use_profile else { return Ok(()) };
    let text = std::fs::read(path).map_err(cannot("read", path))?;
    let profile = Profile::parse(&text).map_err(|line| {
        format!(
            "{}:{line}: this is not what a program built with --record-profile writes",
            path.display()
        )
    })?;
    let (unknown, known) = (program.use_profile(profile), program.counts.len());
    if unknown > 0 {
        output::report(&format!(
            "mlc: warning: {} has no counts for {unknown} of {} functions; \
             record it again with the same sources and options\n",
            path.display(),
            unknown + known
        ));
    }
    Ok(())
}
