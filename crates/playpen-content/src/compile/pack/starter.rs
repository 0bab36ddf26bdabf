//! The files of a new pack.

/// A pack with one small level: each file's path within it, and its text.
pub const STARTER: [(&str, &str); 2] = [
    ("pack.toml", include_str!("../../../starter/pack.toml")),
    (
        "levels/first.toml",
        include_str!("../../../starter/levels/first.toml"),
    ),
];

/// What `playpen new` writes: [`STARTER`] under a title of its own.
pub fn starter(title: &str) -> [(&'static str, String); 2] {
    let title = toml::Value::from(title).to_string();
    STARTER.map(|(path, text)| (path, text.replace("\"My pack\"", &title)))
}
