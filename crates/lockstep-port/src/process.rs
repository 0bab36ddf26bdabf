//! The harness's end of the line protocol: a port that is another program.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use psx_pad::Frame;

use crate::protocol::{MAX_WORDS, all, excerpt, is_comment, read_line, read_picture};
use crate::{Error, Parameter, Picture, Port, Request, Result, Slot, VERSION, Value};

/// How much of the end of a port's stderr is kept for an error message.
const STDERR_KEPT: usize = 2000;
/// How long a port has to exit once its pipes have closed.
const GRACE: Duration = Duration::from_millis(500);

/// A running program that speaks the line protocol. Dropping it ends the program.
///
/// Each pipe has a thread, so a program that stops reading or never stops writing cannot block the
/// caller beyond the timeout.
#[derive(Debug)]
pub struct Process {
    name: String,
    child: Child,
    requests: Option<Sender<String>>,
    replies: Receiver<io::Result<String>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
    timeout: Duration,
    lost: Option<Error>,
}

impl Process {
    /// Starts `command` and exchanges versions with it. Every reply must come within `timeout`.
    pub fn start(mut command: Command, timeout: Duration) -> Result<Self> {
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
        let mut process = Self {
            name,
            child,
            requests: Some(write_lines(input)),
            replies: read_lines(output),
            stderr_reader: keep_end(errors, Arc::clone(&stderr)),
            stderr,
            timeout,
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

    /// Sends `request`, and makes the words after `ok` into a result with `read`.
    fn ask<T>(&mut self, request: &Request, read: impl Fn(&[&str]) -> Option<T>) -> Result<T> {
        if let Some(lost) = &self.lost {
            return Err(lost.clone());
        }
        let request = request.to_string();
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
        self.kill();
        within_grace(|| self.stderr_reader.is_finished().then_some(()));
        let mut cause = format!("the port `{}` {what}", self.name);
        if let Ok(bytes) = self.stderr.lock() {
            let text = String::from_utf8_lossy(&bytes);
            let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
            if !text.trim().is_empty() {
                cause += &format!("\nthe end of its stderr:\n{}", text.trim());
            }
        }
        let remedy = remedy.to_owned();
        self.lost.insert(Error::Lost { cause, remedy }).clone()
    }

    fn kill(&mut self) {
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
        self.ask(&Request::Get(fields.to_vec()), |words| {
            all(words).filter(|values| values.len() == fields.len())
        })
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        self.tell(&Request::Set(values.to_vec()))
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
}

fn within_grace<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match poll() {
            None if began.elapsed() < GRACE => thread::sleep(Duration::from_millis(1)),
            result => return result,
        }
    }
}

fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || {
        lines
            .iter()
            .try_for_each(|line| pipe.write_all(line.as_bytes()))
    });
    sender
}

fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe);
        while let Some(line) = read_line(&mut pipe).transpose() {
            let failed = line.is_err();
            if sender.send(line).is_err() || failed {
                break;
            }
        }
    });
    lines
}

fn keep_end(mut pipe: impl Read + Send + 'static, kept: Arc<Mutex<Vec<u8>>>) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            let Ok(mut kept) = kept.lock() else { return };
            kept.extend(&buffer[..count]);
            let excess = kept.len().saturating_sub(STDERR_KEPT);
            kept.drain(..excess);
        }
    })
}
