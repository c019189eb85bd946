//! `--record-profile` and `--use-profile`.

use crate::Sandbox;

/// Of its 1000 calls, 100 take the first way. It ends by an exception if it has an argument.
const TENTHS: &str = "\
let[@inline never] step i = if i mod 10 = 0 then print_char 'x' else ignore (Sys.opaque_identity i)
let () = for i = 1 to Sys.opaque_identity 1000 do step i done
let () = if Array.length Sys.argv > 1 then (Sys.chdir \"..\"; raise Exit)
";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::with(&[("tenths.ml", TENTHS)]);
    sandbox.mlc("--record-profile runs tenths.ml").success();
    assert_eq!(
        sandbox.shell("./tenths; ./tenths fail 2>/dev/null; true").success(),
        "x".repeat(200)
    );
    sandbox
}

#[test]
fn runs_add_up_and_guide_the_next_build() {
    let sandbox = recorded();
    let listing = sandbox.mlc("--use-profile runs --verify-ir --emit=llvm tenths.ml").success();
    assert!(listing.contains("!\"function_entry_count\", i64 2000"), "{listing}");
    assert!(listing.contains("!\"branch_weights\", i32 201, i32 1801"), "{listing}");
    let built = sandbox.mlc("--use-profile runs tenths.ml");
    assert_eq!((built.success().as_str(), built.stderr.as_str()), ("", ""));
    assert_eq!(sandbox.shell("./tenths").success(), "x".repeat(100));
}

#[test]
fn a_stale_or_damaged_profile_is_reported() {
    let sandbox = recorded();
    sandbox.write("tenths.ml", TENTHS.replace("i mod 10 = 0", "i mod 10 = 0 || i = 7"));
    let built = sandbox.mlc("--use-profile runs tenths.ml");
    assert!(built.stderr.contains("runs has no counts for 1 of"), "{}", built.stderr);
    assert_eq!(sandbox.shell("./tenths").success(), "x".repeat(101));
    sandbox.write("runs", "mlc profile\n1 2\n3 four\n");
    assert!(sandbox.mlc("--use-profile runs tenths.ml").refusal().contains("runs:3: this is not"));
}
