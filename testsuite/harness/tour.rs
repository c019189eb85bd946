//! Keeps the listings of `docs/tour.md` and `docs/explain.md` true.
//!
//! A fenced block that starts with `(* NAME.ml *)` is a file. In one that starts with `$ COMMAND`,
//! the rest is what the command prints.

use crate::sandbox::{REPOSITORY, Sandbox};
use crate::snapshots::snapshot;
use itertools::Itertools;
use std::fs;
use std::path::Path;

const FENCE: &str = "```";

pub fn listings_are_true() {
    ["docs/tour.md", "docs/explain.md"].into_iter().for_each(check_page);
}

fn check_page(name: &str) {
    let path = Path::new(REPOSITORY).join(name);
    let sandbox = Sandbox::new();
    let page = fs::read_to_string(&path).unwrap();
    let mut parts = page.split(FENCE).enumerate().map(|(index, text)| {
        let is_fenced = index % 2 == 1;
        if is_fenced { refresh(text, &sandbox) } else { text.to_string() }
    });
    snapshot(&path, &parts.join(FENCE));
}

fn refresh(block: &str, sandbox: &Sandbox) -> String {
    let (language, first_line, rest) = block.splitn(3, '\n').collect_tuple().unwrap();
    if let Some(command) = first_line.strip_prefix("$ ") {
        let listing = sandbox.shell(&format!("exec 2>&1; {command}")).success();
        assert!(!listing.trim().is_empty(), "`{command}` printed nothing");
        return format!("{language}\n{first_line}\n{}\n", listing.trim_end());
    }
    if let Some(name) = first_line.strip_prefix("(* ").and_then(|line| line.strip_suffix(" *)")) {
        sandbox.write(name, rest);
    }
    block.to_string()
}
