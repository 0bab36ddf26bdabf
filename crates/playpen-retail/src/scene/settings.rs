//! What the game's code varies from level to level.

use playpen_sim::level::{
    CameraSettings, CameraStyle, Campaign, Clip, LevelNumber, Reward, Settings,
};

/// The number of the character that a level is played as.
#[doc(alias = "0x80018598")]
pub fn player(level: u8) -> u8 {
    match level {
        4 | 11 => 6,
        5 => 3,
        6 | 10 => 2,
        7 => 9,
        12 => 44,
        17 => 5,
        _ => 1,
    }
}

pub fn of(level: u8, tries: u8) -> Settings {
    let golf = level >= 23;
    let mut settings = Settings {
        squeezing: false,
        tries,
        ..Settings::default()
    };
    settings.damage = !(golf || matches!(level, 1 | 11 | 17));
    settings.fall_damage = !matches!(level, 1 | 2 | 11);
    settings.crying = level != 11;
    settings.respawn_at_start = level != 12;
    settings.bumps = level != 7;
    settings.jumping = !golf;
    settings.putting_down = !matches!(level, 5 | 20 | 21);
    settings.aimed_throws = level == 9;
    settings.tallest_climb = if level == 10 {
        Clip::CLIMB_5
    } else {
        Clip::CLIMB_6
    };
    settings.held_faces_away = !matches!(level, 20 | 21);
    settings.swerve_width = if matches!(level, 10 | 12 | 13) { 2 } else { 8 };
    settings.camera = camera(level);
    settings.reward = Reward {
        piece: matches!(level, 1..=6 | 8..=12 | 15),
        main: matches!(level, 2..=6 | 8..=12),
    };
    settings.campaign = Campaign {
        pieces: 12,
        keepsakes_per_piece: 15,
        finale: Some(LevelNumber(7)),
        bonus_levels: [(2, 20), (3, 15), (5, 21), (7, 17)]
            .map(|(wins, to)| (wins, LevelNumber(to)))
            .into(),
    };
    settings
}

fn camera(level: u8) -> CameraSettings {
    let usual = CameraSettings::default();
    match level {
        4 => CameraSettings {
            height: 512,
            ..usual
        },
        5 | 6 | 9 | 14 => CameraSettings {
            field_of_view: 712,
            ..usual
        },
        7 => CameraSettings {
            height: -1000,
            distance: 6400,
            max_distance: 7200,
            field_of_view: 712,
            style: CameraStyle::Low,
            ..usual
        },
        15 => CameraSettings {
            height: 512,
            lift: 256,
            style: CameraStyle::Quick,
            ..usual
        },
        _ => usual,
    }
}
