//! The harness, tried on the tiny game of the `ball` example.

mod ball;
mod booting;
mod comparing;
mod explaining;
mod frames;
mod fuzzing;
mod limits;
mod machine;
mod movies;
mod pools;
mod reading;
mod recordings;
mod scripts;
mod verdicts;
