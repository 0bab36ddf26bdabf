//! The arithmetic that is the game's own, and not the SDK's.

mod arc_cosine;
mod quaternion;
mod random;
mod turning;

pub use arc_cosine::ArcCosine;
pub use quaternion::Quaternion;
pub use random::Random;
pub use turning::Turning;
