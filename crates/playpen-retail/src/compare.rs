//! What `playpen compare` needs to drive the retail game: a lockstep profile and scenarios, as text.

/// The lockstep profile of the retail game. It has not been run on a retail disc.
pub const PROFILE: &str = include_str!("../compare/profile.toml");

macro_rules! suite {
    ($($name:literal,)* ; $($level:literal)*) => {
        &[
            $(($name, include_str!(concat!("../compare/scenarios/", $name, ".toml"))),)*
            $((
                concat!("trigger-order-", $level),
                concat!("level = ", $level, "\n", include_str!("../compare/trigger-order.toml")),
            ),)*
        ]
    };
}

/// Scenarios for that profile: each one's name and text. The pads, places and tolerances are those of
/// the comparisons that github.com/Toyz/rugrats ran against the original.
pub const SUITE: &[(&str, &str)] = suite![
    "hall-run",
    "running-jump",
    "standing-jump",
    "long-jump",
    "one-frame-steer",
    "jump-while-turning",
    "seat-bump",
    "through-the-playpen",
    "wall-slide",
    "dog-at-a-wall",
    "half-turn",
    "monster-roar",
    "monster-bite",
    "toy-thrown",
    "box-carried",
    "box-against-box",
    "ball-rolled",
    "ball-set-down",
    "chase",
    "bitten",
    "ball-at-the-chaser",
    "kick-600",
    "kick-1000",
    "kick-1400",
    "kick-2200",
    "kick-600-away",
    "race",
    "guard-wakes",
    "guard-wins",
    "shelf-jump",
    "sliding-door",
    "training-pie",
    "shop-pie",
    "hiding-places",
    ; 1 2 3 4 5 6 7 9 10 11 12 13 14 15 16 17 18 20 21
];
