//! `pack.toml`: what a pack's levels have in common.

use playpen_sim::level::Campaign;
use psx_files::Result;
use psx_files::toml::{Table, Value, Word};

use super::VERSION;
use crate::LevelEntry;
use crate::play::library::level_number;

#[derive(Debug)]
pub(super) struct Manifest {
    pub title: String,
    pub campaign: Campaign,
    /// The names of the campaign's flags, in the order of their bits.
    pub flags: Vec<String>,
}

impl Manifest {
    pub fn read(source: Option<&Value>, levels: &[LevelEntry]) -> Result<Self> {
        let mut manifest = Self {
            title: "Untitled".into(),
            campaign: Campaign::default(),
            flags: Vec::new(),
        };
        source.map_or(Ok(()), |source| {
            source.table(|keys| manifest.change(keys, levels))
        })?;
        Ok(manifest)
    }

    fn change(&mut self, keys: &mut Table<'_>, levels: &[LevelEntry]) -> Result<()> {
        keys.version(VERSION)?;
        self.title = keys.or("title", self.title.clone())?;
        self.flags = keys
            .names("flags", 32)?
            .iter()
            .map(|flag| flag.text.to_owned())
            .collect();
        let campaign = &mut self.campaign;
        campaign.pieces = keys.within("pieces", 0..=32, 0)?;
        campaign.keepsakes_per_piece = keys.or("keepsakes_per_piece", 0)?;
        campaign.finale = keys
            .get("finale")?
            .map(|name| level_number(levels, &name))
            .transpose()?;
        for bonus in keys.named("bonus_levels")? {
            let wins = bonus.key.read::<Word<'_>>()?.number(1..=u8::MAX)?;
            campaign
                .bonus_levels
                .push((wins, level_number(levels, &bonus.value.read()?)?));
        }
        Ok(())
    }
}
