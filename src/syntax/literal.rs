//! The values of numbers, characters and strings.

use super::ast::Literal;
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const BACKSPACE: u32 = 8;

/// `text` is the whole of a token that is a literal.
pub fn decode(token: Token, text: &[u8]) -> Result<Literal, Diagnostic> {
    let digits = || String::from_utf8_lossy(text).replace('_', "");
    match token.kind {
        Kind::Integer => integer(&digits(), token.span),
        Kind::Float => Ok(Literal::Float(float(&digits().to_ascii_lowercase()))),
        Kind::Char => match unescape(text, token.span)?[..] {
            [byte] | [b'\r', .., byte] => Ok(Literal::Char(byte)),
            _ => Err(Diagnostic::error("this escape is not a character", token.span, "")
                .with_help(r"the escapes are \\ \' \n \t \b \r, \065, \x41 and \o101")),
        },
        Kind::QuotedString => {
            let delimiter = text.iter().take_while(|&&byte| byte != b'|').count() + 1;
            let body = &text[delimiter..text.len() - delimiter];
            let kept = (0..body.len()).filter(|&index| !body[index..].starts_with(b"\r\n"));
            Ok(Literal::String(kept.map(|index| body[index]).collect()))
        }
        _ => Ok(Literal::String(unescape(text, token.span)?.into())),
    }
}

/// The literal that a sign and a number make together, if they make one.
pub fn signed(sign: &str, literal: &Literal) -> Option<Literal> {
    Some(match (sign, literal) {
        ("-", Literal::Int(value)) => Literal::Int(wrap_to_63_bits(-value)),
        ("-", Literal::Int32(value)) => Literal::Int32(value.wrapping_neg()),
        ("-", Literal::Int64(value)) => Literal::Int64(value.wrapping_neg()),
        ("-", Literal::Nativeint(value)) => Literal::Nativeint(value.wrapping_neg()),
        ("-" | "-.", Literal::Float(value)) => Literal::Float(-value),
        (_, Literal::Char(_) | Literal::String(_)) => return None,
        ("+", _) | ("+.", Literal::Float(_)) => literal.clone(),
        _ => return None,
    })
}

fn wrap_to_63_bits(value: i64) -> i64 {
    (value << 1) >> 1
}

fn integer(text: &str, span: Span) -> Result<Literal, Diagnostic> {
    let (name, bits, make): (_, u32, fn(i64) -> Literal) = match text.chars().last() {
        Some('l') => ("int32", 32, |value| Literal::Int32(value as i32)),
        Some('L') => ("int64", 64, Literal::Int64),
        Some('n') => ("nativeint", 64, Literal::Nativeint),
        _ => ("int", 63, |value| Literal::Int(wrap_to_63_bits(value))),
    };
    let text = text.trim_end_matches(['l', 'L', 'n']);
    let (radix, digits) = match text.get(..2) {
        Some("0x" | "0X") => (16, &text[2..]),
        Some("0o" | "0O") => (8, &text[2..]),
        Some("0b" | "0B") => (2, &text[2..]),
        _ => (10, text),
    };
    // A decimal may be the magnitude of the least value; any other base may set every bit.
    let half = 1_u64 << (bits - 1);
    let limit = if radix == 10 { half } else { u64::MAX >> (64 - bits) };
    match u64::from_str_radix(digits, radix) {
        Ok(value) if value <= limit => Ok(make(value as i64)),
        _ => Err(Diagnostic::error(format!("this number is too large for an `{name}`"), span, "")
            .with_help(format!("an `{name}` lies between -{half} and {}", half - 1))),
    }
}

fn float(text: &str) -> f64 {
    match text.strip_prefix("0x") {
        Some(text) => hexadecimal_float(text),
        None => text.parse().expect("the lexer accepts only well-formed floats"),
    }
}

fn hexadecimal_float(text: &str) -> f64 {
    let (digits, power) = text.split_once('p').unwrap_or((text, "0"));
    let fraction_digits = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let mut exponent = float(power) - 4.0 * fraction_digits as f64;
    let mut mantissa = 0_u64;
    for digit in digits.chars().filter_map(|digit| digit.to_digit(16)) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | u64::from(digit);
        } else {
            // Digits that do not fit still decide which way a tie rounds.
            mantissa |= u64::from(digit != 0);
            exponent += 4.0;
        }
    }
    // Two steps, since the whole power of two may be out of range where the result is not.
    let exponent = exponent.clamp(-1200.0, 1200.0) as i32;
    mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2)
}

