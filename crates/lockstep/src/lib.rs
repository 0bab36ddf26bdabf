//! Plays one pad on a PlayStation game and its port, and compares every frame.
