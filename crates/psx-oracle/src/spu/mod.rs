//! The sound processor.
