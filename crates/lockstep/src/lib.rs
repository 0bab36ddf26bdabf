//! Plays one pad on a PlayStation game and its port, and compares every frame. It knows no game.
//!
//! A [`Profile`] says how to drive the original, and a [`Scenario`] what to play; together they make
//! a [`Plan`]. The [`Original`] or a [`Recording`] of it is then played beside the
//! port: anything that implements [`lockstep_port::Port`].
//!
//! ```no_run
//! use lockstep::{Original, Plan, Profile, Scenario};
//!
//! # fn test(port: &mut dyn lockstep_port::Port) -> lockstep::Result<()> {
//! let plan = Plan::new(&Profile::open("game.toml")?, &Scenario::open("jump.toml")?)?;
//! let outcome = plan.compare(&Original::open("game.cue")?, port)?;
//! assert!(outcome.verdict().passes(), "{outcome}");
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Look into a divergence | [`Original::why`], [`Report`] |
//! | Look for one | [`Fuzz`] |
//! | Compare without the disc | [`Original::write_recording`], [`Recording::file`] |
//! | Compare two builds of one program | [`Replica`] |
//! | Read the original alone | [`Original::trace`] |
//! | Take input from BizHawk | [`Movie`] |

#![forbid(unsafe_code)]

mod bk2;
mod column;
mod digest;
mod event;
mod fields;
mod fuzz;
pub mod limits;
mod original;
mod outcome;
mod phrases;
mod plan;
mod playback;
mod profile;
mod recording;
mod report;
mod scenario;
mod script;
mod session;
mod summary;
mod tolerance;
mod tree;

pub use bk2::Movie;
pub use column::{Column, Sample};
pub use fuzz::{Finding, Fuzz, Fuzzed, NewPort};
pub use original::{Cache, Original, Replica, TraceLine};
pub use outcome::{Difference, Divergence, KnownFailure, Outcome, Verdict};
pub use plan::Plan;
pub use profile::Profile;
pub use psx_files::{Error, ErrorKind, Result};
pub use recording::{Recording, Source};
pub use report::{Report, Section};
pub use scenario::Scenario;
pub use tolerance::Tolerance;
