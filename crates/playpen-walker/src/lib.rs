//! Wins Playpen levels with nothing but the pad.
