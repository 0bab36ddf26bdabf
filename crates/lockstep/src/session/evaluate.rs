//! The values of expressions.

use lockstep_port::Value;
use psx_files::{Error, ErrorKind, Origin};

use super::{Address, Flow, Halt, Scope, Session};
use crate::fields::Chosen;
use crate::limits;
use crate::script::{Binary, Builtin, Expr, Kind, Signature, Width, holds};

/// Gives an error the place of the script that met it, unless it has one.
pub(super) fn at(place: &Origin) -> impl Fn(Halt) -> Halt {
    move |halt| match halt {
        Halt::Error(error) => error.at(place).into(),
        other => other,
    }
}

impl<'p> Session<'p> {
    /// Counts one more expression or statement against the limits while `run` runs.
    pub(super) fn counted<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.spend()?;
        if self.depth == limits::DEPTH {
            let cause = format!("calls are nested more than {} deep", limits::DEPTH);
            let remedy =
                "make the function end with its call to itself, carrying its result in a parameter";
            return Err(ErrorKind::Limit.error(cause, remedy).into());
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    pub(super) fn spend(&mut self) -> Flow {
        self.work += 1;
        if self.work > limits::WORK {
            let cause = format!("scripts took {} steps with no frame played", limits::WORK);
            return Err(ErrorKind::Limit
                .error(cause, "look for a loop or a list that never ends")
                .into());
        }
        Ok(())
    }

    pub fn value<'a>(&mut self, expr: &'a Expr, scope: &[(&'a str, Value)]) -> Flow<Value>
    where
        'p: 'a,
    {
        self.counted(|session| session.follow(expr, scope))
            .map_err(at(&expr.place))
    }

    /// Follows `if` and functions in a loop, so that walking a long list takes no stack.
    fn follow<'a>(&mut self, mut expr: &'a Expr, outer: &[(&'a str, Value)]) -> Flow<Value>
    where
        'p: 'a,
    {
        let mut inner: Option<Scope<'a>> = None;
        loop {
            let scope = inner.as_deref().unwrap_or(outer);
            match &expr.kind {
                Kind::If(parts) => {
                    let [condition, then, otherwise] = &**parts;
                    expr = if holds(self.aside(condition, scope)?) {
                        then
                    } else {
                        otherwise
                    };
                }
                Kind::Call(name, arguments) if self.plan.rules.functions.contains_key(name) => {
                    let (signature, body) = &self.plan.rules.functions[name];
                    let values = self.values(arguments, scope)?;
                    inner = Some(self.bind(signature, &values)?);
                    expr = body;
                }
                _ => return self.operate(expr, scope).map_err(at(&expr.place)),
            }
            self.spend()?;
        }
    }

    fn operate(&mut self, expr: &Expr, scope: &[(&str, Value)]) -> Flow<Value> {
        self.has_read_state |= !matches!(
            expr.kind,
            Kind::Literal(_)
                | Kind::Name(_)
                | Kind::Unary(..)
                | Kind::Binary(..)
                | Kind::Builtin(..)
        );
        Ok(match &expr.kind {
            Kind::Literal(value) => *value,
            Kind::Name(name) => self.named(name, scope)?,
            Kind::Register(register) => self.guest.register(*register).into(),
            Kind::Pc => self.guest.pc().0.into(),
            Kind::Memory(width, address) => {
                let address = self.aside(address, scope)?;
                self.load(*width, address)?
            }
            Kind::Entry(name, index) => {
                let index = self.aside(index, scope)?;
                self.state.kept.variables.entry(name, index)
            }
            Kind::Unary(operator, operand) => operator.apply(self.value(operand, scope)?),
            Kind::Binary(operator, sides) => self.binary(*operator, sides, scope)?,
            Kind::Builtin(builtin, arguments) if builtin.acts() => {
                self.act(*builtin, arguments, scope)?
            }
            Kind::Builtin(builtin, arguments) => builtin.calculate(&self.values(arguments, scope)?),
            Kind::Call(name, arguments) => {
                let values = self.values(arguments, scope)?;
                self.procedure(name, &values)?
            }
            Kind::If(_) => unreachable!("followed by the caller"),
        })
    }

    fn binary(
        &mut self,
        operator: Binary,
        [left, right]: &[Expr; 2],
        scope: &[(&str, Value)],
    ) -> Flow<Value> {
        let left = self.value(left, scope)?;
        if operator == if holds(left) { Binary::Or } else { Binary::And } {
            return Ok(holds(left).into());
        }
        let result = operator.apply(left, self.value(right, scope)?);
        Ok(result.ok_or_else(|| Error::new("this divides by zero", "test for it with `if`"))?)
    }

    fn load(&mut self, width: Width, address: Value) -> Flow<Value> {
        let Some(address) = address.0.map(Address::of) else {
            return Ok(Value::NONE);
        };
        let mut bytes = [0; 8];
        self.guest.read(address, &mut bytes[..width.bytes])?;
        if let Some(reads) = &mut self.reads {
            reads.push((address, width.bytes));
        }
        Ok(width.cut(i64::from_le_bytes(bytes)).into())
    }

    /// The value of something that only leads to a result, as an address or a condition does.
    fn aside(&mut self, expr: &Expr, scope: &[(&str, Value)]) -> Flow<Value> {
        let reads = self.reads.take();
        let value = self.value(expr, scope);
        self.reads = reads;
        value
    }

    pub(super) fn values(&mut self, exprs: &[Expr], scope: &[(&str, Value)]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, scope)).collect()
    }

    /// A value that must not be `none`.
    pub(super) fn number(&mut self, expr: &Expr, scope: &[(&str, Value)]) -> Flow<i64> {
        let Value(number) = self.value(expr, scope)?;
        Ok(number.ok_or_else(|| expr.none_for_a_number())?)
    }

    /// A number from 0 to `most`.
    pub(super) fn count(&mut self, expr: &Expr, scope: &[(&str, Value)], most: u32) -> Flow<u32> {
        let number = self.number(expr, scope)?;
        let fitting = u32::try_from(number).ok().filter(|count| *count <= most);
        let remedy = || format!("give a number from 0 to {most}");
        Ok(fitting.ok_or_else(|| {
            expr.place
                .error(format!("{number} is out of range"), remedy())
        })?)
    }

    pub(super) fn address(&mut self, expr: &Expr, scope: &[(&str, Value)]) -> Flow<Address> {
        self.number(expr, scope).map(Address::of)
    }

    /// The locals of a function or procedure, with defaults for the arguments left out.
    pub(super) fn bind(&mut self, signature: &'p Signature, values: &[Value]) -> Flow<Scope<'p>> {
        let mut scope = Scope::new();
        for (index, (name, default)) in signature.parameters.iter().enumerate() {
            let value = match (values.get(index), default) {
                (Some(value), _) => *value,
                (None, Some(default)) => self.value(default, &[])?,
                (None, None) => Value::NONE,
            };
            scope.push((name, value));
        }
        Ok(scope)
    }

    fn named(&mut self, name: &str, scope: &[(&str, Value)]) -> Flow<Value> {
        let rules = &self.plan.rules;
        if let Some((_, value)) = scope.iter().rfind(|(local, _)| *local == name) {
            return Ok(*value);
        }
        if let Some(value) = self.state.kept.variables.get(name) {
            self.has_read_state = true;
            return Ok(value);
        }
        if let Some(value) = self.plan.parameter_values.get(name) {
            return Ok(*value);
        }
        if let Some((signature, body)) = rules.functions.get(name) {
            let scope = self.bind(signature, &[])?;
            return self.value(body, &scope);
        }
        if let Some(value) = self.ambient(name) {
            self.has_read_state = true;
            return Ok(value);
        }
        if let Some(field) = rules.field(name.strip_prefix("original.").unwrap_or(name)) {
            return self.field(&field);
        }
        Ok(rules
            .symbols
            .get(name)
            .ok_or_else(|| rules.unknown_field(name))?
            .into())
    }

    /// The names that the harness itself keeps.
    pub(super) fn ambient(&self, name: &str) -> Option<Value> {
        Some(match name {
            "frame" => self.state.frame.into(),
            "blanks" => (self.guest.blanks() as i64).into(),
            "dt" => self.state.dt.into(),
            "pictures" => self.guest.draws().into(),
            _ => {
                let hook = name.strip_prefix("hits.")?;
                let mut hooks = self.plan.rules.hooks.iter();
                let index = hooks.position(|other| other.name == hook)?;
                let placed = self.state.kept.hooks.get(index);
                placed.map_or(0, |hook| hook.hits).into()
            }
        })
    }

    /// A field's definition, and its placeholders as locals.
    pub(super) fn definition(&self, field: &Chosen) -> (&'p Expr, Scope<'p>) {
        let (pattern, definition) = &self.plan.rules.fields.items[field.index];
        (&definition.value, pattern.locals(&field.bindings))
    }

    pub fn field(&mut self, field: &Chosen) -> Flow<Value> {
        let (expr, scope) = self.definition(field);
        self.value(expr, &scope)
    }

    fn act(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        scope: &[(&str, Value)],
    ) -> Flow<Value> {
        match (builtin, arguments) {
            (Builtin::Call, [function, arguments @ ..]) => {
                let function = self.address(function, scope)?;
                let words = arguments
                    .iter()
                    .map(|expr| Ok(self.number(expr, scope)? as u32));
                let words: Vec<u32> = words.collect::<Flow<_>>()?;
                let gp = self.plan.rules.machine.gp.as_ref();
                let gp = gp.map(|gp| self.address(gp, &[])).transpose()?;
                let stack = self.reserved.last().map(|(lowest, _)| *lowest);
                // A call can take long, so a loop of them must run out sooner than one of sums.
                self.work += 100;
                return Ok(self.guest.call(function, &words, gp, stack)?.into());
            }
            (Builtin::Reserve, [bytes]) => {
                let taken: usize = self.reserved.iter().map(|(_, bytes)| bytes.len()).sum();
                let bytes = self.count(
                    bytes,
                    scope,
                    limits::RESERVED_BYTES.saturating_sub(taken as u32),
                )?;
                return Ok(self.reserve(bytes.next_multiple_of(8))?.0.into());
            }
            (Builtin::ReadDisc, [address, sector, bytes]) => {
                let address = self.address(address, scope)?;
                let sector = self.count(sector, scope, u32::MAX)?;
                let bytes = self.count(bytes, scope, 2 << 20)?;
                self.work += bytes / 64;
                self.guest.read_disc(address, sector, bytes)?;
            }
            (Builtin::Rest, []) => {
                self.work += 1000;
                self.guest.oracle.rest();
            }
            _ => unreachable!("the parser counts the arguments"),
        }
        Ok(Value::NONE)
    }

    fn reserve(&mut self, bytes: u32) -> Flow<Address> {
        let above = self
            .reserved
            .last()
            .map_or(self.guest.free_stack(), |(lowest, _)| *lowest);
        let address = Address(above.0.wrapping_sub(bytes));
        let mut old = vec![0; bytes as usize];
        self.guest.read(address, &mut old)?;
        self.guest.write(address, &vec![0; old.len()])?;
        self.reserved.push((address, old));
        Ok(address)
    }
}
