//! Recordings as CSV: a row for each frame and for each request between frames.
//!
//! ```text
//! frame,step,x,z
//! ,recording 1 profile=90c1f2aa5d3e6b07 scenario=5be0a1c477d9e812,,
//! ,reset level=hub,,
//! ,compare x z,,
//! 1,play up,5000,19403
//! ,end after 4 rows,,
//! ```

use std::collections::HashMap;
use std::path::Path;

use lockstep_port::{Request, Value};

use crate::document::{check_lines, check_size, read_text};
use crate::error::{Error, Result, excerpt};
use crate::fields::too_many_fields;
use crate::limits;
use crate::plan::Plan;
use crate::recording::{Event, Recording};

const VERSION: &str = "1";
const RECORD_AGAIN: &str = "record it again with `--record`";

impl Recording {
    /// The recording as the text of a CSV file. One that was cut short gives what cut it instead.
    pub fn to_csv(&self) -> Result<String> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let mut header = vec!["frame".to_owned(), "step".to_owned()];
        let mut columns = HashMap::new();
        for event in &self.events {
            let Event::Compare(names) = event else {
                continue;
            };
            for name in names {
                columns.entry(name).or_insert_with(|| {
                    header.push(name.clone());
                    header.len() - 1
                });
            }
        }
        if columns.len() > limits::FIELDS {
            return Err(too_many_fields().during("the recording"));
        }
        let row = |step: String| {
            let mut cells = vec![String::new(); header.len()];
            cells[1] = step;
            cells
        };
        let mut text = String::new();
        let mut write = |cells: &[String]| {
            text += &(cells
                .iter()
                .map(|cell| quoted(cell))
                .collect::<Vec<_>>()
                .join(",")
                + "\n");
            check_size("the recording", text.len(), limits::LOG_BYTES)
        };
        write(&header)?;
        write(&row(heading(self.digests)))?;
        let (mut frame, mut compared) = (0, &[][..]);
        for event in &self.events {
            let mut cells = row(step_text(event));
            match event {
                Event::Compare(names) => compared = names,
                Event::Frame(_, values) => {
                    frame += 1;
                    cells[0] = frame.to_string();
                    for (name, value) in compared.iter().zip(values) {
                        cells[columns[name]] = value.to_string();
                    }
                }
                _ => {}
            }
            write(&cells)?;
        }
        write(&row(ending(self.events.len())))?;
        check_lines("the recording", &text)?;
        Ok(text)
    }

    /// Reads a recording's file, and checks that it is whole and was made for `plan`.
    pub fn open(path: impl AsRef<Path>, plan: &Plan) -> Result<Self> {
        let path = path.as_ref();
        Self::from_csv(
            &path.to_string_lossy(),
            &read_text(path, limits::LOG_BYTES)?,
            plan,
        )
    }

    /// Checks that writing a recording at `path` would not destroy one of a later version.
    pub fn check_replaceable(path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let head = path.is_file().then(|| psx_files::read(path, 1 << 20).ok());
        let head = psx_files::decode(&head.flatten().unwrap_or_default());
        let heading = head.split_once("recording ").map(|(_, rest)| rest);
        let version = heading.and_then(|rest| rest.split(' ').next());
        match version.filter(|it| *it != VERSION && it.parse::<u32>().is_ok()) {
            Some(version) => Err(Error::new(
                format!(
                    "{} is a recording of version {version}, and will not be written over",
                    path.display()
                ),
                "choose another name, or move it away",
            )),
            None => Ok(()),
        }
    }

    /// Parses a recording's text, and checks that it is whole and was made for `plan`.
    pub fn from_csv(name: &str, text: &str, plan: &Plan) -> Result<Self> {
        check_size(name, text.len(), limits::LOG_BYTES)?;
        check_lines(name, text)?;
        let mut reader = Reader::default();
        let text = text.trim_start_matches('\u{feff}');
        let mut rows = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .delimiter(delimiter(text))
            .from_reader(text.as_bytes());
        for row in rows.records() {
            let row = row.map_err(|error| Error::new(format!("{name}: {error}"), RECORD_AGAIN))?;
            let line = row.position().map_or(0, csv::Position::line);
            let cells: Vec<&str> = row.iter().collect();
            (reader.read(&cells, plan))
                .map_err(|cause| Error::new(format!("{name}:{line}: {cause}"), RECORD_AGAIN))?;
        }
        let cause = match reader.stage {
            Stage::Header | Stage::Heading => "is not a recording".to_owned(),
            Stage::Events => format!("is cut short after frame {}", reader.frames),
            Stage::Ended => {
                let (events, digests, failure) = (reader.events, plan.digests, None);
                return Ok(Self {
                    events,
                    digests,
                    failure,
                });
            }
        };
        Err(Error::new(format!("{name} {cause}"), RECORD_AGAIN))
    }
}

