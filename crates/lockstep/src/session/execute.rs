//! Carrying out statements.

use lockstep_port::Value;
use psx_files::{Error, Origin, suggest};
use psx_pad::Frame;

use super::evaluate::at;
use super::{Address, Flow, Halt, Scope, Session};
use crate::fields::Chosen;
use crate::limits;
use crate::phrases::excerpt;
use crate::script::{Action, Binary, Block, Expr, Item, Kind, Statement, Unary, holds};

/// The most of a C string that `log` reads.
const TEXT_BYTES: u32 = 256;

/// How a block ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    End,
    /// By `return`, with its value if it has one.
    Return(Option<Value>),
}

impl<'p> Session<'p> {
    /// Runs a whole script, and puts back what it reserved.
    pub(super) fn script(&mut self, script: &'p Block, scope: &mut Scope<'p>) -> Flow<Exit> {
        let kept = self.reserved.len();
        let exit = self.block(script, scope);
        for (address, bytes) in self.reserved.split_off(kept) {
            self.guest.write(address, &bytes)?;
        }
        exit
    }

    /// Runs a script that belongs inside a frame, and so cannot play one.
    pub(super) fn script_in_frame(
        &mut self,
        script: &'p Block,
        mut scope: Scope<'p>,
    ) -> Flow<Exit> {
        let may_step = std::mem::replace(&mut self.may_step, false);
        let exit = self.script(script, &mut scope);
        self.may_step = may_step;
        exit
    }

    pub fn procedure(&mut self, name: &str, arguments: &[Value]) -> Flow<Value> {
        let procedures = &self.plan.rules.procedures;
        let (signature, body) = procedures.get(name).ok_or_else(|| {
            let remedy = suggest(name, procedures.keys().map(String::as_str));
            Error::new(
                format!("the profile has no procedure `{}`", excerpt(name)),
                remedy,
            )
        })?;
        let mut scope = self.bind(signature, arguments)?;
        Ok(match self.script(body, &mut scope)? {
            Exit::Return(Some(value)) => value,
            _ => Value::NONE,
        })
    }

    fn block(&mut self, block: &'p Block, scope: &mut Scope<'p>) -> Flow<Exit> {
        for statement in &block.0 {
            let exit = self.counted(|session| session.statement(statement, scope));
            if let exit @ Exit::Return(_) = exit.map_err(at(&statement.place))? {
                return Ok(exit);
            }
        }
        Ok(Exit::End)
    }

