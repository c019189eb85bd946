//! Numbers, characters and strings, as OCaml's toplevel writes them.

/// Even a string deep inside a long value shows this many bytes.
const SHORTEST_PREFIX: usize = 8;

/// With 12, 15 or 18 digits: the fewest that give the number back.
pub fn float(value: f64) -> String {
    match value {
        f64::INFINITY => "infinity".into(),
        f64::NEG_INFINITY => "neg_infinity".into(),
        _ if value.is_nan() => "nan".into(),
        _ => {
            let mut shorter = [12, 15].into_iter().map(|digits| rounded(value, digits));
            let exact = shorter.find(|text| text.parse() == Ok(value));
            let text = exact.unwrap_or_else(|| rounded(value, 18));
            if text.contains(['.', 'e']) { text } else { text + "." }
        }
    }
}

/// C's `%.*g`.
fn rounded(value: f64, digits: i32) -> String {
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    let scientific = format!("{value:.*e}", digits as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("it has an exponent");
    match exponent.parse::<i32>().expect("that is a number") {
        exponent if exponent < -4 || exponent >= digits => {
            format!("{}e{exponent:+03}", trimmed(mantissa))
        }
        exponent => trimmed(&format!("{value:.*}", (digits - 1 - exponent) as usize)),
    }
}

pub fn character(byte: u8) -> String {
    format!("'{}'", escaped(byte, b'\''))
}

/// Text in UTF-8 is left readable, unless it `is_bytes`.
pub fn string(bytes: &[u8], is_bytes: bool, longest: usize) -> String {
    let shown = &bytes[..bytes.len().min(longest.max(SHORTEST_PREFIX))];
    let mut text = String::from(if is_bytes { "Bytes.of_string \"" } else { "\"" });
    for chunk in shown.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character.is_ascii() || is_bytes {
                true => text.extend(character.to_string().bytes().map(|it| escaped(it, b'"'))),
                false => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(|&byte| escaped(byte, b'"')));
    }
    match shown.len() < bytes.len() {
        true => format!("{text}\"... (* string length {}; truncated *)", bytes.len()),
        false => text + "\"",
    }
}

fn escaped(byte: u8, quote: u8) -> String {
    match byte {
        b'\n' => r"\n".into(),
        b'\t' => r"\t".into(),
        b'\r' => r"\r".into(),
        8 => r"\b".into(),
        _ if byte == quote || byte == b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03}"),
    }
}
