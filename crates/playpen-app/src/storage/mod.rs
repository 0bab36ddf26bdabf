//! What is kept from one sitting to the next, and its formats.

mod change;
mod quick;
mod save;
mod settings;

pub use self::change::{SaveChange, SettingsChange};
pub(crate) use self::quick::QuickSave;
pub use self::save::Save;
pub use self::settings::Settings;

/// The newest version of the settings and of the save.
pub const VERSION: u32 = 1;

/// All that is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kept {
    /// The options.
    pub settings: Settings,
    /// The progress and best times.
    pub save: Save,
    /// The quick save, as [`Request::KeepQuickSave`](crate::Request::KeepQuickSave) gave it.
    pub quick_save: Option<Vec<u8>>,
}
