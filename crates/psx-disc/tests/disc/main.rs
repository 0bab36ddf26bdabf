//! Discs, executables and cards, made here and read back in every form that people keep them in.

mod cards;
mod containers;
mod cue_sheets;
mod damage;
mod digests;
mod extracting;
mod programs;
mod samples;
mod sets;
mod shared_cards;
mod subchannels;
mod verifying;
mod writing;
