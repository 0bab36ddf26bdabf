//! One reader for each of the disc's formats. They know nothing of particular levels or objects.

pub mod animation;
pub mod cinematic;
pub mod collision;
pub mod models;
pub mod movie;
pub mod placements;
pub mod rooms;
pub mod rotation;
pub mod save;
pub mod skeletons;
pub mod song;
pub mod sound;
pub mod speech;
pub mod templates;
pub mod video;
