//! Lets `gdb-multiarch` break, step, watch, call functions, and read and write registers and memory.
//!
//! ```no_run
//! use psx_oracle::{Image, Oracle, gdb};
//!
//! let mut psx = Oracle::boot(&Image::open("game.cue")?);
//! let listener = gdb::Listener::bind(3333)?;
//! println!("waiting for: {}", listener.command());
//! listener.serve(&mut psx, |_, _| gdb::Verdict::RunOn)?;
//! # Ok::<(), psx_oracle::Error>(())
//! ```

mod link;
mod monitor;
mod registers;
mod session;
mod target;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use gdbstub::conn::ConnectionExt;
use gdbstub::stub::{DisconnectReason, GdbStub};

use self::link::Link;
use self::session::Session;
use crate::{Error, Oracle, Result, Stop};

/// What the caller of [`Listener::serve`] makes of a stop that the debugger did not ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The debugger is not told.
    RunOn,
    /// The debugger gets control.
    Trap,
    /// The debugger is told that the program has exited.
    End,
}

/// How the debugging ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The debugger left the program to run on.
    Detached,
    /// The debugger killed the program.
    Killed,
    /// The caller gave [`Verdict::End`], or [cancelled](Listener::cancelled_by) the wait.
    Ended,
}

/// A port of 127.0.0.1 on which a debugger is awaited.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    is_cancelled: fn() -> bool,
}

impl Listener {
    /// Opens `port`; 0 takes any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let open = || {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            socket.set_nonblocking(true)?;
            Ok(Self {
                address: socket.local_addr()?,
                socket,
                is_cancelled: || false,
            })
        };
        open().map_err(|error: io::Error| {
            let cause = format_args!("cannot listen on it: {error}");
            Error::input(
                format_args!("port {port}"),
                cause,
                "choose another, or 0 for any",
            )
        })
    }

    /// Gives up waiting for the debugger, or for its next request, once `is_cancelled` says so.
    #[must_use]
    pub fn cancelled_by(self, is_cancelled: fn() -> bool) -> Self {
        Self {
            is_cancelled,
            ..self
        }
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The command that connects to it, in any shell.
    pub fn command(&self) -> String {
        format!("gdb-multiarch -ex \"target remote {}\"", self.address)
    }

    /// Waits for one debugger, and lets it drive the console from where it is.
    ///
    /// `judge` is called with [`Stop::Done`] as each vertical blank begins, which is the time to set
    /// the pad, and with the stops of the caller's own breakpoints and watchpoints. A crash of the
    /// program reaches the debugger as a signal.
    pub fn serve(
        &self,
        oracle: &mut Oracle,
        mut judge: impl FnMut(&mut Oracle, &Stop) -> Verdict,
    ) -> Result<Ending> {
        match self.converse(&mut Session::new(oracle, &mut judge)) {
            Ok(ending) => ending,
            Err(_) if (self.is_cancelled)() => Ok(Ending::Ended),
            Err(error) => Err(Error::input(
                "gdb",
                format_args!("the connection failed: {error}"),
                "leave gdb with `detach`, `kill` or `quit`",
            )),
        }
    }

    /// The outer error is the connection's, and the inner one the console's.
    fn converse(&self, session: &mut Session) -> io::Result<Result<Ending>> {
        let mut link = Link::accept(&self.socket, self.is_cancelled)?;
        loop {
            let error = match GdbStub::new(link.try_clone()?).run_blocking::<Session>(session) {
                Ok(DisconnectReason::Disconnect) => return Ok(Ok(Ending::Detached)),
                Ok(DisconnectReason::Kill) => {
                    // gdb waits for an answer, which the stub does not send, and then acknowledges it.
                    // An old gdb has already hung up.
                    let _ = link.answer(b"+$OK#9a").and_then(|()| link.read());
                    return Ok(Ok(Ending::Killed));
                }
                Ok(_) => return Ok(Ok(Ending::Ended)),
                Err(error) => error,
            };
            if error.is_target_error() {
                return Ok(error.into_target_error().map_or(Ok(Ending::Ended), Err));
            }
            if let Some((error, _)) = error.into_connection_error() {
                return Err(error);
            }
            // The stub does not outlive a packet that it cannot read, so a new one takes over.
            link.answer(b"+$E16#ac")?;
        }
    }
}
