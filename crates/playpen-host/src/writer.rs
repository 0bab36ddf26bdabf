//! Writes files on a thread of its own, so that a slow disk never holds up a frame.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use playpen_app::{Request, Save};
use playpen_content::{Error, Result};

use crate::{Diversion, Folders, Recorder};

/// The time between tries at what could not be written.
const RETRY: Duration = Duration::from_secs(1);
/// A run is played from its start each time that it is stored. So that a long one costs little, the next
/// time is put off by this many times as long as the last took.
const RECORDING_REST: u32 = 4;

/// What the thread has to say.
pub(crate) enum Reply {
    Fault(Error),
    Save(Box<Save>),
}

pub(crate) struct Writer {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    thread: JoinHandle<Result<Option<Diversion>>>,
}

impl Writer {
    pub fn new(folders: Option<Folders>, recorder: Option<Recorder>) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let queue = Queue {
            folders,
            recorder,
            outbox,
            waiting: Vec::new(),
            told: Vec::new(),
            recording_due: Instant::now(),
        };
        Self {
            requests,
            replies,
            thread: std::thread::spawn(move || queue.run(&inbox)),
        }
    }

    pub fn send(&self, request: Request) {
        // The thread lives for as long as this sender does.
        let _ = self.requests.send(request);
    }

    /// What has come since this was last asked.
    pub fn replies(&self) -> Vec<Reply> {
        self.replies.try_iter().collect()
    }

    /// Waits until all is written, or says what never could be. `report` is given the faults that have
    /// not been asked for.
    pub fn finish(self, report: impl Fn(Error)) -> Result<Option<Diversion>> {
        drop(self.requests);
        for reply in self.replies {
            if let Reply::Fault(error) = reply {
                report(error);
            }
        }
        self.thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Queue {
    folders: Option<Folders>,
    recorder: Option<Recorder>,
    outbox: Sender<Reply>,
    /// What has not been done yet, oldest first.
    waiting: Vec<Request>,
    /// The causes of the failures that go on, each of which is told once.
    told: Vec<String>,
    recording_due: Instant,
}

impl Queue {
    fn run(mut self, inbox: &Receiver<Request>) -> Result<Option<Diversion>> {
        loop {
            match inbox.recv_timeout(RETRY) {
                Ok(request) => self.push(request),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            inbox.try_iter().for_each(|request| self.push(request));
            let failures = self.work();
            let causes = failures
                .iter()
                .map(|error| error.cause().to_owned())
                .collect();
            for error in failures {
                if !self.told.iter().any(|cause| cause == error.cause()) {
                    self.reply(Reply::Fault(error));
                }
            }
            self.told = causes;
        }
        self.recording_due = Instant::now();
        match self.work().pop() {
            Some(error) => Err(error),
            None => Ok(self
                .recorder
                .as_ref()
                .and_then(Recorder::diversion)
                .cloned()),
        }
    }

    /// Adds a request, in place of any that it makes needless.
    fn push(&mut self, request: Request) {
        self.waiting.retain(|old| match old {
            Request::KeepSettings(_)
            | Request::KeepSave(_)
            | Request::KeepRecording { won: true, .. } => true,
            _ => !is_same_kind(old, &request),
        });
        self.waiting.push(request);
    }

    /// Does what it can, and gives the failures. Each change builds on the last, so those to a file that
    /// has failed wait behind it.
    fn work(&mut self) -> Vec<Error> {
        let mut failures = Vec::new();
        for request in std::mem::take(&mut self.waiting) {
            let must_wait = match request {
                Request::KeepRecording { won: false, .. }
                    if Instant::now() < self.recording_due =>
                {
                    true
                }
                Request::ReadSave => self
                    .waiting
                    .iter()
                    .any(|old| matches!(old, Request::KeepSave(_))),
                _ => self.waiting.iter().any(|old| is_same_kind(old, &request)),
            };
            if must_wait {
                self.waiting.push(request);
            } else if let Err(error) = self.perform(&request) {
                self.waiting.push(request);
                failures.push(error);
            }
        }
        failures
    }

    fn perform(&mut self, request: &Request) -> Result<()> {
        if let Request::KeepRecording { scenario, won } = request
            && let Some(recorder) = &mut self.recorder
        {
            let start = Instant::now();
            recorder.save(scenario, *won)?;
            self.recording_due = Instant::now() + start.elapsed() * RECORDING_REST;
        }
        let Some(folders) = &self.folders else {
            return Ok(());
        };
        let mut faults = Vec::new();
        if let Request::ReadSave = request
            && let Some(save) = folders.load_save(&mut faults)
        {
            self.reply(Reply::Save(Box::new(save)));
        }
        let kept = folders.keep(request, &mut faults);
        faults
            .into_iter()
            .for_each(|error| self.reply(Reply::Fault(error)));
        kept
    }

    fn reply(&self, reply: Reply) {
        // The receiver outlives this thread.
        let _ = self.outbox.send(reply);
    }
}

fn is_same_kind(a: &Request, b: &Request) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}

#[cfg(test)]
mod tests {
    use playpen_app::{Settings, SettingsChange};

    use super::*;

    /// A writer whose folder cannot be made until the file at `home` is removed, and that has been
    /// sent two changes and has failed.
    fn blocked(home: &std::path::Path) -> Writer {
        std::fs::write(home, "in the way").unwrap();
        let writer = Writer::new(Some(Folders::new(home, home, "game")), None);
        let quiet = Settings {
            music: 5,
            ..Settings::default()
        };
        let silent = Settings {
            music: 0,
            sounds: 0,
            ..Settings::default()
        };
        for (before, after) in [(Settings::default(), quiet.clone()), (quiet, silent)] {
            writer.send(Request::KeepSettings(Box::new(SettingsChange {
                before,
                after,
            })));
        }
        assert!(matches!(writer.replies.recv(), Ok(Reply::Fault(_))));
        writer
    }

    #[test]
    fn changes_that_could_not_be_written_are_written_in_order_once_they_can_be() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().join("home");
        let writer = blocked(&home);
        std::fs::remove_file(&home).unwrap();
        writer.finish(drop).unwrap();
        let settings = Folders::new(&home, &home, "game")
            .load(&mut Vec::new())
            .settings;
        assert_eq!([settings.music, settings.sounds], [0, 0]);
    }

    #[test]
    fn what_is_still_unwritten_at_the_end_is_an_error_and_was_told_only_once_before() {
        let folder = tempfile::tempdir().unwrap();
        let outcome = blocked(&folder.path().join("home")).finish(|error| panic!("{error}"));
        assert!(outcome.unwrap_err().cause().starts_with("cannot write"));
    }
}
