//! `-keywords`, which reads a file with the keywords of an older OCaml, or reserves more words.

use super::lexer::Lexed;
use super::token::Kind;
use crate::diagnostic::Diagnostic;
use std::str::FromStr;

type Version = (u32, u32);

/// The keywords that OCaml 1.0 did not have, each with the version that brought it.
const LATER_KEYWORDS: [(&str, Version); 4] =
    [("assert", (1, 6)), ("lazy", (1, 6)), ("nonrec", (4, 2)), ("effect", (5, 3))];

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Keywords {
    /// The keywords that are names again.
    freed: Vec<&'static str>,
    /// The words that cannot be names, though they mean nothing.
    reserved: Vec<String>,
}

/// `4.14`, `4.14+effect` or `+word+other`.
impl FromStr for Keywords {
    type Err = String;

    fn from_str(setting: &str) -> Result<Self, String> {
        let mut parts = setting.split('+');
        let version = match parts.next().unwrap_or_default() {
            "" => Some((u32::MAX, 0)),
            text => parse_version(text),
        };
        let version =
            version.ok_or("it must be a version and any more words, as in 4.14+effect")?;
        let added: Vec<&str> = parts.collect();
        let is_later = |word: &str| LATER_KEYWORDS.iter().any(|(keyword, _)| *keyword == word);
        let is_freed = |(word, since): &(&str, Version)| version < *since && !added.contains(word);
        Ok(Self {
            freed: LATER_KEYWORDS.into_iter().filter(is_freed).map(|(word, _)| word).collect(),
            reserved: added.iter().filter(|it| !is_later(it)).map(|it| it.to_string()).collect(),
        })
    }
}

fn parse_version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
    Some((major.parse().ok()?, minor.split('.').next()?.parse().ok()?))
}

impl Keywords {
    pub(super) fn apply(&self, source: &[u8], lexed: &mut Lexed) {
        if *self == Self::default() {
            return;
        }
        for (position, token) in lexed.tokens.iter_mut().enumerate() {
            let text = &source[token.span.range()];
            if self.freed.iter().any(|word| word.as_bytes() == text) {
                token.kind = Kind::Lower;
            } else if let Some(word) = self.reserved.iter().find(|word| word.as_bytes() == text)
                && token.kind == Kind::Lower
            {
                let message = format!("`{word}` cannot be a name, since -keywords reserves it");
                lexed.error = Some(Diagnostic::error(message, token.span, "used here"));
                return lexed.tokens.truncate(position);
            }
        }
    }
}
