//! S-expressions as dune prints them.

use super::Result;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;

pub enum Sexp {
    Atom(OsString),
    List(Vec<Sexp>),
}

impl Sexp {
    /// The list of all the expressions in `text`.
    pub fn parse(mut text: &[u8]) -> Result<Self> {
        let malformed = || "dune's answer is not an S-expression".to_string();
        let (mut items, mut outer) = (Vec::new(), Vec::new());
        while let [first, rest @ ..] = text.trim_ascii_start() {
            text = match first {
                b'(' => {
                    outer.push(std::mem::take(&mut items));
                    rest
                }
                b')' => {
                    let list = std::mem::replace(&mut items, outer.pop().ok_or_else(malformed)?);
                    items.push(Self::List(list));
                    rest
                }
                b'"' => {
                    let (atom, rest) = quoted(rest).ok_or_else(malformed)?;
                    items.push(Self::Atom(OsString::from_vec(atom)));
                    rest
                }
                _ => {
                    let text = text.trim_ascii_start();
                    let ends = |byte: &u8| byte.is_ascii_whitespace() || b"()\"".contains(byte);
                    let length = text.iter().position(ends).unwrap_or(text.len());
                    items.push(Self::Atom(OsString::from_vec(text[..length].to_vec())));
                    &text[length..]
                }
            };
        }
        if outer.is_empty() { Ok(Self::List(items)) } else { Err(malformed()) }
    }

    pub fn atom(&self) -> Option<&OsStr> {
        if let Self::Atom(atom) = self { Some(atom) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The rest of `(tag ...)`.
    pub fn tagged(&self, tag: &str) -> Option<&[Self]> {
        let (first, rest) = self.items().split_first()?;
        (first.atom()? == tag).then_some(rest)
    }

    /// The value of `(name value)` among the items.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.items().iter().find_map(|item| item.tagged(name)?.first())
    }

    /// The atoms among the items.
    pub fn atoms(&self) -> impl Iterator<Item = &OsStr> {
        self.items().iter().filter_map(Self::atom)
    }
}

/// The string that stands for `atom`, with no variables in it.
pub fn quote(atom: &OsStr) -> OsString {
    let mut text = vec![b'"'];
    for &byte in atom.as_encoded_bytes() {
        match byte {
            b'"' | b'\\' | b'%' | ..b' ' => text.extend(format!("\\{byte:03}").bytes()),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
    OsString::from_vec(text)
}

/// The contents of a string whose opening quote has been read, and what follows it.
fn quoted(mut text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mut contents = Vec::new();
    loop {
        let (byte, rest) = match text {
            [] => return None,
            [b'"', rest @ ..] => return Some((contents, rest)),
            [b'\\', b'\n', rest @ ..] => {
                text = rest.trim_ascii_start();
                continue;
            }
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'b', rest @ ..] => (8, rest),
            [b'\\', b'0'..=b'9', _, _, rest @ ..] => {
                (str::from_utf8(&text[1..4]).ok()?.parse().ok()?, rest)
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
        };
        contents.push(byte);
        text = rest;
    }
}
