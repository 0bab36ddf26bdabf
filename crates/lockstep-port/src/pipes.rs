//! A thread for each of a program's pipes, so that none of them can block the harness.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::protocol::read_line;

/// How much of the end of a port's stderr is kept for an error message.
const STDERR_KEPT: usize = 2000;

pub(crate) fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || {
        lines
            .iter()
            .try_for_each(|line| pipe.write_all(line.as_bytes()))
    });
    sender
}

pub(crate) fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<io::Result<String>> {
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

pub(crate) fn keep_end(
    pipe: impl Read + Send + 'static,
    kept: Arc<Mutex<Vec<u8>>>,
    log: Option<fn(&str)>,
) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe);
        let mut line = Vec::new();
        while let Ok(1..) = (&mut pipe)
            .take(STDERR_KEPT as u64)
            .read_until(b'\n', &mut line)
        {
            if let Some(log) = log {
                log(String::from_utf8_lossy(&line).trim_end());
            }
            let Ok(mut kept) = kept.lock() else { return };
            kept.append(&mut line);
            let excess = kept.len().saturating_sub(STDERR_KEPT);
            kept.drain(..excess);
        }
    })
}
