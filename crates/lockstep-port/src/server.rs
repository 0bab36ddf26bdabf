//! The port's end of the line protocol.

use std::io::{self, BufRead, Write};

use crate::protocol::{is_comment, read_line, write_picture};
use crate::{Error, Port, Request, Result, VERSION, Value};

/// Answers requests from `input` on `output` until `input` ends.
///
/// A request that is malformed or fails gets an `error` reply, and the conversation goes on.
pub fn serve(
    port: &mut dyn Port,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    while let Some(line) = read_line(&mut input)? {
        if is_comment(&line) {
            continue;
        }
        match line.parse().and_then(|request| answer(port, request)) {
            Ok(results) if results.is_empty() => writeln!(output, "ok")?,
            Ok(results) => writeln!(output, "ok {results}")?,
            Err(Error::Unsupported(_)) => writeln!(output, "unsupported")?,
            Err(error) => writeln!(
                output,
                "error {}",
                error.to_string().replace(['\r', '\n'], " ")
            )?,
        }
        output.flush()?;
    }
    Ok(())
}

fn answer(port: &mut dyn Port, request: Request) -> Result<String> {
    let nothing = |()| String::new();
    match request {
        Request::Hello(_) => Ok(VERSION.to_string()),
        Request::Reset(parameters) => port.reset(&parameters).map(nothing),
        Request::Step(frame) => port.step(frame).map(nothing),
        Request::Get(fields) => {
            let values: Vec<_> = port.get(&fields)?.iter().map(Value::to_string).collect();
            Ok(values.join(" "))
        }
        Request::Set(values) => port.set(&values).map(nothing),
        Request::Call(action, arguments) => {
            let Value(result) = port.call(&action, &arguments)?;
            Ok(result.map(|number| number.to_string()).unwrap_or_default())
        }
        Request::Save(slot) => port.save(slot).map(nothing),
        Request::Restore(slot) => port.restore(slot).map(nothing),
        Request::Picture => port.picture().map(|picture| write_picture(&picture)),
    }
}
