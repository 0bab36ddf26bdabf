//! The original that goes with a source of levels: for a pack, the console edition.
//! The retail disc is its own original, and needs only its profile and its scenarios.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use lockstep::Original;
use playpen_content::{Detail, Library, Scenario};
use playpen_sim::Level;
use psx_oracle::{Image, Symbols};

/// The most mastered discs that are kept for the scenarios to come.
const DISCS_KEPT: usize = 8;

/// What decides a disc: the first level's name, the character, and whether it is a campaign.
type Contents = (String, Option<u8>, bool);

/// A disc, once somebody has mastered it.
type Mastered = Arc<Mutex<Option<Arc<Original>>>>;

/// Our own game's original, with its profile and its scenarios.
pub struct Edition {
    pub library: Arc<dyn Library>,
    /// Whether discs hold the scenery, which takes longer to compile than a comparison does to run.
    pub detail: Detail,
    is_retail: bool,
    discs: Mutex<HashMap<Contents, Mastered>>,
}

impl Edition {
    pub fn new(library: Arc<dyn Library>, is_retail: bool) -> Self {
        Self {
            library,
            detail: Detail::Rules,
            is_retail,
            discs: Mutex::default(),
        }
    }

    /// The built-in scenarios: each one's name and text.
    pub fn suite(&self) -> &'static [(&'static str, &'static str)] {
        if self.is_retail {
            return playpen_retail::SUITE;
        }
        playpen_console::SUITE
    }

    /// The profile's text.
    pub fn profile(&self) -> String {
        if self.is_retail {
            return playpen_retail::PROFILE.into();
        }
        playpen_console::profile(
            self.library
                .levels()
                .iter()
                .map(|it| (it.name.as_str(), it.number.0)),
        )
    }

    /// The levels that a scenario can enter.
    fn levels(&self, scenario: &Scenario) -> miette::Result<Vec<Level>> {
        let mut levels = vec![scenario.build(&*self.library, self.detail)?];
        for entry in self.library.levels() {
            if scenario.campaign && entry.number != levels[0].number {
                levels.push(self.library.build(entry, self.detail.into())?);
            }
        }
        Ok(levels)
    }

    /// A disc that holds what a scenario needs, and no more.
    pub fn original(
        &self,
        scenario: &Scenario,
        first_level: &str,
        equip: impl FnOnce(Original) -> Original,
    ) -> miette::Result<Arc<Original>> {
        let key = (
            first_level.to_owned(),
            scenario.character,
            scenario.campaign,
        );
        let mastered = {
            let mut discs = self.discs.lock().unwrap_or_else(PoisonError::into_inner);
            if discs.len() >= DISCS_KEPT && !discs.contains_key(&key) {
                discs.clear();
            }
            Arc::clone(discs.entry(key).or_default())
        };
        let mut mastered = mastered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(original) = &*mastered {
            return Ok(Arc::clone(original));
        }
        let disc = playpen_console::disc(&self.levels(scenario)?)?;
        let symbols = Symbols::parse(playpen_console::SYMBOLS.as_bytes())?;
        let image = Image::from_disc(disc)?.with_symbols(symbols);
        let original = equip(Original::new("the console edition", image));
        Ok(Arc::clone(mastered.insert(Arc::new(original))))
    }
}
