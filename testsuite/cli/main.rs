//! Drives the real `mlc` binary through each of its features.

#[path = "../harness/sandbox.rs"]
mod sandbox;

mod c_calls;
mod commands;
mod debugging;
mod examples;
mod files;
mod inspection;
mod jit;
mod limits;
mod machine_code;
mod runtime;
mod stubs;
mod targets;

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
