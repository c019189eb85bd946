//! The programs in `examples/`.

use crate::assert_contains;
use crate::sandbox::{MLC, REPOSITORY, Sandbox, run};
use itertools::Itertools;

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
        let calc = |route: &str| sandbox.shell(&format!("./calc {route} '{sum}'")).success();
        assert_eq!(calc("steps").lines().last(), Some(answer));
        assert!(serde_json::from_str::<serde_json::Value>(&calc("json")).unwrap().is_object());

        // Each line of register code is also an expression of the shell's arithmetic.
        let registers = calc("registers").replace("return", "").lines().join(")); r=$((");
        assert_eq!(sandbox.shell(&format!("r=$(({registers})); echo $r")).success().trim(), answer);

        sandbox.write("sum.ml", calc("ml"));
        assert_eq!(sandbox.shell("mlc --jit - <sum.ml").success().trim(), answer);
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
