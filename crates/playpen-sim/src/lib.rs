//! Playpen's game rules: integer-only, deterministic and cheap to clone.
