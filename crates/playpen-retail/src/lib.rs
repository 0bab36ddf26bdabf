//! Reads the retail disc into Playpen levels.
