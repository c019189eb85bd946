//! Drives the real `mlc` binary through each of its features.

#[path = "../harness/ocaml.rs"]
mod ocaml;
#[path = "../harness/sandbox.rs"]
mod sandbox;

mod c_calls;
mod commands;
mod debugging;
mod dune;
mod examples;
mod explain;
mod files;
mod flags;
mod generators;
mod inspection;
mod jit;
mod large;
mod limits;
mod machine_code;
mod packages;
mod profiles;
mod runtime;
mod stubs;
mod targets;
mod toplevel;

use sandbox::{Outcome, Sandbox, run};

/// Prints 6, in a way that the optimiser cannot fold.
const GCD: &str = "\
let[@inline never] rec gcd a b =
  if b = 0 then a else gcd b (a mod b)
let () = print_int (gcd (Sys.opaque_identity 48) (Sys.opaque_identity 18))
";

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// Absent, with a remark, unless OCaml and these other `tools` are installed.
    fn with_tools(tools: &[&str], files: &[(&str, &str)]) -> Option<Self> {
        let is_there = |tool: &&str| ocaml::has_tool(tool).unwrap();
        let is_ready = ocaml::is_there_for("a project").unwrap() && tools.iter().all(is_there);
        is_ready.then(|| Self::with(files))
    }

    /// Runs a line of shell with mlc and OCaml on the path, and with the packages in `prefix/lib`.
    fn with_ocaml(&self, line: &str) -> Outcome {
        let mut shell = ocaml::command("sh");
        shell.current_dir(self.path("")).env("NO_COLOR", "1").env("DUNE_CACHE", "disabled");
        shell.env("OCAMLPATH", self.path("prefix/lib"));
        let folder = std::path::Path::new(sandbox::MLC).parent().unwrap();
        run(shell.env("MLC", folder).args(["-c", &format!("PATH=$MLC:$PATH; {line}")]), b"")
    }

    fn with_gcd() -> Self {
        Self::with(&[("gcd.ml", GCD)])
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Runs a program that is in the sandbox.
    fn execute(&self, name: &str) -> Outcome {
        run(&mut self.command(self.path(name)), b"")
    }
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}
