//! The harness's end of the line protocol: a port that is another program.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use psx_files::{FileKind, NewFile};
use psx_pad::Frame;

use crate::group::Group;
use crate::pipes::{keep_end, read_lines, write_lines};
use crate::protocol::{MAX_WORDS, all, excerpt, is_comment, read_picture};
use crate::{Error, Parameter, Picture, Port, Request, Result, Slot, VERSION, Value};

/// Fields in one request, so that it fits a line even with the longest names.
const FIELDS_A_LINE: usize = 50_000;
/// Lines of a port's stderr that are shown when it has ended well.
const STDERR_NOTED: usize = 3;
/// How long a port has to exit once its pipes have closed.
const GRACE: Duration = Duration::from_millis(500);
/// How often a port is looked at while it exits.
const POLL: Duration = Duration::from_micros(200);

/// How a port's program is run.
#[derive(Clone, Debug)]
pub struct Launch {
    /// How long it has for each reply, and to exit at the end.
    pub timeout: Duration,
    /// Where its requests are kept if it dies, hangs or breaks the protocol.
    pub requests: Option<PathBuf>,
    /// Takes each line of its stderr as it comes.
    pub log: Option<fn(&str)>,
}

/// A running program that speaks the line protocol. Dropping it ends the program, and on Unix
/// whatever that has started.
///
/// Each pipe has a thread, so a program that stops reading or never stops writing cannot block the
/// caller beyond the timeout.
#[derive(Debug)]
pub struct Process {
    name: String,
    child: Child,
    group: Group,
    /// The requests so far, in a file that has no name until it is finished.
    transcript: Option<(NewFile, PathBuf)>,
    requests: Option<Sender<String>>,
    replies: Receiver<io::Result<String>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
    timeout: Duration,
    lost: Option<Error>,
}

impl Launch {
    /// The time for each reply, unless the user gives another.
    pub const TIMEOUT: Duration = Duration::from_secs(10);
    /// What the kept requests may replace.
    pub const REQUESTS: FileKind = FileKind::new("a port's requests", |_, head| {
        head.starts_with(b"hello 1\n")
    });

    /// Starts `command` and exchanges versions with it.
    pub fn start(&self, mut command: Command) -> Result<Process> {
        let transcript = self
            .requests
            .clone()
            .map(|path| match NewFile::create(&path) {
                Ok(file) => Ok((file, path)),
                Err(error) => Err(Error::Lost {
                    cause: format!("cannot write {}: {error}", path.display()),
                    remedy: "check that the folder exists and may be written to".into(),
                }),
            });
        let transcript = transcript.transpose()?;
        let group = Group::around(&mut command);
        let name = command.get_program().to_string_lossy().into_owned();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| Error::Lost {
            cause: format!("cannot start the port `{name}`: {error}"),
            remedy: "give the path of a program that may be run, as in `./my-port`".into(),
        })?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped");
        };
        let stderr = Arc::default();
        let mut process = Process {
            name,
            child,
            group,
            transcript,
            requests: Some(write_lines(input)),
            replies: read_lines(output),
            stderr_reader: keep_end(errors, Arc::clone(&stderr), self.log),
            stderr,
            timeout: self.timeout,
            lost: None,
        };
        let version = |words: &[&str]| words.first()?.parse::<u32>().ok();
        match process.ask(&Request::Hello(VERSION), version) {
            Ok(VERSION) => Ok(process),
            Ok(other) => Err(process.lose(
                &format!("speaks version {other} of the protocol, and this is version {VERSION}"),
                "use a port and a harness that speak the same version",
            )),
            Err(lost @ Error::Lost { .. }) => Err(lost),
            Err(refusal) => Err(process.lose(
                &format!("refused `hello {VERSION}`: {refusal}"),
                &format!("answer it with `ok {VERSION}`"),
            )),
        }
    }
}

impl Process {
    /// Starts `command` and exchanges versions with it. Every reply must come within `timeout`.
    pub fn start(command: Command, timeout: Duration) -> Result<Self> {
        let launch = Launch {
            timeout,
            requests: None,
            log: None,
        };
        launch.start(command)
    }

    /// Sends `request`, and makes the words after `ok` into a result with `read`.
    fn ask<T>(&mut self, request: &Request, read: impl Fn(&[&str]) -> Option<T>) -> Result<T> {
        if let Some(lost) = &self.lost {
            return Err(lost.clone());
        }
        let request = request.to_string();
        if let Some((file, _)) = &mut self.transcript
            && writeln!(file, "{request}").is_err()
        {
            // Requests with a gap would mislead, so none are kept.
            self.transcript = None;
        }
        if let Some(requests) = &self.requests {
            // If the program has closed its stdin, its missing reply will say so.
            let _ = requests.send(format!("{request}\n"));
        }
        let request = excerpt(&request);
        let reply = self.reply(request)?;
        let words: Vec<&str> = reply.split_whitespace().take(MAX_WORDS + 2).collect();
        let result = match words.split_first() {
            Some((&"ok", results)) => read(results),
            Some((&"error", message)) => return Err(Error::Refused(message.join(" "))),
            Some((&"unsupported", _)) => return Err(Error::Unsupported(request.to_owned())),
            _ => None,
        };
        result.ok_or_else(|| {
            self.lose(
                &format!("answered `{request}` with {:?}", excerpt(&reply)),
                "reply `ok` with one value for each result, `error` or `unsupported`; \
                 print anything else to stderr, or after a `#`",
            )
        })
    }

