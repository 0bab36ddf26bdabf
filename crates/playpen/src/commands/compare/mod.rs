//! The commands that set a port beside its original.

mod bench;
mod edition;
mod fuzz;
mod ports;
mod results;
mod run;
mod subject;
mod survey;
mod trace;

pub use self::ports::engine;
pub use self::run::Compare;
pub use self::trace::OfTheOriginal;
