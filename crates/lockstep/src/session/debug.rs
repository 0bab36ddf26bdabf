//! The original under a debugger.

use std::mem::swap;

use psx_oracle::Stop;
use psx_oracle::gdb::{Listener, Verdict};
use psx_pad::Frame;

use super::{Flow, Session};

impl Session<'_> {
    /// Begins a frame, and lets the first debugger that connects play it.
    pub fn debug(&mut self, given: Frame, listener: &Listener) -> Flow {
        self.begin_frame(given)?;
        let mut start = self.guest.blanks();
        self.arm(&self.boundary_addresses())?;
        // The server holds the console, and lends it back for each of our own stops.
        let mut console = self.guest.oracle.clone();
        let mut hooks = Ok(());
        let served = listener.serve(&mut console, |console, stop| {
            let Stop::Breakpoint(_) = stop else {
                self.work = 0;
                return Verdict::RunOn;
            };
            swap(console, &mut self.guest.oracle);
            let at_boundary = self
                .run_hooks(self.guest.pc())
                .and_then(|()| self.is_at_boundary(start));
            swap(console, &mut self.guest.oracle);
            match at_boundary {
                Ok(true) => {
                    start = console.blanks();
                    Verdict::Trap
                }
                Ok(false) => Verdict::RunOn,
                Err(halt) => {
                    hooks = Err(halt);
                    Verdict::End
                }
            }
        });
        served.map_err(psx_files::Error::from)?;
        hooks
    }
}
