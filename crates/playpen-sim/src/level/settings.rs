//! What the original varies from level to level.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Clip, LevelNumber};

/// A level's exceptions to the usual rules. The default has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Tries at the start; 0 is unlimited.
    pub tries: u8,
    /// Anything can be hurt.
    pub damage: bool,
    /// A long fall hurts.
    pub fall_damage: bool,
    /// Water hurts, until a rule says otherwise.
    pub water_hurts: bool,
    /// The world stops for the player to cry when a try is lost.
    pub crying: bool,
    /// The start is the first checkpoint. Otherwise, until there is one, the player stays put after a cry.
    pub respawn_at_start: bool,
    /// Running into something head-on bumps.
    pub bumps: bool,
    /// The player can jump.
    pub jumping: bool,
    /// Things can be put down.
    pub putting_down: bool,
    /// Throws turn toward a character that the player nearly faces.
    pub aimed_throws: bool,
    /// The clip of the tallest rise that can be climbed.
    pub tallest_climb: Clip,
    /// A player held in place can only turn within 512 of the camera's heading.
    pub held_faces_away: bool,
    /// How far to the side, in body widths, a character looks for a way round an obstacle.
    pub swerve_width: i32,
    /// The player can squeeze past a character that has shut him in. The original has no such rule.
    pub squeezing: bool,
    /// The follow camera.
    pub camera: CameraSettings,
    /// What winning gives.
    pub reward: Reward,
    /// The shape of the campaign that the level belongs to.
    pub campaign: Campaign,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tries: 0,
            damage: true,
            fall_damage: true,
            water_hurts: false,
            crying: true,
            respawn_at_start: true,
            bumps: true,
            jumping: true,
            putting_down: true,
            aimed_throws: false,
            tallest_climb: Clip::CLIMB_6,
            held_faces_away: true,
            swerve_width: 8,
            squeezing: true,
            camera: CameraSettings::default(),
            reward: Reward::default(),
            campaign: Campaign::default(),
        }
    }
}

/// A level's follow camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CameraSettings {
    /// The eye's height over the look-at point.
    pub height: i32,
    /// How much further above the player it looks.
    pub lift: i32,
    /// The distance that it tries to keep.
    pub distance: i32,
    /// The distance that it never exceeds.
    pub max_distance: i32,
    /// The horizontal field of view of a 4:3 picture, 4096 to the turn.
    pub field_of_view: i32,
    /// Its variant of the rules.
    pub style: CameraStyle,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            height: 1024,
            lift: 0,
            distance: 4096,
            max_distance: 4800,
            field_of_view: 612,
            style: CameraStyle::Usual,
        }
    }
}

/// A variant of the follow camera's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CameraStyle {
    /// The usual rules.
    #[default]
    Usual,
    /// Climbs twice as fast, and does not duck under obstacles.
    Quick,
    /// Looks up at a giant from a fixed height over the floor, and cuts where it would dodge.
    Low,
}

/// What winning a level gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reward {
    /// The first win gives one of the campaign's pieces, drawn at random.
    pub piece: bool,
    /// The first win counts toward [`Campaign::bonus_levels`].
    pub main: bool,
}

/// How a campaign's levels lead to one another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Campaign {
    /// How many pieces there are to earn, at most 32.
    pub pieces: u8,
    /// This many unspent keepsakes buy a piece; 0 if they do not.
    pub keepsakes_per_piece: u8,
    /// The win that brings the last piece leads straight to this level.
    pub finale: Option<LevelNumber>,
    /// The main win with this count leads straight to this level.
    pub bonus_levels: Vec<(u8, LevelNumber)>,
}
