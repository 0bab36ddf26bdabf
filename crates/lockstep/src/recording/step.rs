//! The `step` column: an event as text, but for a frame's values.

use lockstep_port::{Request, Value};

use crate::event::{Compared, Event};

pub(super) fn write(event: &Event) -> String {
    let text = match event {
        Event::Reset(parameters) => Request::Reset(parameters.clone()).to_string(),
        Event::Set(values) => Request::Set(values.clone()).to_string(),
        Event::Call(action, arguments, expected) => {
            let request = Request::Call(action.clone(), arguments.clone());
            match expected {
                Some(expected) => format!("expect {expected} from {request}"),
                None => request.to_string(),
            }
        }
        Event::Expect(field, expected) => format!("expect {expected} from get {field}"),
        Event::Idle(frames) => format!("idle {frames}"),
        Event::Compare(fields) => {
            let words: Vec<String> = fields.iter().map(write_field).collect();
            format!("compare {}", words.join(" "))
        }
        Event::Absent(names) => format!("absent {}", names.join(" ")),
        Event::Pad => "pad".to_owned(),
        Event::Frame(input, _) => format!("play {input}"),
        Event::Stop(why) => format!("stop {why}"),
        Event::Note(note) => format!("note {note}"),
    };
    text.trim_end().to_owned()
}

pub(super) fn read(step: &str) -> Option<Event> {
    let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
    let words = rest.split_whitespace();
    match verb.to_ascii_lowercase().as_str() {
        "play" => Some(Event::Frame(rest.parse().ok()?, Vec::new())),
        "compare" => Some(Event::Compare(words.map(read_field).collect())),
        "absent" => Some(Event::Absent(words.map(String::from).collect())),
        "pad" => Some(Event::Pad),
        "idle" => rest.parse().ok().map(Event::Idle),
        "stop" => Some(Event::Stop(rest.to_owned())),
        "note" => Some(Event::Note(rest.to_owned())),
        "expect" => {
            let (expected, asked) = rest.split_once(" from ")?;
            read_request(asked, Some(expected.parse().ok()?))
        }
        _ => read_request(step, None),
    }
}

fn read_request(line: &str, expected: Option<Value>) -> Option<Event> {
    match (line.parse().ok()?, expected) {
        (Request::Reset(parameters), None) => Some(Event::Reset(parameters)),
        (Request::Set(values), None) => Some(Event::Set(values)),
        (Request::Call(action, arguments), _) => Some(Event::Call(action, arguments, expected)),
        (Request::Get(mut names), Some(value)) if names.len() == 1 => {
            Some(Event::Expect(names.pop()?, value))
        }
        _ => None,
    }
}

/// A pool's member is written in braces, which no name can hold.
fn write_field(field: &Compared) -> String {
    if field.is_pooled {
        format!("{{{}}}", field.name)
    } else {
        field.name.clone()
    }
}

fn read_field(word: &str) -> Compared {
    Compared {
        name: word.trim_matches(['{', '}']).to_owned(),
        is_pooled: word.starts_with('{'),
    }
}

/// The last row, after `rows` others under the header.
pub(super) fn ending(rows: u64) -> String {
    format!("end after {rows} rows")
}
