//! Sound and music. All of Playpen's own is synthesised from text into [`Pcm`]; a library may bring
//! [recordings](playpen_content::soundtrack). A [`Speaker`] has the [`Mixer`] play what the shell asks for.

#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "miniaudio.rs")]
mod device;
mod effects;
mod instruments;
mod mixer;
mod pcm;
mod score;
mod speaker;
mod tune;

pub(crate) use device::Device;
pub use effects::Effect;
pub use mixer::{Mixer, Placing, Volume};
pub use pcm::{Pcm, RATE};
pub use speaker::{Music, Output, Speaker};
pub use tune::Tune;
