//! What a port needs to be compared with its original, frame by frame.
//!
//! A port is anything that can be reset, stepped with a pad and asked for named integers: the
//! [`Port`] trait. [`serve`] speaks the line protocol for one, and [`Process`] is the other end, a
//! `Port` that is a program in any language.
//!
//! ```
//! use lockstep_port::{Buttons, Error, Frame, Parameter, Port, Result, Value, serve};
//!
//! #[derive(Default)]
//! struct Slider(i64);
//!
//! impl Port for Slider {
//!     fn reset(&mut self, _: &[Parameter]) -> Result<()> {
//!         self.0 = 0;
//!         Ok(())
//!     }
//!     fn step(&mut self, frame: Frame) -> Result<()> {
//!         self.0 += i64::from(frame.pad.buttons.contains(Buttons::RIGHT));
//!         Ok(())
//!     }
//!     fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
//!         let read = |name: &String| match name.as_str() {
//!             "x" => Ok(self.0.into()),
//!             _ => Err(Error::no_field(name)),
//!         };
//!         fields.iter().map(read).collect()
//!     }
//! }
//!
//! let mut replies = Vec::new();
//! let requests = "step 32 127 127 127 127 10\nget x\n";
//! serve(&mut Slider::default(), requests.as_bytes(), &mut replies)?;
//! assert_eq!(replies, b"ok\nok 1\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod group;
mod pipes;
mod port;
mod process;
mod protocol;
mod server;
mod value;

pub use port::{Error, Parameter, Picture, Port, Result, Slot};
pub use process::{Launch, Process};
pub use protocol::{MAX_LINE, Request, VERSION};
pub use psx_pad::{Buttons, Frame, Pad, Script, Stick};
pub use server::serve;
pub use value::Value;

/// Reads the results of a reply to `picture`, which otherwise come only from another process.
#[cfg(fuzzing)]
pub fn read_picture_reply(line: &str) -> Option<Picture> {
    protocol::read_picture(&line.split_whitespace().collect::<Vec<_>>())
}
