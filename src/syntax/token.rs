//! The tokens of the language, and the patterns that find them in a file's bytes.

use crate::source::Span;
use logos::Logos;

/// A token's text is read from the source when it is needed.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0c]+")]
#[logos(subpattern lower = r"[a-z_ß-öø-ÿšžœ]")]
#[logos(subpattern upper = r"[A-ZÀ-ÖØ-ÞŠŽŒŸẞ]")]
#[logos(subpattern rest = r"((?&lower)|(?&upper)|[0-9'\u{300}-\u{327}])*")]
#[logos(subpattern symbol = r"[!$%&*+\-./:<=>?@^|~]")]
#[logos(subpattern dot_symbol = r"[!$%&*+\-/:=>?@^|]")]
#[logos(subpattern decimal = r"[0-9][0-9_]*")]
#[logos(subpattern hexadecimal = r"0[xX][0-9a-fA-F][0-9a-fA-F_]*")]
#[rustfmt::skip]
pub enum Kind {
    /// `\#` in front makes a name even of a keyword.
    #[regex(r"(\\#)?(?&lower)(?&rest)", priority = 1)] Lower,
    #[regex("(?&upper)(?&rest)")] Upper,
    #[regex(r"~(\\#)?(?&lower)(?&rest):")] Label,
    #[regex(r"\?(\\#)?(?&lower)(?&rest):")] OptionalLabel,

    #[regex("((?&decimal)|(?&hexadecimal)|0[oO][0-7][0-7_]*|0[bB][01][01_]*)[lLn]?", priority = 5)]
    Integer,
    #[regex(r"(?&decimal)(\.[0-9_]*)?([eE][+-]?(?&decimal))?", priority = 4)]
    #[regex(r"(?&hexadecimal)(\.[0-9a-fA-F_]*)?([pP][+-]?(?&decimal))?", priority = 4)]
    Float,
    #[regex(r"(?&decimal)(\.[0-9_]*)?[a-zA-Z][0-9a-zA-Z_']*", priority = 1)]
    MalformedNumber,
    #[regex(r"(?-u)'([^\\'\r\n]|\r*\n|\\[^\r\n]|\\[0-9]{3}|\\o[0-7]{3}|\\x[0-9a-fA-F]{2})'")]
    Char,
    /// The pattern finds the opening quote, and the lexer finds the rest.
    #[token("\"")] String,
    #[regex(r"\{(?&lower)*\|")] QuotedString,

    #[token("(*")] Comment,
    #[regex(r#"(?-u)#[ \t]*[0-9]+[ \t]*"[^"\r\n]*"[^\r\n]*"#, allow_greedy = true)] LineDirective,
    #[regex(r"\[@@?@?")] Attribute,
    #[regex(r"[\[{]%%?")] Extension,
    #[regex(r"\[%[ \t\r\n]*(ocaml\.)?extension_constructor")] ExtensionConstructor,

    #[token("and")] And,
    #[token("as")] As,
    #[token("assert")] Assert,
    #[token("begin")] Begin,
    #[token("constraint")] Constraint,
    #[token("do")] Do,
    #[token("done")] Done,
    #[token("downto")] Downto,
    #[token("else")] Else,
    #[token("end")] End,
    #[token("exception")] Exception,
    #[token("external")] External,
    #[regex("true|false")] Boolean,
    #[token("for")] For,
    #[token("fun")] Fun,
    #[token("function")] Function,
    #[token("functor")] Functor,
    #[token("if")] If,
    #[token("in")] In,
    #[token("include")] Include,
    #[token("lazy")] Lazy,
    #[token("let")] Let,
    #[token("match")] Match,
    #[token("module")] Module,
    #[token("mutable")] Mutable,
    #[token("nonrec")] Nonrec,
    #[token("of")] Of,
    #[token("open")] Open,
    #[token("private")] Private,
    #[token("rec")] Rec,
    #[token("sig")] Sig,
    #[token("struct")] Struct,
    #[token("then")] Then,
    #[token("to")] To,
    #[token("try")] Try,
    #[token("type")] Type,
    #[token("val")] Val,
    #[token("when")] When,
    #[token("while")] While,
    #[token("with")] With,

    #[token("class")] Class,
    #[token("inherit")] Inherit,
    #[token("initializer")] Initializer,
    #[token("method")] Method,
    #[token("new")] New,
    #[token("object")] Object,
    #[token("virtual")] Virtual,

