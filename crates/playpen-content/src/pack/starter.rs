//! The files of a new pack.

/// What `playpen new` writes: each file's path within the pack, and its text.
pub const STARTER: &[(&str, &str)] = &[
    ("pack.toml", include_str!("../../starter/pack.toml")),
    (
        "levels/first.toml",
        include_str!("../../starter/levels/first.toml"),
    ),
];
