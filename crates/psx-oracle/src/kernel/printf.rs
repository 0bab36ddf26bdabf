//! Text output. Line ends and tabs are left as the program wrote them.

use std::iter::Peekable;

use crate::machine::Machine;

/// A field is no wider than this, whatever the format asks.
const WIDEST: usize = 1024;
/// One call prints about this much at most.
const LONGEST: usize = 1 << 16;

pub(super) fn putchar(m: &mut Machine, byte: u32) -> u32 {
    m.text.print(&[byte as u8]);
    byte
}

pub(super) fn puts(m: &mut Machine, string: u32) -> u32 {
    let bytes = string_or_null(m, string);
    m.text.print(&bytes);
    bytes.len() as u32
}

fn string_or_null(m: &mut Machine, address: u32) -> Vec<u8> {
    if address == 0 {
        b"<NULL>".to_vec()
    } else {
        m.string(address)
    }
}

pub(super) fn printf(m: &mut Machine, format: u32) -> u32 {
    let mut printer = Printer {
        format: m.string(format).into_iter().peekable(),
        m,
        arguments_used: 0,
        output: Vec::new(),
    };
    while printer.output.len() < LONGEST
        && let Some(byte) = printer.format.next()
    {
        match byte {
            b'%' => printer.conversion(),
            _ => printer.output.push(byte),
        }
    }
    let output = printer.output;
    m.pay_for(output.len());
    m.text.print(&output);
    output.len() as u32
}

/// What stands between a `%` and its letter.
#[derive(Default)]
struct Field {
    left: bool,
    zeros: bool,
    with_base: bool,
    /// What a number that is not negative begins with.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
    short: bool,
}

struct Printer<'a> {
    m: &'a mut Machine,
    format: Peekable<std::vec::IntoIter<u8>>,
    arguments_used: u32,
    output: Vec<u8>,
}

impl Printer<'_> {
    fn argument(&mut self) -> u32 {
        self.arguments_used += 1;
        self.m.argument(self.arguments_used)
    }

    /// A width or precision: digits, or `*` for an argument.
    fn size(&mut self) -> i32 {
        if self.format.next_if_eq(&b'*').is_some() {
            return self.argument() as i32;
        }
        let digits = std::iter::from_fn(|| self.format.next_if(u8::is_ascii_digit));
        digits.fold(0, |size, digit| {
            size.saturating_mul(10)
                .saturating_add((digit - b'0').into())
        })
    }

    fn field(&mut self) -> Field {
        let mut field = Field::default();
        while let Some(flag) = self.format.next_if(|byte| b"-0#+ ".contains(byte)) {
            match flag {
                b'-' => field.left = true,
                b'0' => field.zeros = true,
                b'#' => field.with_base = true,
                b' ' if field.plus.is_empty() => field.plus = " ",
                b' ' => {}
                _ => field.plus = "+",
            }
        }
        let width = self.size();
        field.left |= width < 0;
        field.width = (width.unsigned_abs() as usize).min(WIDEST);
        if self.format.next_if_eq(&b'.').is_some() {
            field.precision = usize::try_from(self.size())
                .ok()
                .map(|size| size.min(WIDEST));
        }
        while let Some(size) = self.format.next_if(|byte| b"hlL".contains(byte)) {
            field.short = size == b'h';
        }
        field
    }

    fn conversion(&mut self) {
        let field = self.field();
        let body = match self.format.next() {
            None => return,
            Some(b'c') => vec![self.argument() as u8],
            Some(b's') => {
                let address = self.argument();
                let mut string = string_or_null(self.m, address);
                string.truncate(field.precision.unwrap_or(LONGEST));
                string
            }
            Some(b'n') => {
                let address = self.argument();
                let count = (self.output.len() as u32).to_le_bytes();
                let size = if field.short { 2 } else { 4 };
                return self.m.set_bytes(address, &count[..size]);
            }
            Some(letter) if b"diDuUoOxXp".contains(&letter) => {
                number(&field, letter, self.argument()).into_bytes()
            }
            Some(other) => vec![other],
        };
        let padding = std::iter::repeat_n(b' ', field.width.saturating_sub(body.len()));
        if field.left {
            self.output.extend(body.into_iter().chain(padding));
        } else {
            self.output.extend(padding.chain(body));
        }
    }
}

fn number(field: &Field, letter: u8, value: u32) -> String {
    // A short is sign-extended even for the unsigned letters, as on the console.
    let value = if field.short {
        value as i16 as u32
    } else {
        value
    };
    let shows_base = field.with_base && value != 0;
    let base = |prefix: &'static str| if shows_base { prefix } else { "" };
    let (prefix, digits) = match letter {
        b'd' | b'i' | b'D' if (value as i32) < 0 => ("-", value.wrapping_neg().to_string()),
        b'd' | b'i' | b'D' => (field.plus, value.to_string()),
        b'u' | b'U' => ("", value.to_string()),
        b'o' | b'O' => (base("0"), format!("{value:o}")),
        b'X' => (base("0X"), format!("{value:X}")),
        _ => (base("0x"), format!("{value:x}")),
    };
    let least = match field.precision {
        Some(least) => least,
        None if field.zeros && !field.left => field.width.saturating_sub(prefix.len()),
        None => 0,
    };
    format!("{prefix}{digits:0>least$}")
}
