//! The pipeline from source files to a result, and all of the compiler's input and output.
//!
//! | Job | Files |
//! | --- | --- |
//! | Call the stages in order. A reader starts here | `pipeline` |
//! | Read the command line | `options`, `spelling` |
//! | Find and read the inputs | `inputs`, `search`, `packages`, `generated`, `native`, `profile` |
//! | Make an executable, or a run | `cores`, `link`, `c_compiler`, `runtime`, `externals`, `jit`, `toplevel/` |
//! | Say things | `reports`, `warnings`, `origins`, `selection`, `dependencies`, `progress` |
//! | Look after the process and its files | `phases`, `memory`, `output`, `scratch` |

mod c_compiler;
mod cores;
mod dependencies;
mod error;
mod externals;
mod generated;
mod inputs;
mod jit;
mod link;
mod memory;
mod native;
mod options;
mod origins;
mod output;
mod packages;
mod phases;
mod pipeline;
mod profile;
mod progress;
mod reports;
mod runtime;
mod scratch;
mod search;
mod selection;
mod spelling;
mod toplevel;
mod warnings;

pub use options::Options;

use clap::CommandFactory;
use clap_complete::Shell;
use error::{Error, Result};
use options::Generate;
use phases::Phases;
use pipeline::{Pipeline, list_passes};

/// Does what the command line asks, and returns the exit status.
pub fn run(options: &Options) -> i32 {
    memory::restart_if_capped();
    phases::supervise(|| {
        let mut pipeline = Pipeline::new(options);
        let result = match options.generate {
            Some(what) => output::print(&generate(what)).map(|()| 0),
            None if options.list_passes => output::print(list_passes().as_bytes()).map(|()| 0),
            None if options.shows_headers => print_folder_of_headers(options).map(|()| 0),
            None if options.repl => toplevel::run(&mut pipeline),
            None => pipeline.run(),
        };
        progress::finish();
        match &result {
            Err(Error::Program(diagnostic)) => pipeline.report(diagnostic),
            Err(Error::Command(sentence)) => pipeline.report_sentence(sentence),
            Ok(_) if options.time && !options.repl => output::report(&pipeline.phases.into_table()),
            Ok(_) => {}
        }
        result.unwrap_or(1)
    })
}

fn print_folder_of_headers(options: &Options) -> Result<()> {
    let folder = runtime::headers(options.runtime.as_deref())?;
    output::print(&[folder.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

fn generate(what: Generate) -> Vec<u8> {
    let mut command = Options::command();
    let mut text = Vec::new();
    let mut complete = |shell| clap_complete::generate(shell, &mut command, "mlc", &mut text);
    match what {
        Generate::Bash => complete(Shell::Bash),
        Generate::Zsh => complete(Shell::Zsh),
        Generate::Fish => complete(Shell::Fish),
        Generate::Man => {
            clap_mangen::Man::new(command).render(&mut text).expect("a vector can be written")
        }
    }
    text
}
