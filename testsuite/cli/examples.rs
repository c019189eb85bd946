//! The programs in `examples/`.

use crate::assert_contains;
use crate::sandbox::{MLC, REPOSITORY, Sandbox, run};

fn built(example: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    run(sandbox.command(MLC).arg(format!("{REPOSITORY}/examples/{example}.ml")), b"").success();
    sandbox
}

#[test]
fn raytracer_draws_the_same_picture_as_ocaml() {
    assert_contains(
        &built("raytracer").shell("./raytracer 64 2 | md5sum").success(),
        &["4255c33a30b4951770518f35c6904f57"],
    );
}

#[test]
fn calc_agrees_by_every_route() {
    let sandbox = built("calc");
    for (sum, answer) in
        [("1 + 2 * 3 + 2 * ( 14 - 2 )", "31"), ("(( 123 ) * 2 * 4 - 3 * ( 12 + 10 )) % 100", "18")]
    {
        for line in [
            format!("./calc steps '{sum}'"),
            format!("./calc registers '{sum}'"),
            format!("./calc ml '{sum}' | mlc --jit -"),
        ] {
            assert_contains(sandbox.shell(&line).success().lines().last().unwrap(), &[answer]);
        }
        let tree = sandbox.shell(&format!("./calc json '{sum}'")).success();
        assert!(serde_json::from_str::<serde_json::Value>(&tree).unwrap().is_object());
    }
}

#[test]
fn regex_agrees_with_grep_by_both_routes() {
    let sandbox = built("regex");
    sandbox.write("lines", "abcab\nabd\n\nx12y\nc\naaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\nend.\n");
    for pattern in ["^(ab|c)+$", "[0-9]{2}y?", "^[^a-c].*\\.$", "(a*)*b"] {
        let expected = sandbox.shell(&format!("grep -E '{pattern}' lines")).success();
        for line in [
            format!("./regex run '{pattern}' lines"),
            format!("./regex ml '{pattern}' | mlc --jit - -- lines"),
        ] {
            assert_eq!(sandbox.shell(&line).success(), expected, "{line}");
        }
    }
}
