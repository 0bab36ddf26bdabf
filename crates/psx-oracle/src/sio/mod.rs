//! The serial port, with its pads and memory cards.
