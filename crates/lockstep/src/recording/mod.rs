//! Recordings: the original's side of a comparison, in memory or as CSV.
//!
//! The file has a row for each frame and for each request between frames:
//!
//! ```text
//! frame,step,x,slot0
//! ,recording 2 profile=90c1f2aa5d3e6b07 scenario=5be0a1c477d9e812,,
//! ,reset level=hub,,
//! ,compare x {slot0},,
//! ,pad,,
//! 1,play up,5000,none
//! ,end after 5 rows,,
//! ```

mod read;
mod step;
mod write;

use std::fs::File;
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use psx_files::{Error, FileKind, Result};

use self::read::Reader;
use self::write::Writer;
use crate::digest::Digests;
use crate::event::{Compared, Event, Follower};
use crate::original::Original;
use crate::plan::Plan;

const VERSION: &str = "2";
const RECORD_AGAIN: &str = "record it again with `--record`";

/// The original's side of one comparison.
#[derive(Clone, Debug)]
pub struct Recording(Store);

#[derive(Clone, Debug)]
enum Store {
    Memory {
        events: Vec<Event>,
        digests: Digests,
        /// What cut it short. A divergence before that point is the better answer, so it is kept for later.
        failure: Option<Error>,
    },
    File(PathBuf),
}

/// Where a comparison takes the original's side from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The program, played as the comparison goes.
    Original(&'a Original),
    /// What it did before.
    Recording(&'a Recording),
}

impl<'a> From<&'a Original> for Source<'a> {
    fn from(original: &'a Original) -> Self {
        Self::Original(original)
    }
}

impl<'a> From<&'a Recording> for Source<'a> {
    fn from(recording: &'a Recording) -> Self {
        Self::Recording(recording)
    }
}

impl Source<'_> {
    /// Gives `follower` the events. The outer error is a recording's that cannot be trusted at all;
    /// the inner one cut the original short, and leaves the events before it good.
    pub(crate) fn play(self, plan: &Plan, follower: &mut Follower<'_>) -> Result<Result<()>> {
        let recording = match self {
            Self::Original(original) => return Ok(original.play(plan, follower)),
            Self::Recording(recording) => recording,
        };
        // A missing row is only found at the end, so all of it is read whatever the follower wants.
        let mut wanted = true;
        for event in recording.events(plan)? {
            let event = event?;
            wanted = wanted && follower(event).is_continue();
        }
        Ok(recording.check_finished())
    }
}

impl Original {
    /// Plays the original's side of `plan`, and keeps all of it in memory.
    ///
    /// A failed boot is an error here. A later failure ends the recording, and is given by whatever
    /// uses the recording and gets that far.
    pub fn record(&self, plan: &Plan) -> Result<Recording> {
        let mut events = Vec::new();
        let played = self.play(plan, &mut |event| {
            events.push(event);
            ControlFlow::Continue(())
        });
        match played {
            Err(error) if events.is_empty() => Err(error),
            played => Ok(Recording(Store::Memory {
                events,
                digests: plan.digests,
                failure: played.err(),
            })),
        }
    }

    /// Plays the original's side of `plan`, and writes it as CSV if it gets to the end. Memory does
    /// not grow with its length. Gives the oracle's notes.
    pub fn write_recording(&self, plan: &Plan, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut writer = Writer::new(plan.digests)?;
        let mut notes = Vec::new();
        self.try_play(plan, |event| {
            writer.write(&event)?;
            if let Event::Note(note) = event {
                notes.push(note);
            }
            Ok(())
        })?;
        writer.finish(out)?;
        Ok(notes)
    }

    /// Plays up to the first error, of the original or of `take`.
    fn try_play(&self, plan: &Plan, mut take: impl FnMut(Event) -> Result<()>) -> Result<()> {
        let mut taken = Ok(());
        let played = self.play(plan, &mut |event| {
            taken = take(event);
            match taken {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        taken.and(played)
    }
}

impl Recording {
    /// What a new recording may replace: not one of a later version.
    pub const FILE_KIND: FileKind = FileKind::new("a recording of version 1 or 2", |path, _| {
        let version = File::open(path).ok().and_then(read::version);
        version.is_some_and(|version| version == "1" || version == VERSION)
    });

    /// The recording in a file. It is read, and checked against the plan, as it is used.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Store::File(path.into()))
    }

    /// Parses a recording's text, and checks that it is whole and was made for `plan`.
    pub fn from_csv(name: &str, text: &str, plan: &Plan) -> Result<Self> {
        Ok(Self(Store::Memory {
            events: Reader::new(name, text.as_bytes(), plan)?.collect::<Result<_>>()?,
            digests: plan.digests,
            failure: None,
        }))
    }

    /// The recording as the text of a CSV file. One that was cut short gives what cut it instead.
    pub fn to_csv(&self) -> Result<String> {
        self.check_finished()?;
        let mut bytes = Vec::new();
        match &self.0 {
            Store::File(path) => {
                bytes = std::fs::read(path).map_err(|error| Error::unreadable(path, &error))?
            }
            Store::Memory {
                events, digests, ..
            } => {
                let mut writer = Writer::new(*digests)?;
                events.iter().try_for_each(|event| writer.write(event))?;
                writer.finish(&mut bytes)?;
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Plays `original`, and refuses a recording that is not what it does.
    pub fn check_against(&self, plan: &Plan, original: &Original) -> Result<()> {
        let mut stored = self
            .events(plan)?
            .filter_map(|event| event.map(substance).transpose());
        let mut frame = 1;
        let stale = |frame: u32| {
            let cause = format!(
                "the recording of {} is stale: {} departs from it at frame {frame}",
                plan.name(),
                original.name()
            );
            Error::new(cause, RECORD_AGAIN)
        };
        original.try_play(plan, |event| {
            let Some(event) = substance(event) else {
                return Ok(());
            };
            if stored.next().transpose()?.as_ref() != Some(&event) {
                return Err(stale(frame));
            }
            frame += u32::from(matches!(event, Event::Frame(..)));
            Ok(())
        })?;
        match stored.next().transpose()? {
            Some(_) => Err(stale(frame)),
            None => Ok(()),
        }
    }

    fn events<'a>(
        &'a self,
        plan: &'a Plan,
    ) -> Result<Box<dyn Iterator<Item = Result<Event>> + 'a>> {
        Ok(match &self.0 {
            Store::Memory { events, .. } => Box::new(events.iter().cloned().map(Ok)),
            Store::File(path) => {
                let file: Box<dyn Read> =
                    Box::new(File::open(path).map_err(|error| Error::unreadable(path, &error))?);
                Box::new(Reader::new(&path.to_string_lossy(), file, plan)?)
            }
        })
    }

    fn check_finished(&self) -> Result<()> {
        match &self.0 {
            Store::Memory {
                failure: Some(failure),
                ..
            } => Err(failure.clone()),
            _ => Ok(()),
        }
    }
}

/// The part of an event that recordings of every version hold.
fn substance(event: Event) -> Option<Event> {
    let unmarked = |field: Compared| Compared {
        is_pooled: false,
        ..field
    };
    match event {
        Event::Absent(_) | Event::Pad | Event::Note(_) => None,
        Event::Compare(fields) => Some(Event::Compare(fields.into_iter().map(unmarked).collect())),
        event => Some(event),
    }
}
