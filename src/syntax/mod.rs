//! From the bytes of a source file to its abstract syntax tree.

pub mod ast;

use crate::diagnostic::Diagnostic;
use crate::source::FileId;

/// Parses a `.ml` file.
pub fn parse_structure(_file: FileId, _source: &[u8]) -> Result<ast::Structure, Diagnostic> {
    todo!()
}

/// Parses a `.mli` file.
pub fn parse_signature(_file: FileId, _source: &[u8]) -> Result<ast::Signature, Diagnostic> {
    todo!()
}