fn quoted(cell: &str) -> String {
    if cell.contains([',', '"', ';']) {
        return format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell.to_owned()
}

/// A number without the `.0` that a spreadsheet may add. `.000` could be thousands.
fn whole(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((number, "0" | "00")) => number,
        _ => cell,
    }
}

/// What a spreadsheet has put between the header's first two cells.
fn delimiter(text: &str) -> u8 {
    let is_header = |line: &&str| {
        let line = excerpt(line).to_ascii_lowercase();
        line.contains("frame") && line.contains("step")
    };
    let header = text.split(['\n', '\r']).find(is_header).unwrap_or_default();
    header
        .bytes()
        .find(|byte| b",;\t|".contains(byte))
        .unwrap_or(b',')
}

fn heading([profile, scenario]: [u64; 2]) -> String {
    format!("recording {VERSION} profile={profile:016x} scenario={scenario:016x}")
}

fn ending(events: usize) -> String {
    format!("end after {} rows", events + 1)
}

fn step_text(event: &Event) -> String {
    match event.clone() {
        Event::Reset(parameters) => Request::Reset(parameters).to_string(),
        Event::Set(values) => Request::Set(values).to_string(),
        Event::Call(action, arguments, None) => Request::Call(action, arguments).to_string(),
        Event::Call(action, arguments, Some(expected)) => {
            format!(
                "expect {expected} from {}",
                Request::Call(action, arguments)
            )
        }
        Event::Expect(field, expected) => format!("expect {expected} from get {field}"),
        Event::Idle(frames) => format!("idle {frames}"),
        Event::Compare(names) => format!("compare {}", names.join(" ")).trim_end().to_owned(),
        Event::Frame(input, _) => format!("play {input}"),
        Event::Stop(why) => format!("stop {why}"),
    }
}

