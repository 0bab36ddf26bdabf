//! Reading lists of fields and groups, and the headings of functions.

use psx_files::toml::Value;
use psx_files::{Error, Origin, Result};

use super::cursor::{Cursor, read_all};
use super::{Builtin, Expr, Width};
use crate::limits;
use crate::phrases::excerpt;
use crate::tree::each;

/// Fields and groups, such as `x, track{0..3}.frame`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(pub Vec<Template>);

/// One item of a list of names.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub parts: Vec<Part>,
    pub place: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(String),
    /// `{E}`
    One(Expr),
    /// `{E..E}`, both ends included.
    Each(Expr, Expr),
}

/// A function's name and parameters, such as `put(x, y, settle = 6)`.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub name: String,
    /// Each with its default, if it has one.
    pub parameters: Vec<(String, Option<Expr>)>,
}

/// Whether a name can hold `c` and still be one word of a list and of the line protocol.
fn fits_a_name(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !",;={}#`\"".contains(c)
}

/// Refuses what could not be one word of a list or of the line protocol.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.len() > limits::NAME_BYTES || !name.chars().all(fits_a_name) {
        return Err(Error::new(
            format!("{:?} cannot be a name", excerpt(name)),
            format!(
                "use up to {} bytes, with no spaces, quotes, commas or `=`",
                limits::NAME_BYTES
            ),
        ));
    }
    Ok(())
}

impl Names {
    /// Names with nothing to fill in.
    pub fn plain<'n>(names: impl Iterator<Item = (&'n String, &'n Origin)>) -> Self {
        let template = |(name, place): (&String, &Origin)| Template {
            parts: vec![Part::Text(name.clone())],
            place: place.clone(),
        };
        Self(names.map(template).collect())
    }

    /// Reads a string of names, or a list of such strings.
    pub fn read(value: &Value) -> Result<Self> {
        let lists = each(value, |item| {
            read_all(item, |cursor| {
                cursor.brackets = 1;
                cursor.names()
            })
        })?;
        Ok(Self(
            lists.into_iter().flat_map(|Self(list)| list).collect(),
        ))
    }
}

impl Template {
    /// The numbers in its braces.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.parts.iter().flat_map(|part| match part {
            Part::Text(_) => Vec::new(),
            Part::One(number) => vec![number],
            Part::Each(first, last) => vec![first, last],
        })
    }

    /// The text before its first brace, and after its last.
    pub fn ends(&self) -> (&str, &str) {
        fn text(part: Option<&Part>) -> &str {
            match part {
                Some(Part::Text(text)) => text,
                _ => "",
            }
        }
        (text(self.parts.first()), text(self.parts.last()))
    }
}

impl Signature {
    pub fn defaults(&self) -> impl Iterator<Item = &Expr> {
        self.parameters.iter().flat_map(|(_, default)| default)
    }

    pub fn read(value: &Value) -> Result<Self> {
        read_all(value, |cursor| {
            let name = cursor.name()?.to_owned();
            let is_builtin = Builtin::NAMED.iter().any(|(known, ..)| *known == name);
            if is_builtin || name == "if" || Width::named(&name).is_some() {
                let cause = format!("`{name}` is a built-in function");
                return Err(cursor.since(0).error(cause, "choose another name"));
            }
            let mut parameters = Vec::new();
            if cursor.eat("(") {
                parameters = cursor.list(|cursor| {
                    let name = cursor.name()?.to_owned();
                    let default = cursor.eat("=").then(|| cursor.expression());
                    Ok((name, default.transpose()?))
                })?;
            }
            Ok(Self { name, parameters })
        })
    }

    /// Refuses a call with too few or too many arguments.
    pub fn check_count(&self, given: usize, place: &Origin) -> Result<()> {
        let rest = self.parameters.get(given..);
        if rest.is_some_and(|rest| rest.iter().all(|(_, default)| default.is_some())) {
            return Ok(());
        }
        let names: Vec<&str> = self
            .parameters
            .iter()
            .map(|(name, _)| name.as_str())
            .collect();
        Err(place.error(
            format!("`{}` is given {given} arguments", self.name),
            format!("it is `{}({})`", self.name, names.join(", ")),
        ))
    }
}

impl Cursor<'_> {
    /// Names to the end of the line.
    pub fn names(&mut self) -> Result<Names> {
        let mut templates = Vec::new();
        while !self.at_line_end() {
            templates.push(self.template()?);
            self.eat(",");
        }
        Ok(Names(templates))
    }

    fn template(&mut self) -> Result<Template> {
        let start = self.start();
        let mut parts = Vec::new();
        loop {
            if self.rest().starts_with('{') {
                self.take(1);
                parts.push(self.bracketed("}", |cursor| {
                    let first = cursor.expression()?;
                    if cursor.eat("..") {
                        return Ok(Part::Each(first, cursor.expression()?));
                    }
                    Ok(Part::One(first))
                })?);
            } else if self.rest().starts_with(fits_a_name) {
                parts.push(Part::Text(self.take_while(fits_a_name).to_owned()));
            } else if parts.is_empty() {
                return Err(self.expected("the name of a field or group"));
            } else {
                let place = self.since(start);
                return Ok(Template { parts, place });
            }
        }
    }
}
