//! The connection to the debugger, whose waits can be cancelled.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use gdbstub::conn::{Connection, ConnectionExt};

/// How often a wait asks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) struct Link {
    stream: TcpStream,
    unsent: Vec<u8>,
    is_cancelled: fn() -> bool,
}

impl Link {
    /// Waits for a debugger on `socket`, which does not block.
    pub fn accept(socket: &TcpListener, is_cancelled: fn() -> bool) -> io::Result<Self> {
        let (stream, _) = retry(is_cancelled, || {
            socket
                .accept()
                .inspect_err(|_| std::thread::sleep(PATIENCE))
        })?;
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self {
            stream,
            unsent: Vec::new(),
            is_cancelled,
        })
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self {
            stream: self.stream.try_clone()?,
            unsent: Vec::new(),
            is_cancelled: self.is_cancelled,
        })
    }

    /// Sends bytes that the stub did not make.
    pub fn answer(&mut self, bytes: &[u8]) -> io::Result<()> {
        Write::write_all(&mut self.stream, bytes)
    }
}

/// Tries again after each time-out, until it is cancelled.
fn retry<T>(
    is_cancelled: fn() -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    loop {
        match attempt() {
            Err(error)
                if matches!(error.kind(), WouldBlock | TimedOut | Interrupted)
                    && !is_cancelled() => {}
            result => return result,
        }
    }
}

impl Connection for Link {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.unsent.push(byte);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Write::write_all(&mut self.stream, &std::mem::take(&mut self.unsent))
    }
}

impl ConnectionExt for Link {
    fn read(&mut self) -> io::Result<u8> {
        Connection::flush(self)?;
        let mut byte = [0];
        retry(self.is_cancelled, || self.stream.read_exact(&mut byte))?;
        Ok(byte[0])
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Connection::flush(self)?;
        let byte = ConnectionExt::peek(&mut self.stream);
        // That leaves the stream not blocking.
        self.stream.set_nonblocking(false)?;
        byte
    }
}
