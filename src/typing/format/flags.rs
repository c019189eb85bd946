//! Which flags, widths and precisions make sense in a conversion.

use super::parse::{Conversion, Count, Fault, Kind};
use itertools::Itertools;

impl Conversion {
    /// Refuses the flags that make no sense together or with this letter, as OCaml does.
    pub fn checked(self) -> Result<Self, Fault> {
        let has = |flag| self.flags.contains(&flag);
        // Here the 0 is a width and no flag.
        let pads_with_zeros = has(b'0') && self.width != Some(Count::Given(0));
        let faults = [
            (!self.flags.iter().all_unique(), "repeats a flag"),
            (has(b'-') && self.width.is_none(), "needs a width to go with its `-`"),
            (has(b'-') && has(b'0'), "cannot have both `-` and `0`"),
            (has(b'+') && has(b' '), "cannot have both `+` and a space"),
            ((has(b'+') || has(b' ')) && !self.is_signed(), "has no sign to show"),
            (has(b'#') && !self.is_number(), "cannot have the flag `#`"),
            (self.width.is_some() && !self.takes_width(), "cannot have a width"),
            (self.precision.is_some() && !self.is_number(), "cannot have a precision"),
            (pads_with_zeros && !self.is_number(), "cannot be padded with zeros"),
            (pads_with_zeros && self.has_least_digits(), "cannot have both `0` and a precision"),
            (self.is_skipped && b"at".contains(&self.letter), "cannot be skipped with `_`"),
        ];
        match faults.iter().find(|(applies, _)| *applies) {
            Some((_, fault)) => Err(Fault::from(*fault)),
            None => Ok(self),
        }
    }

    /// Drops those flags instead, as OCaml does under `-no-strict-formats`.
    pub fn tidied(mut self) -> Result<Self, Fault> {
        if matches!(self.kind, Kind::String | Kind::Bool) {
            self.width = self.width.or(self.precision);
        }
        self.width = self.width.filter(|_| self.takes_width());
        self.precision = self.precision.filter(|_| self.is_number());
        let written = std::mem::take(&mut self.flags);
        let has = |flag| written.contains(&flag);
        let is_signed_decimal = (has(b'+') || has(b' ')) && b"diu".contains(&self.letter);
        let makes_sense = |flag: &u8| match flag {
            b'-' => self.width.is_some(),
            b'0' => self.is_number() && !self.has_least_digits() && !has(b'-'),
            b'+' => self.is_signed(),
            b' ' => self.is_signed() && !has(b'+'),
            _ => self.is_number() && !is_signed_decimal,
        };
        self.flags = written.iter().copied().unique().filter(makes_sense).collect();
        self.checked()
    }

    fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Integer(_) | Kind::Float)
    }

    fn is_signed(&self) -> bool {
        self.kind == Kind::Float || self.is_number() && b"di".contains(&self.letter)
    }

    /// Whether it is an integer with a precision, which pads it with zeros already.
    fn has_least_digits(&self) -> bool {
        matches!(self.kind, Kind::Integer(_)) && self.precision.is_some()
    }

    fn takes_width(&self) -> bool {
        self.is_number()
            || matches!(self.kind, Kind::String | Kind::Bool | Kind::Set(_) | Kind::Format)
            || self.letter == b'c' && self.width == Some(Count::Given(0))
    }
}