    #[regex(r"let[$&*+\-/<=>@^|](?&dot_symbol)*")] LetOperator,
    #[regex(r"and[$&*+\-/<=>@^|](?&dot_symbol)*")] AndOperator,
    #[regex(r"[!~?]((?&symbol)|#)+", priority = 1)] PrefixOperator,
    #[regex(r"[=<>|&$@^+\-*/%](?&symbol)*", priority = 1)]
    #[regex("!=|or|mod|land|lor|lxor|lsl|lsr|asr")]
    InfixOperator,
    #[regex("#((?&symbol)|#)+")] HashOperator,
    #[regex(r"\.(?&dot_symbol)(?&symbol)*")] DotOperator,

    #[token("(")] LeftParen,
    #[token(")")] RightParen,
    #[token("[")] LeftBracket,
    #[token("]")] RightBracket,
    #[token("[|")] LeftArray,
    #[token("|]")] RightArray,
    #[token("{")] LeftBrace,
    #[token("}")] RightBrace,
    #[token("[<")] LeftAtMost,
    #[token("[>")] LeftAtLeast,
    #[token("{<")] LeftCopy,
    #[token(">}")] RightCopy,
    #[token("<")] Less,
    #[token(">")] Greater,
    #[token("&")] Ampersand,
    #[token("->")] Arrow,
    #[token("<-")] LeftArrow,
    #[token("`")] Backquote,
    #[token("!")] Bang,
    #[token("|")] Bar,
    #[token(":")] Colon,
    #[token("::")] ColonColon,
    #[token(":=")] ColonEqual,
    #[token(":>")] ColonGreater,
    #[token(",")] Comma,
    #[token(".")] Dot,
    #[token("..")] DotDot,
    #[token("=")] Equal,
    #[token("#")] Hash,
    #[token("+=")] PlusEqual,
    #[token("?")] Question,
    #[token("'")] Quote,
    #[token(";")] Semicolon,
    #[token(";;")] DoubleSemicolon,
    #[regex(r"[+-]\.?")] Sign,
    #[token("*")] Star,
    #[token("~")] Tilde,
    #[token("_")] Underscore,

    /// A `;` with nothing after it to separate. Telling it apart keeps the grammar LR(1).
    TrailingSemicolon,
    /// One that closes a `let` or a function, before an operator or another `;`.
    SemicolonBeforeOperator,
    /// An `and` that joins the constraints of a `with`, which is told apart for the same reason.
    AndConstraint,
    /// `effect` is a keyword only where it starts a case, since older programs use it as a name.
    Effect,
    /// The first token says what to parse, so that one automaton serves both kinds of file.
    StartOfStructure,
    StartOfSignature,
}

impl Kind {
    /// Whether a `;` just before this token is a trailing one.
    pub fn ends_sequence(self) -> bool {
        use Kind::*;
        let closes =
            matches!(self, RightParen | RightBracket | RightArray | RightBrace | End | Done);
        let continues = matches!(
            self,
            And | AndOperator | Arrow | Bar | Colon | Do | Downto | Else | In | Then | To | With
        );
        let is_in_object =
            matches!(self, Constraint | Greater | Inherit | Initializer | Method | RightCopy);
        let ends_item = self == DoubleSemicolon || (self.starts_item() && self != Let);
        closes || continues || is_in_object || ends_item || self == ColonGreater
    }

    /// Whether a `]` closes this token.
    pub fn opens_bracket(self) -> bool {
        use Kind::*;
        let is_annotation = matches!(self, Attribute | Extension | ExtensionConstructor);
        is_annotation || matches!(self, LeftBracket | LeftAtLeast | LeftAtMost)
    }

    pub fn opens_pair(self) -> bool {
        use Kind::*;
        let is_keyword = matches!(self, Begin | Struct | Sig | Object | Do);
        let is_square = self.opens_bracket() && !matches!(self, Attribute | Extension);
        is_keyword || is_square || matches!(self, LeftParen | LeftArray | LeftBrace | LeftCopy)
    }

    pub fn closes_pair(self) -> bool {
        use Kind::*;
        matches!(self, RightParen | RightBracket | RightArray | RightBrace | RightCopy | End | Done)
    }

    /// Whether an expression, a pattern or a type can end with this token.
    pub fn ends_operand(self) -> bool {
        use Kind::*;
        let is_literal = matches!(self, Integer | Float | Char | String | QuotedString | Boolean);
        is_literal || self.closes_pair() || matches!(self, Lower | Upper | Underscore)
    }

    pub fn starts_item(self) -> bool {
        use Kind::*;
        matches!(self, Class | Exception | External | Include | Let | Module | Open | Type | Val)
    }
}