    fn statement(&mut self, statement: &'p Statement, scope: &mut Scope<'p>) -> Flow<Exit> {
        match &statement.action {
            Action::Let(name, value) => {
                let value = self.value(value, scope)?;
                scope.retain(|(local, _)| local != name);
                scope.push((name, value));
            }
            Action::Assign(target, value) => {
                let value = self.value(value, scope)?;
                self.assign(target, value, scope)?;
            }
            Action::Evaluate(expr) => drop(self.value(expr, scope)?),
            Action::If(condition, then, otherwise) => {
                let chosen = if holds(self.value(condition, scope)?) {
                    then
                } else {
                    otherwise
                };
                return self.block(chosen, scope);
            }
            Action::While(condition, body) => {
                return self.repeat(body, scope, |session, scope| {
                    Ok(holds(session.value(condition, scope)?))
                });
            }
            Action::Repeat(count, body) => {
                let mut passes = 0..self.count(count, scope, limits::WORK)?;
                return self.repeat(body, scope, |session, _| {
                    session.spend().map(|()| passes.next().is_some())
                });
            }
            Action::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value, scope));
                return Ok(Exit::Return(value.transpose()?));
            }
            Action::Expect(condition, why) => self.expect(condition, why.as_deref(), scope)?,
            Action::Stop(why) => return Err(Halt::Stop(why.clone())),
            Action::Log(items) => self.log_items(items, scope)?,
            Action::Clear(name) => self.state.kept.variables.clear(name),
            Action::Step(step) => self.step(step, scope)?,
        }
        Ok(Exit::End)
    }

    fn repeat(
        &mut self,
        body: &'p Block,
        scope: &mut Scope<'p>,
        mut goes_on: impl FnMut(&mut Self, &Scope<'p>) -> Flow<bool>,
    ) -> Flow<Exit> {
        while goes_on(self, scope)? {
            if let exit @ Exit::Return(_) = self.block(body, scope)? {
                return Ok(exit);
            }
        }
        Ok(Exit::End)
    }

    fn expect(&mut self, condition: &Expr, why: Option<&str>, scope: &Scope<'p>) -> Flow {
        let mut cause = why
            .unwrap_or("this does not hold in the original")
            .to_owned();
        let held = match &condition.kind {
            Kind::Binary(operator, sides) if !matches!(operator, Binary::And | Binary::Or) => {
                let values = self.values(&sides[..], scope)?;
                cause += &format!(
                    "; its sides are {} and {}",
                    readable(values[0]),
                    readable(values[1])
                );
                operator.apply(values[0], values[1]).is_some_and(holds)
            }
            _ => holds(self.value(condition, scope)?),
        };
        if held {
            return Ok(());
        }
        let remedy =
            "the original is not in the state that the script counts on; check the steps before";
        Err(condition.place.error(cause, remedy).into())
    }

    fn log_items(&mut self, items: &[Item], scope: &Scope<'p>) -> Flow {
        let mut words = Vec::new();
        for item in items {
            words.push(match item {
                Item::Text(text) => text.clone(),
                Item::Value(expr) => readable(self.value(expr, scope)?),
                Item::GuestText(address) => {
                    let Address(start) = self.address(address, scope)?;
                    let byte = |offset| {
                        let mut byte = [0];
                        let read = self
                            .guest
                            .read(Address(start.wrapping_add(offset)), &mut byte);
                        (read.is_ok() && byte != [0]).then_some(char::from(byte[0]))
                    };
                    (0..TEXT_BYTES).map_while(byte).collect()
                }
            });
        }
        self.log(&words.join(" "));
        Ok(())
    }

    fn assign(&mut self, target: &Expr, value: Value, scope: &mut Scope<'p>) -> Flow {
        let number = || needed(value, &target.place);
        match &target.kind {
            Kind::Name(name) => self.counted(|session| session.assign_name(name, value, scope))?,
            Kind::Register(register) => self.guest.set_register(*register, number()? as u32),
            Kind::Pc => self.guest.jump(Address::of(number()?)),
            Kind::Memory(width, address) => {
                let address = self.address(address, scope)?;
                self.guest
                    .write(address, &number()?.to_le_bytes()[..width.bytes])?;
            }
            Kind::Entry(name, index) => {
                let index = self.number(index, scope)?;
                self.state.kept.variables.set_entry(name, index, value)?;
            }
            Kind::Unary(Unary::Cut(_), whole) => self.assign(whole, value, scope)?,
            Kind::Binary(Binary::BitAnd, sides) => {
                let [whole, mask] = &**sides;
                let old = self.number(whole, scope)?;
                let mask = self.number(mask, scope)?;
                self.assign(whole, (old & !mask | number()? & mask).into(), scope)?;
            }
            _ => {
                let remedy = "write to the memory that it is made from, as in `s32[address] = 1`";
                return Err(target.place.error("this cannot be assigned", remedy).into());
            }
        }
        Ok(())
    }

    fn assign_name(&mut self, name: &str, value: Value, scope: &mut Scope<'p>) -> Flow {
        let rules = &self.plan.rules;
        if let Some((_, held)) = scope.iter_mut().rfind(|(local, _)| *local == name) {
            *held = value;
        } else if self.state.kept.variables.get(name).is_some() {
            self.state.kept.variables.declare(name, value);
        } else if name == "dt" {
            let dt = value.0.and_then(|dt| u8::try_from(dt).ok());
            self.state.dt = dt
                .filter(|dt| Frame::DT_RANGE.contains(dt))
                .ok_or_else(|| {
                    let (least, most) = Frame::DT_RANGE.into_inner();
                    let remedy = format!(
                        "it is in 1/300 s, from {least} to {most}; `stop` at a longer frame"
                    );
                    Error::new(format!("{value} is not a frame's length"), remedy)
                })?;
        } else if let Some(field) = rules.field(name.strip_prefix("original.").unwrap_or(name)) {
            self.set_field(&field, value)?;
        } else {
            let remedy = "use `let` for a local, or declare it under `[variables]`";
            return Err(Error::new(format!("`{name}` cannot be assigned"), remedy).into());
        }
        Ok(())
    }

    pub fn set_field(&mut self, field: &Chosen, value: Value) -> Flow {
        let (expr, mut scope) = self.definition(field);
        self.assign(expr, value, &mut scope)
    }
}

fn needed(value: Value, place: &Origin) -> Result<i64, Error> {
    let remedy = "only a local or a variable can hold `none`";
    value
        .0
        .ok_or_else(|| place.error("`none` cannot be written here", remedy))
}

/// Decimal, unless it is as large as an address or an instruction.
fn readable(value: Value) -> String {
    match value.0 {
        Some(large @ 0x0010_0000..) => format!("{large:#010x}"),
        _ => value.to_string(),
    }
}
