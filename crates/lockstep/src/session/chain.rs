//! Fields that are no more than a chain of pointers, read without interpreting their expressions.
//!
//! Most fields are such, once their placeholders and constants are put in: `s32[u32[POOL] + 76 * i + 36]`.
//! A comparison may read thousands of them in every frame.

use lockstep_port::Value;

use super::{Address, Flow, Session};
use crate::fields::Chosen;
use crate::script::{Binary, Expr, Kind, Width};

/// The most parts of expressions that are looked at for one field. A function may call itself for ever.
const PARTS: u32 = 100;

/// A number, put through each link in turn.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    start: i64,
    links: Vec<Link>,
}

/// Reads memory at the number so far, and adds to what it finds.
#[derive(Clone, Copy, Debug)]
struct Link {
    width: Width,
    offset: i64,
}

impl Chain {
    fn of(value: Value) -> Option<Self> {
        Some(Self {
            start: value.0?,
            links: Vec::new(),
        })
    }

    fn constant(&self) -> Option<i64> {
        self.links.is_empty().then_some(self.start)
    }

    fn plus(mut self, number: i64) -> Self {
        let last = self
            .links
            .last_mut()
            .map_or(&mut self.start, |link| &mut link.offset);
        *last = last.wrapping_add(number);
        self
    }
}

impl Session<'_> {
    /// The field as a chain, if it is one.
    pub(super) fn chain(&self, field: &Chosen) -> Option<Chain> {
        let (expr, scope) = self.definition(field);
        let mut compiler = Compiler {
            session: self,
            parts_left: PARTS,
        };
        compiler.expression(expr, &scope)
    }

    /// A field's value, by its chain if it has one.
    pub(super) fn chained_field(&mut self, field: &Chosen, chain: Option<&Chain>) -> Flow<Value> {
        match chain.and_then(|chain| self.read_chain(chain)) {
            Some(number) => Ok(number.into()),
            // The interpreter also knows where in the profile a failed read is.
            None => self.field(field),
        }
    }

    fn read_chain(&self, chain: &Chain) -> Option<i64> {
        let mut number = chain.start;
        for link in &chain.links {
            let mut bytes = [0; 8];
            self.guest
                .read(Address::of(number), &mut bytes[..link.width.bytes])
                .ok()?;
            number = link
                .width
                .cut(i64::from_le_bytes(bytes))
                .wrapping_add(link.offset);
        }
        Some(number)
    }
}

struct Compiler<'a, 'p> {
    session: &'a Session<'p>,
    parts_left: u32,
}

impl Compiler<'_, '_> {
    fn expression(&mut self, expr: &Expr, locals: &[(&str, Value)]) -> Option<Chain> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        match &expr.kind {
            Kind::Literal(value) => Chain::of(*value),
            Kind::Name(name) => self.name(name, locals),
            Kind::Call(name, arguments) => self.function(name, arguments, locals),
            Kind::Memory(width, address) => {
                let mut chain = self.expression(address, locals)?;
                chain.links.push(Link {
                    width: *width,
                    offset: 0,
                });
                Some(chain)
            }
            Kind::Binary(operator, sides) => {
                let left = self.expression(&sides[0], locals)?;
                let right = self.expression(&sides[1], locals)?;
                match (operator, left.constant(), right.constant()) {
                    (_, Some(left), Some(right)) => {
                        Chain::of(operator.apply(left.into(), right.into())?)
                    }
                    (Binary::Add, Some(number), None) => Some(right.plus(number)),
                    (Binary::Add, None, Some(number)) => Some(left.plus(number)),
                    (Binary::Subtract, None, Some(number)) => {
                        Some(left.plus(number.wrapping_neg()))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Looks a name up in the interpreter's order, and gives up on one whose value can change.
    fn name(&mut self, name: &str, locals: &[(&str, Value)]) -> Option<Chain> {
        let session = self.session;
        let rules = &session.plan.rules;
        if let Some((_, value)) = locals.iter().rfind(|(local, _)| *local == name) {
            Chain::of(*value)
        } else if session.state.kept.variables.get(name).is_some() {
            None
        } else if let Some(value) = session.plan.parameter_values.get(name) {
            Chain::of(*value)
        } else if rules.functions.contains_key(name) {
            self.function(name, &[], locals)
        } else if session.ambient(name).is_some()
            || name.starts_with("original.")
            || rules.field(name).is_some()
        {
            None
        } else {
            Chain::of(rules.symbols.get(name)?.into())
        }
    }

    fn function(
        &mut self,
        name: &str,
        arguments: &[Expr],
        locals: &[(&str, Value)],
    ) -> Option<Chain> {
        let (signature, body) = self.session.plan.rules.functions.get(name)?;
        if arguments.len() != signature.parameters.len() {
            return None;
        }
        let mut own = Vec::new();
        for ((parameter, _), argument) in signature.parameters.iter().zip(arguments) {
            let number = self.expression(argument, locals)?.constant()?;
            own.push((parameter.as_str(), number.into()));
        }
        self.expression(body, &own)
    }
}
