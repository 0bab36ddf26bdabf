//! Level 7: the finale.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{CameraSettings, CameraStyle, Effect};

use super::{Builder, LevelCode, USUAL, WIDE_VIEW};

pub const CODE: LevelCode = LevelCode {
    player: 9,
    opening: Some(79),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.bumps = false;
    level.settings.camera = CameraSettings {
        height: -1000,
        distance: 6400,
        max_distance: 7200,
        field_of_view: WIDE_VIEW,
        style: CameraStyle::Low,
        ..CameraSettings::default()
    };
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 1;
    builder.goal("Stomp through the town");
    builder.on_entering(6)?.then([Effect::WinCampaign]);
    Ok(())
}
