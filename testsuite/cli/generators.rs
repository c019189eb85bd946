//! Lexers and grammars on the command line.

use crate::{Sandbox, assert_contains};

const LEXER: &str = "\
{ open Parser }
rule token = parse
  | ['0'-'9']+ as digits { INT (int_of_string digits) }
  | '+' { PLUS }
  | eof { EOF }
";

const YACC_GRAMMAR: &str = "\
%token <int> INT
%token PLUS EOF
%start sum
%type <Tree.t> sum
%%
sum: terms EOF { $1 };
terms: INT { Tree.Int $1 } | terms PLUS INT { Tree.Add ($1, $3) };
";

const MENHIR_GRAMMAR: &str = "\
%token <int> INT
%token PLUS EOF
%start <Tree.t> sum
%%
sum: first = term rest = list(preceded(PLUS, INT)) EOF
  { List.fold_left (fun sum n -> Tree.Add (sum, n)) first rest }
term: n = INT { Tree.Int n }
";

const TREE: &str = "type t = Int of int | Add of t * int
let rec value = function Int n -> n | Add (sum, n) -> value sum + n";

fn calculator(tools: &[&str], grammar: &str, failure: &str) -> Option<Sandbox> {
    let main = format!(
        "let show text =
           try print_int (Tree.value (Parser.sum Lexer.token (Lexing.from_string text)))
           with {failure} -> print_string \"!\"
         let () = show \"1+20+300\"; show \"1+\""
    );
    let files =
        [("lexer.mll", LEXER), ("parser.mly", grammar), ("tree.ml", TREE), ("main.ml", &main)];
    Sandbox::with_tools(tools, &files)
}

#[test]
fn generators_run_and_leave_nothing_behind() {
    let cases = [
        (YACC_GRAMMAR, "Parsing.Parse_error"),
        (YACC_GRAMMAR, "Parser.Error"),
        (MENHIR_GRAMMAR, "_"),
    ];
    for (grammar, failure) in cases {
        let Some(sandbox) = calculator(&["menhir"], grammar, failure) else { return };
        let line = "mkdir tmp && export TMPDIR=$PWD/tmp && mlc -O0 lexer.mll parser.mly main.ml \
                    && ./main && mlc -O0 main.ml -o found && mlc -O0 main.ml && cmp main found \
                    && mlc --jit main.ml && rmdir tmp";
        assert_eq!(sandbox.with_ocaml(line).success(), "321!321!");
        assert_eq!(
            sandbox.files(),
            ["found", "lexer.mll", "main", "main.ml", "parser.mly", "tree.ml"]
        );
    }
}

#[test]
fn errors_point_into_the_lexer_or_the_grammar() {
    let cases = [
        ("lexer.mll", LEXER.replace("int_of_string digits", "digits"), "lexer.mll:3:32"),
        ("lexer.mll", LEXER.replace("| '+'", "| +"), "\"lexer.mll\", line 4"),
        ("parser.mly", YACC_GRAMMAR.replace("($1, $3)", "($3, $3)"), "parser.mly:7:57"),
        ("parser.mly", MENHIR_GRAMMAR.replace("Tree.Int n", "Tree.Int m"), "parser.mly:7:26"),
        ("parser.mly", MENHIR_GRAMMAR.replace("= term", "= trem"), "\"parser.mly\", line 5"),
    ];
    for (file, text, place) in cases {
        let Some(sandbox) = calculator(&["menhir"], YACC_GRAMMAR, "_") else { return };
        sandbox.write(file, text);
        assert_contains(sandbox.with_ocaml("mlc --check main.ml").refusal(), &[place]);
    }
}

#[test]
fn a_missing_generator_is_named() {
    let sandbox = Sandbox::with(&[("lexer.mll", LEXER)]);
    let outcome = sandbox.shell("mlc=$(command -v mlc); PATH=/nowhere $mlc lexer.mll");
    assert_contains(outcome.refusal(), &["`ocamllex`", "not on PATH"]);
}
