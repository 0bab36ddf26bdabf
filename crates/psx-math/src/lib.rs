//! The PlayStation SDK's fixed-point arithmetic, bit for bit.
