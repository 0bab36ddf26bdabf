//! A deterministic, BIOS-free PlayStation for tests.
