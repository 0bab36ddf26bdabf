//! PlayStation disc images, ISO 9660, executables and memory cards.
