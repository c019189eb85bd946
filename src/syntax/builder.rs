//! The state that the grammar's actions share: it makes leaves from tokens, and nodes from their
//! parts, and it keeps the tree shallow enough for every later pass to walk by recursion.

use super::ast::*;
use super::lexer::Lexed;
use super::literal;
use super::token::Token;
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Name, Span};
use std::ops::RangeInclusive;

/// The greatest height of a tree. Parentheses, `let .. in` chains and sequences add none.
pub const MAX_NESTING: u32 = 25_000;

pub struct Builder<'a> {
    file: FileId,
    source: &'a [u8],
    lexed: &'a Lexed,
    /// The start and height of each tree that has no parent yet, from left to right.
    roots: Vec<(u32, u32)>,
    /// The first fault that an action found. Parsing goes on, and its result is dropped.
    pub error: Option<Diagnostic>,
}

impl<'a> Builder<'a> {
    pub fn new(file: FileId, source: &'a [u8], lexed: &'a Lexed) -> Self {
        Self { file, source, lexed, roots: Vec::new(), error: None }
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
    }

    pub fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end, site: 0 }
    }

    fn bytes(&self, span: Span) -> &'a [u8] {
        &self.source[span.range()]
    }

    pub fn ident(&self, Token { span, .. }: Token) -> Ident {
        let text = self.bytes(span);
        let name = String::from_utf8_lossy(text.strip_prefix(br"\#").unwrap_or(text));
        Ident {
            name: if name.is_ascii() { name.into() } else { literal::composed(&name).into() },
            span,
        }
    }

    /// The `x` of `~x:` or `?x:`.
    pub fn label_name(&self, token: Token) -> Name {
        let span = self.span(token.span.start + 1, token.span.end - 1);
        self.ident(Token { span, ..token }).name
    }

    pub fn literal(&mut self, token: Token) -> Literal {
        literal::decode(token, self.bytes(token.span)).unwrap_or_else(|error| {
            self.report(error);
            Literal::Int(0)
        })
    }

    /// The span of a rule that may end in an empty part, which the parser places at the next token.
    pub fn trimmed_span(&self, start: u32, end: u32) -> Span {
        let tokens = &self.lexed.tokens;
        let read = &tokens[..tokens.partition_point(|token| token.span.end <= end)];
        self.span(start, read.last().map_or(end, |last| last.span.end))
    }

    /// The attributes with this many `@` that directly follow a token which ends within `ends`.
    pub fn attributes(&self, signs: usize, ends: RangeInclusive<u32>) -> Vec<Attribute> {
        let all = &self.lexed.attributes;
        let later = &all[all.partition_point(|attribute| attribute.after < *ends.start())..];
        let within = later.iter().take_while(|attribute| ends.contains(&attribute.after));
        let signs_of = |span| self.bytes(span)[1..].iter().take_while(|&&c| c == b'@').count();
        within.filter(|attribute| signs_of(attribute.span) == signs).cloned().collect()
    }

    /// The attributes of a declaration: `keyword[@first] .. [@@last]`.
    pub fn attributes_around(&self, keyword: Token, end: u32) -> Attributes {
        let mut attributes = self.attributes(1, keyword.span.end..=keyword.span.end);
        attributes.extend(self.attributes(2, end..=end));
        Attributes(attributes)
    }

    pub fn expr(&mut self, kind: ExprKind, span: Span) -> Expr {
        Expr { kind: if self.fits(span) { kind } else { ExprKind::Unreachable }, span }
    }

    pub fn pattern(&mut self, kind: PatternKind, span: Span) -> Pattern {
        Pattern { kind: if self.fits(span) { kind } else { PatternKind::Any }, span }
    }

    pub fn ty(&mut self, kind: TypeKind, span: Span) -> Type {
        Type { kind: if self.fits(span) { kind } else { TypeKind::Any }, span }
    }

    pub fn module(&mut self, kind: ModuleExprKind, span: Span) -> ModuleExpr {
        let kind = if self.fits(span) { kind } else { ModuleExprKind::Structure([].into()) };
        ModuleExpr { kind, span }
    }

    pub fn module_type(&mut self, kind: ModuleTypeKind, span: Span) -> ModuleType {
        let kind = if self.fits(span) { kind } else { ModuleTypeKind::Signature([].into()) };
        ModuleType { kind, span }
    }

    pub fn module_path(&mut self, path: ModulePath, span: Span) -> ModulePath {
        if self.fits(span) { path } else { ModulePath::Name(Ident { name: "_".into(), span }) }
    }

    pub fn class(&mut self, kind: ClassExprKind, span: Span) -> ClassExpr {
        let empty = || ClassExprKind::Body(ClassBody { this: None, fields: Vec::new() }.into());
        ClassExpr { kind: if self.fits(span) { kind } else { empty() }, span }
    }

    pub fn class_type(&mut self, kind: ClassTypeKind, span: Span) -> ClassType {
        let kind = if self.fits(span) { kind } else { ClassTypeKind::Body(None, Vec::new()) };
        ClassType { kind, span }
    }

    /// Records a new node, and says whether it may keep its children. Nodes are made bottom up and
    /// left to right, so its children are the roots that start within it.
    ///
    /// ```text
    /// f (a + b) c      before the call is made, the roots are `a + b` (height 2) and `c` (1),
    ///                  and afterwards the call alone (3)
    /// ```
    pub(super) fn fits(&mut self, span: Span) -> bool {
        let mut height = 1;
        while let Some((_, child)) = self.roots.pop_if(|(start, _)| *start >= span.start) {
            height = height.max(child + 1);
        }
        self.roots.push((span.start, height));
        if height > MAX_NESTING && self.error.is_none() {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            let error = Diagnostic::error(message, Span { end: span.start + 1, ..span }, "");
            self.report(error.with_help("name some of its parts with `let`"));
        }
        height <= MAX_NESTING
    }
}
