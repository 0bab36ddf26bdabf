//! Writes files on a thread of its own, so that a slow disk never holds up a frame.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use playpen_app::Request;
use playpen_content::{Error, Result};

use crate::folders::{Folders, cannot_write};

pub(super) struct Writer {
    requests: Sender<Request>,
    failures: Receiver<Error>,
    /// Ends with how the last writing of the recording went.
    thread: JoinHandle<Result<()>>,
}

impl Writer {
    /// Fails at once if the recording's folder will not take it.
    pub fn new(folders: Option<Folders>, recording: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &recording {
            psx_files::NewFile::check(path).map_err(|error| cannot_write(path, &error))?;
        }
        let (requests, inbox) = mpsc::channel();
        let (failed, failures) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            let mut recorded = Ok(());
            for request in inbox {
                let result = match (&request, &recording, &folders) {
                    (Request::KeepRecording(text), Some(path), _) => {
                        recorded = psx_files::write(path, text)
                            .map_err(|error| cannot_write(path, &error));
                        recorded.clone()
                    }
                    (_, _, Some(folders)) => folders.keep(&request),
                    _ => Ok(()),
                };
                // The receiver outlives this thread.
                let _ = result.map_err(|error| failed.send(error));
            }
            recorded
        });
        Ok(Self {
            requests,
            failures,
            thread,
        })
    }

    pub fn keep(&self, request: Request) {
        // The thread lives for as long as this sender does.
        let _ = self.requests.send(request);
    }

    /// What has failed since this was last asked.
    pub fn failures(&self) -> Vec<Error> {
        self.failures.try_iter().collect()
    }

    /// Waits until all is written. Gives the failures not yet asked for, and the recording's fate.
    pub fn finish(self) -> (Vec<Error>, Result<()>) {
        drop(self.requests);
        let recorded = self
            .thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (self.failures.try_iter().collect(), recorded)
    }
}
