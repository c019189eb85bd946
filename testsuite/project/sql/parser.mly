%{
open Ast

let negated_if is_negated expr = if is_negated then Not expr else expr

let kind_named name =
  match String.lowercase_ascii name with
  | "int" | "integer" -> Integer
  | "real" | "float" -> Real
  | "text" | "varchar" -> Text
  | "bool" | "boolean" -> Boolean
  | "date" -> Date
  | _ -> refuse "there is no type `%s`" name
%}

%token <int> INT
%token <float> FLOAT
%token <string> NAME STRING
%token <Ast.comparison> COMPARISON
%token OPEN CLOSE COMMA DOT SEMICOLON STAR SLASH PERCENT PLUS MINUS BARS EQUALS EOF
%token (* keywords *) ALL AND AS ASC BETWEEN BY CASE CAST CREATE DELETE DESC DESCRIBE DISTINCT DROP
%token (* keywords *) ELSE END EXCEPT EXISTS EXPLAIN FALSE FORMAT FROM GROUP HAVING IN INNER INSERT
%token (* keywords *) INTERSECT INTO IS JOIN LEFT LIKE LIMIT NOT NULL OFFSET ON OR ORDER OVER
%token (* keywords *) PARTITION RECURSIVE SELECT SERIES SET TABLE THEN TRUE UNION UPDATE VALUES WHEN
%token (* keywords *) WHERE WITH

%start <Ast.statement list> script

%%

let commas(X) == separated_nonempty_list(COMMA, X)
let enclosed(X) == delimited(OPEN, X, CLOSE)

let left(operator, operand) :=
  | operand
  | first = left(operator, operand); ~ = operator; second = operand;
    { Binary (operator, first, second) }

let script :=
  | EOF; { [] }
  | ~ = statement; EOF; { [ statement ] }
  | SEMICOLON; script
  | ~ = statement; SEMICOLON; rest = script; { statement :: rest }

let statement :=
  | ~ = query; <Query>
  | EXPLAIN; ~ = query; <Explain>
  | DESCRIBE; ~ = table; <Describe>
  | CREATE; TABLE; ~ = NAME; ~ = enclosed(commas(pair(NAME, kind))); <Create>
  | CREATE; TABLE; ~ = NAME; AS; ~ = query; <Create_as>
  | INSERT; INTO; ~ = NAME; ~ = query; <Insert>
  | UPDATE; ~ = NAME; SET; ~ = commas(separated_pair(NAME, EQUALS, expr)); ~ = where; <Update>
  | DELETE; FROM; ~ = NAME; ~ = where; <Delete>
  | DROP; TABLE; ~ = NAME; <Drop>
  | SET; FORMAT; ~ = NAME; <Set_format>

let kind := ~ = NAME; <kind_named>

let query :=
  ~ = definitions; ~ = body; order = ordering; limit = preceded(LIMIT, INT)?;
  offset = preceded(OFFSET, INT)?;
  { { definitions; body; order; limit; offset = Option.value offset ~default:0 } }

let definitions :=
  | { [] }
  | WITH; is_recursive = boption(RECURSIVE); all = commas(definition);
    { List.map (fun it -> { it with is_recursive }) all }

let definition :=
  label = NAME; names = loption(enclosed(commas(NAME))); AS; query = enclosed(query);
  { { label; is_recursive = false; names; query } }

let body :=
  | simple_body
  | first = body; ~ = combination; second = simple_body; { Combine (combination, first, second) }

let combination :=
  | UNION; { Union }
  | UNION; ALL; { Union_all }
  | INTERSECT; { Intersect }
  | EXCEPT; { Except }

let simple_body :=
  | VALUES; ~ = commas(enclosed(commas(expr))); <Values>
  | SELECT; distinct = boption(DISTINCT); items = commas(item); from = preceded(FROM, source)?;
    ~ = where; group = loption(preceded(pair(GROUP, BY), commas(expr)));
    having = preceded(HAVING, expr)?;
    { Select { distinct; items; from; where; group; having } }

let where := preceded(WHERE, expr)?
let ordering := loption(preceded(pair(ORDER, BY), commas(pair(expr, direction))))

