//! A level's `[settings]`.

use playpen_sim::level::{CameraSettings, CameraStyle, Clip, Settings};
use psx_files::Result;
use psx_files::toml::Table;

use super::behaviour::{LENGTH, SHORT};

/// Changes the settings that `keys` gives.
pub(super) fn read(keys: &mut Table<'_>, settings: &mut Settings) -> Result<()> {
    const CLIMBS: [Clip; 6] = [
        Clip::CLIMB_1,
        Clip::CLIMB_2,
        Clip::CLIMB_3,
        Clip::CLIMB_4,
        Clip::CLIMB_5,
        Clip::CLIMB_6,
    ];
    keys.switches([
        ("damage", &mut settings.damage),
        ("fall_damage", &mut settings.fall_damage),
        ("water_hurts", &mut settings.water_hurts),
        ("crying", &mut settings.crying),
        ("respawn_at_start", &mut settings.respawn_at_start),
        ("squeezing", &mut settings.squeezing),
        ("bumps", &mut settings.bumps),
        ("jumping", &mut settings.jumping),
        ("putting_down", &mut settings.putting_down),
        ("aimed_throws", &mut settings.aimed_throws),
        ("held_faces_away", &mut settings.held_faces_away),
        ("piece", &mut settings.reward.piece),
        ("main", &mut settings.reward.main),
    ])?;
    settings.tries = keys.or("tries", settings.tries)?;
    keys.numbers([("swerve_width", 0..=64, &mut settings.swerve_width)])?;
    if let Some(climb) = keys.value("tallest_climb") {
        settings.tallest_climb = CLIMBS[climb.within(1..=CLIMBS.len())? - 1];
    }
    keys.table("camera", |keys| read_camera(keys, &mut settings.camera))?;
    Ok(())
}

fn read_camera(keys: &mut Table<'_>, camera: &mut CameraSettings) -> Result<()> {
    const STYLES: [(&str, CameraStyle); 3] = [
        ("usual", CameraStyle::Usual),
        ("quick", CameraStyle::Quick),
        ("low", CameraStyle::Low),
    ];
    camera.style = keys.choose("style", &STYLES, camera.style)?;
    keys.numbers([
        ("height", SHORT, &mut camera.height),
        ("lift", SHORT, &mut camera.lift),
        ("distance", LENGTH, &mut camera.distance),
        ("max_distance", LENGTH, &mut camera.max_distance),
        ("field_of_view", 2..=2047, &mut camera.field_of_view),
    ])
}
