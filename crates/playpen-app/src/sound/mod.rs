//! Sound and music. All of Playpen's own is synthesised from text into [`Pcm`]; a library may bring
//! [recordings](playpen_content::soundtrack). A [`Speaker`] mixes what the shell asks for.

mod effects;
mod instruments;
mod mixer;
mod pcm;
mod score;
mod speaker;
mod tune;

pub use effects::Effect;
pub use mixer::{Placing, Volume};
pub use pcm::{Pcm, RATE};
pub use speaker::{Music, Output, Speaker, TuneJob};
pub use tune::Tune;