let direction :=
  | ASC?; { Ascending }
  | DESC; { Descending }

let alias := preceded(AS?, NAME)

let item :=
  | STAR; { All None }
  | name = NAME; DOT; STAR; { All (Some name) }
  | ~ = expr; ~ = alias?; <Item>

let source :=
  | named_table
  | first = source; COMMA; second = named_table; { Join (Inner, first, second, None) }
  | first = source; ~ = join; second = named_table; ON; test = expr;
    { Join (join, first, second, Some test) }

let join :=
  | INNER?; JOIN; { Inner }
  | LEFT; JOIN; { Left }

let named_table :=
  | table
  | ~ = table; ~ = alias; <Named>

let table :=
  | ~ = NAME; <Table>
  | ~ = STRING; <File>
  | ~ = enclosed(query); <Subquery>
  | SERIES; OPEN; first = expr; COMMA; last = expr; CLOSE; <Series>

let expr := left(or_operator, left(and_operator, negation))
let or_operator := OR; { `Or }
let and_operator := AND; { `And }

let negation :=
  | test
  | NOT; ~ = negation; <Not>

let test :=
  | sum
  | first = sum; EQUALS; second = sum; { Binary (`Equal, first, second) }
  | first = sum; how = COMPARISON; second = sum; { Binary ((how :> operator), first, second) }
  | ~ = sum; IS; ~ = negated; NULL; { negated_if negated (Is_null sum) }
  | ~ = sum; ~ = negated; LIKE; pattern = sum; { negated_if negated (Binary (`Like, sum, pattern)) }
  | ~ = sum; ~ = negated; IN; all = enclosed(commas(expr)); { negated_if negated (Among (sum, all)) }
  | ~ = sum; ~ = negated; IN; all = enclosed(query); { negated_if negated (In (sum, all)) }
  | ~ = sum; ~ = negated; BETWEEN; low = sum; AND; high = sum;
    { negated_if negated (Binary (`And, Binary (`At_least, sum, low), Binary (`At_most, sum, high))) }

let negated := boption(NOT)
let sum := left(additive, left(multiplicative, signed))

let additive :=
  | PLUS; { `Add }
  | MINUS; { `Subtract }
  | BARS; { `Concatenate }

let multiplicative :=
  | STAR; { `Multiply }
  | SLASH; { `Divide }
  | PERCENT; { `Remainder }

let signed :=
  | atom
  | MINUS; ~ = signed; { Binary (`Subtract, Literal (Int 0), signed) }

let atom :=
  | enclosed(expr)
  | ~ = literal; <Literal>
  | name = NAME; { Column (None, name) }
  | table = NAME; DOT; name = NAME; { Column (Some table, name) }
  | ~ = call; <Call>
  | ~ = call; OVER; ~ = enclosed(window); <Over>
  | ~ = enclosed(query); <Scalar>
  | EXISTS; ~ = enclosed(query); <Exists>
  | CAST; OPEN; ~ = expr; AS; ~ = kind; CLOSE; <Cast>
  | CASE; subject = expr?; cases = case+; default = preceded(ELSE, expr)?; END;
    { let test value = Option.fold subject ~none:value ~some:(fun it -> Binary (`Equal, it, value)) in
      let cases = List.map (fun (value, result) -> (test value, result)) cases in
      Case (cases, Option.value default ~default:(Literal Null)) }

let case := WHEN; test = expr; THEN; result = expr; <>

let literal :=
  | NULL; { Null }
  | TRUE; { Bool true }
  | FALSE; { Bool false }
  | ~ = INT; <Int>
  | ~ = FLOAT; <Float>
  | ~ = STRING; <String>

let call :=
  | name = NAME; OPEN; STAR?; CLOSE; { { name; is_distinct = false; arguments = [] } }
  | name = NAME; OPEN; is_distinct = boption(DISTINCT); arguments = commas(expr); CLOSE;
    { { name; is_distinct; arguments } }

let window :=
  partition = loption(preceded(pair(PARTITION, BY), commas(expr))); sequence = ordering;
  { { partition; sequence } }
