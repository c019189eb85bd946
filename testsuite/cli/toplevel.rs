//! The toplevel, through a pipe and through a terminal. `testsuite/toplevel/` has its answers.

use crate::sandbox::MLC;
use crate::{Outcome, Sandbox, assert_contains, run};
use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

impl Sandbox {
    fn repl(&self, arguments: &[&str], phrases: &str) -> Outcome {
        let mut command = self.command(MLC);
        command.args(["--repl", "--error-format=short"]).args(arguments);
        run(&mut command, phrases.as_bytes())
    }
}

#[test]
fn an_error_leaves_no_trace() {
    let phrases = "let weak = ref [];;
        weak := [1]; 1 + true;;
        let ) x;;
        let a = 1 let b = missing;;
        a;;
        class c = object method m = 1 + () end;;
        external absent : int -> int = \"no_such_function\";;
        absent 1;;
        Domain.spawn ignore;;
        #nothing;;
        #show_nothing weak;;
        weak := ['a']; weak";
    let outcome = Sandbox::new().repl(&[], phrases);
    let answers = "val weak : '_weak1 list ref = {contents = []}\n\
                   external absent : int -> int = \"no_such_function\"\n\
                   - : char list ref = {contents = ['a']}\n";
    assert_eq!(outcome.success(), answers);
    let causes = [
        "found `bool`",
        "found `)`",
        "`missing` is not",
        "`a` is not",
        "found `unit`",
        "no_such_function",
        "cannot start a thread",
        "no directive `#nothing`",
        "no directive `#show_nothing`",
    ];
    assert_eq!(outcome.stderr.lines().count(), causes.len(), "{}", outcome.stderr);
    outcome.stderr.lines().zip(causes).for_each(|(line, cause)| assert_contains(line, &[cause]));
}

#[test]
fn files_run_once_and_stop_at_an_error() {
    let sandbox = Sandbox::with(&[
        ("second.ml", "let twice x = 2 * x"),
        ("util.ml", "let () = print_endline \"loading\" let fail () = raise Exit let n = 20"),
    ]);
    let outcome = sandbox.repl(&["second.ml"], "Util.fail ();; twice Util.n;; exit 3;; 1;;");
    let answers =
        "val twice : int -> int = <fun>\nloading\nException: Stdlib.Exit.\n- : int = 40\n";
    assert_eq!(
        (&*String::from_utf8_lossy(&outcome.stdout), outcome.status.code()),
        (answers, Some(3))
    );

    sandbox
        .write("first.ml", "let start = 1;;\n#use \"second.ml\"\nlet bad = 1 + ()\nlet never = 0");
    let outcome = sandbox.repl(&[], "#use \"first.ml\";; twice start;; never;;");
    assert_eq!(
        outcome.success(),
        "val start : int = 1\nval twice : int -> int = <fun>\n- : int = 2\n"
    );
    assert_contains(&outcome.stderr, &["first.ml:3:15: error", "`never` is not defined"]);
}

#[test]
fn directives_list_code_and_choose_warnings() {
    let phrases = "#emit closure;; let cube n = n * n * n;; #emit asm;; let half x = x /. 2.5;;
                   #emit;; let f () = 1; ();; #warnings \"-10\";; let g () = 2; ();; #help;;";
    let outcome = Sandbox::new().repl(&[], phrases);
    assert_contains(&outcome.success(), &["cube (", "n * n", "half", "div", "#use \"file.ml\""]);
    assert_eq!(outcome.stderr.matches("non-unit-statement").count(), 1, "{}", outcome.stderr);
}

/// Plain `mlc`, on a pseudo-terminal.
struct Terminal {
    child: Child,
    output: Receiver<u8>,
}

impl Terminal {
    fn open(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command("script");
        command.args(["-qec", &format!("exec '{MLC}'"), "/dev/null"]);
        command.env("TERM", "xterm").env("XDG_STATE_HOME", sandbox.path("state"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = channel();
        let bytes = std::io::BufReader::new(child.stdout.take().unwrap()).bytes();
        std::thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|it| sender.send(it)));
        let mut terminal = Self { child, output };
        terminal.exchange("", "#help;;");
        terminal
    }

    fn wait_for(&mut self, text: &str) {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let byte = self.output.recv_timeout(Duration::from_secs(120));
            seen.push(byte.unwrap_or_else(|_| panic!("no `{text}` in {}", seen.escape_ascii())));
        }
    }

    fn press(&mut self, keys: &str) {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for the answer, and then for the next prompt.
    fn exchange(&mut self, keys: &str, answer: &str) {
        self.press(keys);
        self.wait_for(answer);
        self.wait_for("# ");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_terminal_has_editing_history_and_interrupts() {
    const CTRL_A: char = '\x01';
    const CTRL_C: &str = "\x03";
    const UP: &str = "\x1b[A";
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    terminal.exchange(&format!("n = ref 0;;{CTRL_A}let \r"), "val n : int ref");
    terminal.exchange("incr n;\r!n;;\r", "- : int = 1");
    terminal.exchange(&format!("{UP}\r"), "- : int = 2");
    terminal.exchange(&format!("let half typed{CTRL_C}"), "\n");
    for endless in ["while true do () done", "let rec f x = f x in f ()", "Unix.sleep 1000"] {
        terminal.press(&format!("print_endline (\"go\" ^ \"ing\"); {endless};;\r"));
        terminal.wait_for("going");
        terminal.exchange(CTRL_C, "Interrupted.");
    }
    terminal.exchange("6 * 7 + !n - !n;;\r", "- : int = 42");
    terminal.press("\x04");
    assert!(terminal.child.wait().unwrap().success());

    let mut terminal = Terminal::open(&sandbox);
    terminal.exchange(&format!("{UP}\r"), "`n` is not defined");
}
