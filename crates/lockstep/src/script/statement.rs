//! Reading statements.

use psx_files::toml::Value;
use psx_files::{Result, suggest};
use psx_pad::{ConsoleScript, Controls, Frame};

use super::cursor::{Cursor, read_all};
use super::{
    Action, Binary, Block, Expr, Held, Item, Kind, Names, Side, Statement, Step, check_name,
};
use crate::phrases::excerpt;
use crate::tree::each;

const KEYWORDS: [&str; 15] = [
    "let", "if", "while", "repeat", "return", "expect", "stop", "log", "clear", "play", "idle",
    "run", "copy", "compare", "ignore",
];

impl Block {
    /// Reads a script in a string, or in a list of strings.
    pub fn read(value: &Value) -> Result<Self> {
        let blocks = each(value, |item| read_all(item, |cursor| cursor.block()))?;
        Ok(Self(
            blocks.into_iter().flat_map(|Self(block)| block).collect(),
        ))
    }
}

/// What follows `port.` in a name.
fn of_the_port(name: &str, at: &Expr) -> Result<Option<String>> {
    let Some(name) = name.strip_prefix("port.") else {
        return Ok(None);
    };
    check_name(name).map_err(|error| error.at(&at.place))?;
    Ok(Some(name.to_owned()))
}

