//! Sound and music. All of Playpen's own is synthesised from text into [`Pcm`], which is the one
//! thing that the [`Mixer`] plays.

mod effects;
mod instruments;
mod mixer;
mod pcm;
mod score;
mod speaker;
mod tune;

pub use effects::Effect;
pub use mixer::{Mixer, Placing, Volume};
pub use pcm::{Pcm, RATE};
pub(crate) use speaker::Speaker;
pub use tune::Tune;
