//! The oracle as its users see it. Expected values are from psx-spx unless a test says otherwise.

mod agreement;
mod rig;
