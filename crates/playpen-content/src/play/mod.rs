//! Playing levels from any source: scenarios, runs and their traces.

pub mod library;
pub mod run;
pub mod scenario;
pub mod soundtrack;
pub mod trace;