    fn reply(&mut self, request: &str) -> Result<String> {
        let asked = Instant::now();
        loop {
            let line = match self.timeout.checked_sub(asked.elapsed()) {
                Some(left) => self.replies.recv_timeout(left),
                None => Err(RecvTimeoutError::Timeout),
            };
            let (what, remedy) = match line {
                Ok(Ok(line)) if is_comment(&line) => continue,
                Ok(Ok(line)) => return Ok(line),
                Ok(Err(error)) => (
                    format!("gave no readable answer to `{request}`: {error}"),
                    "end each reply with a newline",
                ),
                Err(RecvTimeoutError::Timeout) => (
                    format!("did not answer `{request}` within {:?}", self.timeout),
                    "flush stdout after each reply; if the port is only slow, raise the timeout",
                ),
                Err(RecvTimeoutError::Disconnected) => (
                    match self.wait_for_exit() {
                        Some(status) => format!("ended ({status}) without answering `{request}`"),
                        None => format!("closed its stdout without answering `{request}`"),
                    },
                    "run the port by itself and type the requests to see why",
                ),
            };
            return Err(self.lose(&what, remedy));
        }
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        within_grace(|| self.child.try_wait().ok().flatten())
    }

    /// Stops the program, and makes the error that every later request gets too.
    fn lose(&mut self, what: &str, remedy: &str) -> Error {
        let mut cause = format!("the port `{}` {what}", self.name);
        let stderr = self.end();
        if !stderr.is_empty() {
            cause += &format!("\nthe end of its stderr:\n{stderr}");
        }
        if let Some((file, path)) = self.transcript.take() {
            cause += &match file.finish() {
                Ok(()) => format!(
                    "\nits requests are in {}, to give to its stdin",
                    path.display()
                ),
                Err(error) => format!("\nits requests could not be kept: {error}"),
            };
        }
        let remedy = remedy.to_owned();
        self.lost.insert(Error::Lost { cause, remedy }).clone()
    }

    /// Stops the program, and gives the end of its stderr.
    fn end(&mut self) -> String {
        self.kill();
        within_grace(|| self.stderr_reader.is_finished().then_some(()));
        let bytes = self.stderr.lock().map(|bytes| bytes.clone());
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        text.replace(|c: char| c.is_control() && c != '\n', " ")
            .trim()
            .to_owned()
    }

    /// Waits for the program to exit now that its stdin has closed, and says what was wrong if anything.
    fn see_out(&mut self) -> std::result::Result<(), (String, &'static str)> {
        let closed = Instant::now();
        let mut is_open = true;
        while closed.elapsed() < self.timeout {
            if let Ok(Some(status)) = self.child.try_wait() {
                if !status.success() {
                    let remedy = "exit with 0 when stdin closes, unless something has gone wrong";
                    return Err((format!("failed as it ended ({status})"), remedy));
                }
                // Whatever it has left running may hold its stdout open.
                self.group.kill();
                if !is_open || closed.elapsed() > GRACE {
                    return Ok(());
                }
            }
            match self.replies.recv_timeout(POLL) {
                Ok(Ok(line)) if !is_comment(&line) => {
                    let what = format!("wrote {:?} after its last answer", excerpt(&line));
                    return Err((
                        what,
                        "give one reply to each request; print anything else to stderr",
                    ));
                }
                Err(RecvTimeoutError::Disconnected) if is_open => is_open = false,
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
                _ => {}
            }
        }
        let what = format!(
            "did not exit within {:?} of its stdin closing",
            self.timeout
        );
        Err((what, "end the port when a read of stdin finds nothing more"))
    }

    fn kill(&mut self) {
        self.group.kill();
        // Both fail only for a program that has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    fn tell(&mut self, request: &Request) -> Result<()> {
        self.ask(request, |words| words.is_empty().then_some(()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        if self.wait_for_exit().is_none() {
            self.kill();
        }
    }
}

impl Port for Process {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        self.tell(&Request::Reset(parameters.to_vec()))
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        self.tell(&Request::Step(frame))
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for part in fields.chunks(FIELDS_A_LINE) {
            let read = |words: &[&str]| {
                all(words).filter(|values: &Vec<Value>| values.len() == part.len())
            };
            values.extend(self.ask(&Request::Get(part.to_vec()), read)?);
        }
        Ok(values)
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        let mut parts = values.chunks(FIELDS_A_LINE);
        parts.try_for_each(|part| self.tell(&Request::Set(part.to_vec())))
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        let request = Request::Call(action.to_owned(), arguments.to_vec());
        self.ask(&request, |words| match words {
            [] => Some(Value::NONE),
            [word] => word.parse().ok(),
            _ => None,
        })
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        self.tell(&Request::Save(slot))
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.tell(&Request::Restore(slot))
    }

    fn picture(&mut self) -> Result<Picture> {
        self.ask(&Request::Picture, read_picture)
    }

    /// Closes its stdin, and checks that it exits with success. The note is the end of its stderr.
    fn finish(&mut self) -> Result<Vec<String>> {
        if let Some(lost) = &self.lost {
            return Err(lost.clone());
        }
        self.requests = None;
        self.see_out()
            .map_err(|(what, remedy)| self.lose(&what, remedy))?;
        let stderr = self.end();
        let lines: Vec<&str> = stderr.lines().collect();
        let last = lines[lines.len().saturating_sub(STDERR_NOTED)..].join("\n");
        Ok(Vec::from_iter(
            (!last.is_empty()).then(|| format!("the port's stderr ends with:\n{last}")),
        ))
    }
}

fn within_grace<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match poll() {
            None if began.elapsed() < GRACE => thread::sleep(POLL),
            result => return result,
        }
    }
}
