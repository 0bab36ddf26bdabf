//! The geometry coprocessor.