/// The inverse of [`step_text`], but for a frame's values.
fn read_step(step: &str) -> Option<Event> {
    let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
    let request = |line: &str, expected: Option<Value>| match (line.parse().ok()?, expected) {
        (Request::Reset(parameters), None) => Some(Event::Reset(parameters)),
        (Request::Set(values), None) => Some(Event::Set(values)),
        (Request::Call(action, arguments), _) => Some(Event::Call(action, arguments, expected)),
        (Request::Get(mut names), Some(value)) if names.len() == 1 => {
            Some(Event::Expect(names.pop()?, value))
        }
        _ => None,
    };
    match verb.to_ascii_lowercase().as_str() {
        "play" => Some(Event::Frame(rest.parse().ok()?, Vec::new())),
        "compare" => Some(Event::Compare(
            rest.split_whitespace().map(String::from).collect(),
        )),
        "idle" => rest.parse().ok().map(Event::Idle),
        "stop" => Some(Event::Stop(rest.to_owned())),
        "expect" => {
            let (expected, asked) = rest.split_once(" from ")?;
            request(asked, Some(expected.parse().ok()?))
        }
        _ => request(step, None),
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Header,
    Heading,
    Events,
    Ended,
}

#[derive(Default)]
struct Reader {
    stage: Stage,
    columns: HashMap<String, usize>,
    in_lower_case: HashMap<String, usize>,
    /// The columns of `frame` and `step`.
    leading: [usize; 2],
    compared: Vec<(String, usize)>,
    events: Vec<Event>,
    frames: u32,
    weight: usize,
}

impl Reader {
    fn read(&mut self, cells: &[&str], plan: &Plan) -> Result<(), String> {
        let [frame, step] = self
            .leading
            .map(|column| cells.get(column).copied().unwrap_or_default());
        match self.stage {
            // A spreadsheet may add empty columns, up to 16,384.
            _ if cells.len() > 2 * limits::FIELDS => {
                return Err(format!(
                    "there are more than {} columns",
                    2 * limits::FIELDS
                ));
            }
            Stage::Header => self.header(cells),
            _ if cells.iter().all(|cell| cell.is_empty()) => {}
            Stage::Heading => {
                check_heading(step, plan.digests)?;
                self.stage = Stage::Events;
            }
            Stage::Events if step == ending(self.events.len()) => self.stage = Stage::Ended,
            Stage::Events if step.starts_with("end") => {
                return Err(format!(
                    "there are {} rows before `{}`",
                    self.events.len() + 1,
                    excerpt(step)
                ));
            }
            Stage::Events => self.event(frame, step, cells)?,
            Stage::Ended => return Err("there is more after the recording's end".to_owned()),
        }
        Ok(())
    }

    /// Rows above the header, such as a title, are passed over.
    fn header(&mut self, cells: &[&str]) {
        let column = |name: &str| {
            cells
                .iter()
                .position(|cell| cell.eq_ignore_ascii_case(name))
        };
        if let (Some(frame), Some(step)) = (column("frame"), column("step")) {
            self.leading = [frame, step];
            let fields = (0..)
                .zip(cells)
                .filter(|(at, _)| !self.leading.contains(at));
            self.columns = fields
                .clone()
                .map(|(at, name)| ((*name).to_owned(), at))
                .collect();
            let lower = |(at, name): (usize, &&str)| (name.to_ascii_lowercase(), at);
            self.in_lower_case = fields.map(lower).collect();
            self.stage = Stage::Heading;
        }
    }

    fn column(&self, name: &str) -> Result<(String, usize), String> {
        let alike = || self.in_lower_case.get(&name.to_ascii_lowercase());
        let found = self.columns.get(name).or_else(alike);
        let column = found.ok_or_else(|| format!("there is no column for `{}`", excerpt(name)))?;
        Ok((name.to_owned(), *column))
    }

    fn event(&mut self, frame: &str, step: &str, cells: &[&str]) -> Result<(), String> {
        let mut event =
            read_step(step).ok_or_else(|| format!("`{}` is not a step", excerpt(step)))?;
        match &mut event {
            Event::Compare(names) if names.len() > limits::FIELDS => {
                return Err(format!("more than {} fields are compared", limits::FIELDS));
            }
            Event::Compare(names) => {
                self.compared = names
                    .iter()
                    .map(|name| self.column(name))
                    .collect::<Result<_, _>>()?;
            }
            Event::Frame(_, values) => {
                self.frames += 1;
                if whole(frame).parse() != Ok(self.frames) {
                    return Err(format!(
                        "frame {} should be here, not `{}`",
                        self.frames,
                        excerpt(frame)
                    ));
                }
                for (name, column) in &self.compared {
                    let cell = excerpt(cells.get(*column).copied().unwrap_or_default());
                    let fault = |_| match cell.contains("E+") || cell.contains("e+") {
                        true => {
                            format!("`{name}` is `{cell}`, which a spreadsheet may have rounded")
                        }
                        false => {
                            format!("`{name}` should be a whole number or `none`, not `{cell}`")
                        }
                    };
                    values.push(whole(cell).parse().map_err(fault)?);
                }
            }
            _ => {}
        }
        self.weight += event.weight();
        if self.weight > limits::VALUES || self.frames > limits::FRAMES {
            let (frames, values) = (limits::FRAMES, limits::VALUES);
            return Err(format!(
                "there are more than {frames} frames or {values} values"
            ));
        }
        self.events.push(event);
        Ok(())
    }
}

fn check_heading(found: &str, digests: [u64; 2]) -> Result<(), String> {
    let wanted = heading(digests);
    let wanted: Vec<&str> = wanted.split(' ').collect();
    let stale = |what| {
        Err(format!(
            "the recording is stale: the {what} has changed since it was made"
        ))
    };
    match found.split_whitespace().collect::<Vec<_>>()[..] {
        ["recording", VERSION, profile, _] if profile != wanted[2] => stale("profile"),
        ["recording", VERSION, _, scenario] if scenario != wanted[3] => stale("scenario"),
        ["recording", VERSION, _, _] => Ok(()),
        ["recording", version, ..] if version != VERSION => Err(format!(
            "the recording is of version {}, and only version {VERSION} is known",
            excerpt(version)
        )),
        _ => Err("this row should start with `recording 1`".to_owned()),
    }
}
