//! The most that input may ask for. Past any of these it is refused with an error.

/// The fuzzer meets the limits on time sooner, or it would do little but wait for them.
const HASTE: u32 = if cfg!(fuzzing) { 250 } else { 1 };

/// Bytes in a profile or a scenario.
pub const TEXT_BYTES: usize = psx_files::toml::MAX_FILE_BYTES;
/// Bytes of scripts, expressions and other text in a profile, and in a scenario's `[compare]`.
pub const SCRIPT_BYTES: usize = 2 << 20;
/// Parameters, tables and ignored keys in a profile, and keys in one of its tables; each by itself.
pub const KEYS: usize = 1000;
/// Bytes in a line of a recording or of a movie.
pub const LINE_BYTES: usize = 16 << 20;
/// Bytes in the input log of a movie.
pub const LOG_BYTES: usize = 256 << 20;
/// Bytes in the name of a field.
pub const NAME_BYTES: usize = 200;
/// Placeholders in the name of one field or group.
pub const PLACEHOLDERS: usize = 3;
/// Fields and groups with placeholders, in one profile.
pub const PATTERNS: usize = 1000;
/// Fields that one list of names comes to, that are compared at once, and that a recording holds.
pub const FIELDS: usize = 250_000;
/// Levels of operators and brackets in an expression, of blocks in a script and of groups in groups.
pub const NESTING: usize = 64;
/// Expressions and statements under way at once. A function that ends by calling one takes no more.
pub const DEPTH: usize = 300;
/// Expressions and statements carried out between one frame and the next.
pub const WORK: u32 = 10_000_000 / HASTE;
/// Entries in all variables together.
pub const ENTRIES: usize = 100_000;
/// Frames in one scenario, and vertical blanks in one boot: nine hours at 30 frames a second.
pub const FRAMES: u32 = 1_000_000 / HASTE;
/// Values that the original gives in one scenario: frames times the fields that are not in pools,
/// and all that is copied or checked between frames.
pub const VALUES: usize = 20_000_000;
/// Bytes that one script may `reserve`.
pub const RESERVED_BYTES: u32 = 4096;
/// Vertical blanks that one `call` may take.
pub const CALL_BLANKS: u64 = 600;
/// Bytes of cached boots. Those used longest ago make room.
pub const CACHE_BYTES: u64 = 512 << 20;