impl Cursor<'_> {
    /// Statements up to `else`, `end` or the end of the text.
    fn block(&mut self) -> Result<Block> {
        let mut statements = Vec::new();
        loop {
            self.skip_lines();
            let word = self.word().to_ascii_lowercase();
            if self.rest().is_empty() || word == "else" || word == "end" {
                return Ok(Block(statements));
            }
            let start = self.start();
            let line = self.rest().lines().next().unwrap_or_default();
            let place = self.place(start..start + line.trim_end().len());
            let action = self.nested(|cursor| cursor.action(&word))?;
            self.line_end()?;
            statements.push(Statement { action, place });
        }
    }

    fn line_end(&mut self) -> Result<()> {
        if self.at_line_end() {
            return Ok(());
        }
        Err(self.expected("the end of the line"))
    }

    fn action(&mut self, word: &str) -> Result<Action> {
        if !KEYWORDS.contains(&word) {
            return self.assignment_or_call();
        }
        self.take(word.len());
        Ok(match word {
            "let" => {
                let name = self.name()?.to_owned();
                self.require("=")?;
                Action::Let(name, self.expression()?)
            }
            "if" => self.conditional()?,
            "while" => Action::While(self.expression()?, self.body()?),
            "repeat" => Action::Repeat(self.expression()?, self.body()?),
            "return" => Action::Return(
                (!self.at_line_end())
                    .then(|| self.expression())
                    .transpose()?,
            ),
            "expect" => self.expectation()?,
            "stop" => Action::Stop(self.message()?),
            "log" => Action::Log(self.items()?),
            "clear" => Action::Clear(self.name()?.to_owned()),
            _ => Action::Step(self.step(word)?),
        })
    }

    fn step(&mut self, word: &str) -> Result<Step> {
        Ok(match word {
            "play" => self.play()?,
            "idle" if self.eat_keyword("original") => {
                Step::Idle(Side::Original, self.expression()?)
            }
            "idle" if self.eat_keyword("port") => Step::Idle(Side::Port, self.expression()?),
            "idle" => return Err(self.expected("`original` or `port`")),
            "run" => {
                self.require_keyword("to")?;
                Step::RunTo(self.expression()?)
            }
            "copy" => Step::Copy(self.some_names()?),
            "ignore" => Step::Ignore(self.some_names()?),
            _ => Step::Compare(self.names()?),
        })
    }

    fn some_names(&mut self) -> Result<Names> {
        if self.at_line_end() {
            return Err(self.expected("the name of a field or group"));
        }
        self.names()
    }

    /// The rest of a line that opens a block, the block and its `end`.
    fn body(&mut self) -> Result<Block> {
        self.line_end()?;
        let block = self.block()?;
        self.require_keyword("end")?;
        Ok(block)
    }

    fn conditional(&mut self) -> Result<Action> {
        let condition = self.expression()?;
        self.line_end()?;
        let then = self.block()?;
        let otherwise = if self.eat_keyword("else") {
            self.body()?
        } else {
            self.require_keyword("end")?;
            Block::default()
        };
        Ok(Action::If(condition, then, otherwise))
    }

    fn assignment_or_call(&mut self) -> Result<Action> {
        let target = self.operand()?;
        if !self.sees("==") && self.eat("=") {
            let value = self.expression()?;
            if let Kind::Name(name) = &target.kind
                && let Some(field) = of_the_port(name, &target)?
            {
                return Ok(Action::Step(Step::Set(field, value)));
            }
            return Ok(Action::Assign(target, value));
        }
        match &target.kind {
            Kind::Call(name, arguments) => Ok(match of_the_port(name, &target)? {
                Some(action) => Action::Step(Step::Call(action, arguments.clone(), None)),
                None => Action::Evaluate(target),
            }),
            Kind::Builtin(..) => Ok(Action::Evaluate(target)),
            Kind::Name(name) if !self.sees("=") => {
                let cause = format!("`{}` is not a statement", excerpt(name));
                Err(target.place.error(cause, suggest(name, KEYWORDS)))
            }
            Kind::Literal(_) => Err(target.place.error(
                "a statement cannot start with a number",
                "to play frames among the steps, write `play 20 up`",
            )),
            _ => Err(self.expected("`=`")),
        }
    }

    fn expectation(&mut self) -> Result<Action> {
        let condition = self.expression()?;
        if let Kind::Binary(Binary::Equal, sides) = &condition.kind {
            let [asked, expected] = (**sides).clone();
            if let Kind::Name(name) | Kind::Call(name, _) = &asked.kind
                && let Some(name) = of_the_port(name, &asked)?
            {
                return Ok(Action::Step(match asked.kind {
                    Kind::Call(_, arguments) => Step::Call(name, arguments, Some(expected)),
                    _ => Step::ExpectField(name, expected),
                }));
            }
        }
        let why = self.eat(",").then(|| self.message()).transpose()?;
        Ok(Action::Expect(condition, why))
    }

    fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while items.is_empty() || self.eat(",") {
            items.push(if self.sees("\"") || self.sees("'") {
                Item::Text(self.message()?)
            } else if self.eat("text(") {
                Item::GuestText(self.bracketed(")", Self::expression)?)
            } else {
                Item::Value(self.expression()?)
            });
        }
        Ok(items)
    }

    fn play(&mut self) -> Result<Step> {
        if self.eat("(") {
            return Ok(Step::Play(
                self.bracketed(")", Self::expression)?,
                self.held()?,
            ));
        }
        if self.word().starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Step::Play(self.operand()?, self.held()?));
        }
        let held = self.held()?;
        self.require_keyword("until")?;
        let condition = self.expression()?;
        self.require_keyword("within")?;
        Ok(Step::PlayUntil {
            held,
            condition,
            within: self.expression()?,
        })
    }

    /// Buttons as in a pad script, up to `until` or the end of the line.
    fn held(&mut self) -> Result<Held> {
        let start = self.start();
        let line = self.rest().split(['\n', '#']).next().unwrap_or_default();
        let end = line
            .to_ascii_lowercase()
            .find("until")
            .unwrap_or(line.len());
        match line[..end].trim_end() {
            "" => Err(self.expected("the buttons, or `none`,")),
            held => read_held(self.take(held.len()))
                .map_err(|error| self.since(start).error(error.cause(), error.remedy())),
        }
    }
}

fn read_held(text: &str) -> Result<Held> {
    let refusal = match text.parse::<Frame>() {
        Ok(frame) => {
            let controls = Controls::default();
            return Ok(Held { frame, controls });
        }
        Err(refusal) => refusal,
    };
    let script: ConsoleScript = format!("1 {text}").parse()?;
    let (Some(controls), 1) = (script.lines().next(), script.len()) else {
        return Err(refusal);
    };
    // A console's script passes over `dt`, so that is read by itself.
    let mut parts = text
        .split('+')
        .filter_map(|part| part.parse::<Frame>().ok());
    let timed = parts.find(|frame| frame.dt != Frame::DEFAULT_DT);
    let frame = Frame {
        pad: controls.pads[0],
        ..timed.unwrap_or(Frame::IDLE)
    };
    Ok(Held { frame, controls })
}
