//! Reading expressions.

use lockstep_port::Value;
use psx_files::Result;
use psx_files::toml::{self, Data};

use super::cursor::{Cursor, read_all};
use super::{Binary, Builtin, Expr, Kind, Unary, Width};
use crate::phrases::excerpt;

impl Expr {
    /// Reads a number, or an expression in a string.
    pub fn read(written: &toml::Value) -> Result<Self> {
        let value = match written.data {
            Data::Integer(_) | Data::Float(_) => Value::from(written.read::<i64>()?),
            Data::Bool(flag) => Value::from(flag),
            Data::Text(_) => {
                return read_all(written, |cursor| {
                    cursor.brackets = 1;
                    cursor.expression()
                });
            }
            _ => return Err(written.mismatch("a number, or an expression in quotes")),
        };
        Ok(Self {
            kind: Kind::Literal(value),
            place: written.origin.clone(),
        })
    }
}

impl Cursor<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        self.binding_tighter_than(0)
    }

    fn binding_tighter_than(&mut self, least: u8) -> Result<Expr> {
        self.nested(|cursor| {
            let start = cursor.start();
            let mut left = cursor.operand()?;
            loop {
                let next = Binary::SIGNS.iter().find(|(sign, ..)| cursor.sees(sign));
                let Some(&(sign, operator, binding)) =
                    next.filter(|(.., binding)| *binding > least)
                else {
                    return Ok(left);
                };
                cursor.take(sign.len());
                cursor.deeper()?;
                let right = cursor.binding_tighter_than(binding)?;
                left = Expr {
                    kind: Kind::Binary(operator, Box::new([left, right])),
                    place: cursor.since(start),
                };
            }
        })
    }

    /// An expression with no binary operator outside brackets.
    pub fn operand(&mut self) -> Result<Expr> {
        let start = self.start();
        let kind = if let Some((_, operator)) = Unary::SIGNS.iter().find(|(sign, _)| self.eat(sign))
        {
            Kind::Unary(*operator, Box::new(self.nested(Self::operand)?))
        } else if self.eat("(") {
            self.bracketed(")", Self::expression)?.kind
        } else if self.eat("$") {
            self.register(start)?
        } else if self.word().starts_with(|c: char| c.is_ascii_digit()) {
            self.number(start)?
        } else if self.word().is_empty() && !self.sees("`") {
            return Err(self.expected("a value"));
        } else {
            self.named(start)?
        };
        let place = self.since(start);
        Ok(Expr { kind, place })
    }

    fn register(&mut self, start: usize) -> Result<Kind> {
        let name = self.take_while(|c| c.is_ascii_alphanumeric());
        if name.eq_ignore_ascii_case("pc") {
            return Ok(Kind::Pc);
        }
        format!("${name}").parse().map(Kind::Register).map_err(|_| {
            let cause = format!("`${}` is not a register", excerpt(name));
            let remedy = "use $v0-$v1, $a0-$a3, $t0-$t9, $s0-$s7, $gp, $sp, $fp, $ra or $pc";
            self.since(start).error(cause, remedy)
        })
    }

    fn number(&mut self, start: usize) -> Result<Kind> {
        let word = self.word();
        let digits = self.take(word.len()).replace('_', "").to_ascii_lowercase();
        let significant = digits.trim_start_matches('0');
        let is_padded = significant.len() < digits.len() && significant.len() > 1;
        if is_padded && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let word = excerpt(word);
            return Err(self.since(start).error(
                format!("`{word}` could be decimal or hexadecimal"),
                format!("write `0x{word}` for hexadecimal, or leave out the zeros in front"),
            ));
        }
        let number = match digits.strip_prefix("0x") {
            Some(hex) => i64::from_str_radix(hex, 16),
            None => digits.parse(),
        };
        number
            .map(|number| Kind::Literal(number.into()))
            .map_err(|_| {
                let cause = format!("`{}` is not a whole number of 64 bits", excerpt(word));
                self.since(start)
                    .error(cause, "write it as `1024` or `0x800c3e80`")
            })
    }

    fn named(&mut self, start: usize) -> Result<Kind> {
        let name = self.name()?;
        let lower = name.to_ascii_lowercase();
        if self.eat("[") {
            let inside = Box::new(self.bracketed("]", Self::expression)?);
            return Ok(match Width::named(&lower) {
                Some(width) => Kind::Memory(width, inside),
                None => Kind::Entry(name.to_owned(), inside),
            });
        }
        if self.eat("(") {
            let arguments = self.list(Self::expression)?;
            return self.call(name, arguments, start);
        }
        Ok(match lower.as_str() {
            "none" => Kind::Literal(Value::NONE),
            "true" => Kind::Literal(true.into()),
            "false" => Kind::Literal(false.into()),
            _ => Kind::Name(name.to_owned()),
        })
    }

    fn call(&self, name: &str, arguments: Vec<Expr>, start: usize) -> Result<Kind> {
        let given = arguments.len();
        let miscounted = |least: usize, most: usize| {
            let remedy = match most - least {
                0 => format!("it takes {least}"),
                _ => format!("it takes from {least} to {most}"),
            };
            let cause = format!("`{name}` is given {given} arguments");
            self.since(start).error(cause, remedy)
        };
        if let Some(width) = Width::named(name) {
            let [value] = arguments.try_into().map_err(|_| miscounted(1, 1))?;
            return Ok(Kind::Unary(Unary::Cut(width), Box::new(value)));
        }
        if name == "if" {
            return Ok(Kind::If(
                arguments.try_into().map_err(|_| miscounted(3, 3))?,
            ));
        }
        match Builtin::NAMED.iter().find(|(known, ..)| *known == name) {
            Some(&(_, _, least, most)) if !(least..=most).contains(&given) => {
                Err(miscounted(least, most))
            }
            Some(&(_, builtin, ..)) => Ok(Kind::Builtin(builtin, arguments)),
            None => Ok(Kind::Call(name.to_owned(), arguments)),
        }
    }
}