/// The bytes between the quotes of `text`. A backslash that starts no escape stands for itself.
fn unescape(text: &[u8], span: Span) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = &text[1..text.len() - 1];
    while let [byte, after @ ..] = rest {
        let length = match (byte, after) {
            (b'\\', _) => escape(after, &mut bytes).map_err(|(length, message)| {
                let start = span.end - 1 - rest.len() as u32;
                Diagnostic::error(
                    message,
                    Span { start, end: start + 1 + length as u32, ..span },
                    "",
                )
            })?,
            (b'\r', [b'\n', ..]) => 0,
            _ => {
                bytes.push(*byte);
                0
            }
        };
        rest = &after[length..];
    }
    Ok(bytes)
}

/// Whether the backslash that starts `text` stands for itself.
pub fn is_stray_backslash(text: &[u8]) -> bool {
    escape(&text[1..], &mut Vec::new()) == Ok(0)
}

/// Decodes what follows a backslash. Either result gives the length of the escape.
fn escape(text: &[u8], bytes: &mut Vec<u8>) -> Result<usize, (usize, &'static str)> {
    let count =
        |from: usize, test: fn(&u8) -> bool| text[from..].iter().take_while(|b| test(b)).count();
    let number = |from: usize, to: usize, radix| {
        text.get(from..to)?.iter().try_fold(0_u32, |value, &digit| {
            Some(value.saturating_mul(radix).saturating_add(char::from(digit).to_digit(radix)?))
        })
    };
    let (value, length) = match text {
        [byte @ (b'\\' | b'\'' | b'"' | b' '), ..] => (Some(u32::from(*byte)), 1),
        [b'n', ..] => (Some(u32::from(b'\n')), 1),
        [b't', ..] => (Some(u32::from(b'\t')), 1),
        [b'b', ..] => (Some(BACKSPACE), 1),
        [b'r', ..] => (Some(u32::from(b'\r')), 1),
        [b'x', ..] => (number(1, 3, 16), 3),
        [b'o', ..] => (number(1, 4, 8), 4),
        _ if text.get(count(0, |&byte| byte == b'\r')) == Some(&b'\n') => {
            let newline = count(0, |&byte| byte == b'\r') + 1;
            return Ok(newline + count(newline, |byte| matches!(byte, b' ' | b'\t')));
        }
        [b'u', b'{', digit, ..] if digit.is_ascii_hexdigit() => {
            let end = 2 + count(2, u8::is_ascii_hexdigit);
            if text.get(end) == Some(&b'}') {
                let character = number(2, end, 16).and_then(char::from_u32);
                let character = character.ok_or((end + 1, "this is not a Unicode character"))?;
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
                return Ok(end + 1);
            }
            (None, 0)
        }
        _ => (number(0, 3, 10), 3),
    };
    let (value, length) = value.map_or((u32::from(b'\\'), 0), |value| (value, length));
    bytes.push(u8::try_from(value).map_err(|_| (length, "this escape is above 255"))?);
    Ok(length)
}

/// Each accent, the letters that can take it in a name, and what they become.
const ACCENTS: &[(char, &str, &str)] = &[
    ('\u{300}', "AEIOUaeiou", "ÀÈÌÒÙàèìòù"),
    ('\u{301}', "AEIOUYaeiouy", "ÁÉÍÓÚÝáéíóúý"),
    ('\u{302}', "AEIOUaeiou", "ÂÊÎÔÛâêîôû"),
    ('\u{303}', "ANOano", "ÃÑÕãñõ"),
    ('\u{308}', "AEIOUaeiouyY", "ÄËÏÖÜäëïöüÿŸ"),
    ('\u{30a}', "Aa", "Åå"),
    ('\u{30c}', "szSZ", "šžŠŽ"),
    ('\u{327}', "Cc", "Çç"),
];

/// `name`, with each letter and the accent after it made one character, as in Unicode's NFC.
pub fn composed(name: &str) -> String {
    let mut name = name.to_string();
    for (accent, letters, accented) in ACCENTS {
        for (letter, whole) in letters.chars().zip(accented.chars()) {
            name = name.replace(&format!("{letter}{accent}"), &whole.to_string());
        }
    }
    name
}
