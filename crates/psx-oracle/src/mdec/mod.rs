//! The macroblock decoder.
