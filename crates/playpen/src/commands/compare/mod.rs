//! The commands that set a port beside its original.

mod driving;
mod fuzz;
mod looking;
mod painter;
mod results;
mod run;
mod trace;

pub use self::painter::paint;
pub use self::run::Compare;
pub use self::trace::OfTheOriginal;
