//! Mastering a disc for each scenario, and sharing it among those that need the same.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use lockstep::Original;
use playpen_content::{Detail, Library, Scenario};
use psx_oracle::{Image, Symbols};

/// The most mastered discs that are kept for the scenarios to come.
const DISCS_KEPT: usize = 8;

/// The executable's symbols, in splat's format.
const SYMBOLS: &[u8] = include_bytes!("../../console/built/symbols.txt");

/// What decides a disc.
#[derive(PartialEq, Eq, Hash)]
struct Contents {
    first_level: String,
    character: Option<u8>,
    campaign: bool,
}

/// A disc, once a thread has mastered it.
type Mastered = Arc<Mutex<Option<Arc<Original>>>>;

/// The discs mastered lately.
#[derive(Default)]
pub struct Discs(Mutex<HashMap<Contents, Mastered>>);

impl Discs {
    /// The original for a scenario, which `make` makes unless it is kept.
    pub fn get_or_make(
        &self,
        scenario: &Scenario,
        first_level: &str,
        make: impl FnOnce() -> miette::Result<Original>,
    ) -> miette::Result<Arc<Original>> {
        let contents = Contents {
            first_level: first_level.to_owned(),
            character: scenario.character,
            campaign: scenario.campaign,
        };
        let mastered = {
            let mut discs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if discs.len() >= DISCS_KEPT && !discs.contains_key(&contents) {
                discs.clear();
            }
            Arc::clone(discs.entry(contents).or_default())
        };
        let mut mastered = mastered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(original) = &*mastered {
            return Ok(Arc::clone(original));
        }
        Ok(Arc::clone(mastered.insert(Arc::new(make()?))))
    }
}

/// The console edition with the levels that a scenario can enter, and no others.
pub fn master(
    library: &dyn Library,
    scenario: &Scenario,
    detail: Detail,
) -> miette::Result<Original> {
    let mut levels = vec![scenario.build(library, detail)?];
    for entry in library.levels() {
        if scenario.campaign && entry.number != levels[0].number {
            levels.push(library.build(entry, detail.into())?);
        }
    }
    let image = Image::from_disc(super::disc(&levels)?)?.with_symbols(Symbols::parse(SYMBOLS)?);
    Ok(Original::new("the console edition", image))
}
