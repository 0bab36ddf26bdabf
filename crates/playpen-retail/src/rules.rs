//! The levels' rule files, and laying one on a decoded level.

use std::collections::BTreeMap;
use std::fmt::Write;

use playpen_content::{LevelEntry, Result, amend};
use playpen_sim::Level;
use playpen_sim::level::{Effect, Placement, SpotGroupId};
use psx_files::toml::{Entry, Table, Value};

use crate::scene::Scene;

macro_rules! files {
    ($($number:literal),*) => {
        [$(($number, include_str!(concat!("../rules/", $number, ".toml")))),*]
    };
}

const FILES: [(u8, &str); 17] = files![1, 3, 4, 5, 6, 7, 9, 10, 12, 13, 14, 15, 16, 17, 18, 20, 21];

/// A level's rules, in the vocabulary of any level's source, with three keys of its own: `missing`,
/// `disc_spots` and `disc_objects`. The last takes the place of `groups`.
pub struct RuleFile(Value);

impl RuleFile {
    pub fn of(level: u8) -> Result<Option<Self>> {
        let file = FILES.iter().find(|(number, _)| *number == level);
        let parse =
            |(_, text): &(u8, &str)| Value::parse(&format!("rules/{level}.toml"), text.as_bytes());
        file.map(|it| parse(it).map(Self)).transpose()
    }

    /// What these rules lack that may change how the level is won.
    pub fn missing(&self) -> Result<Vec<String>> {
        let items = Table::new(&self.0)?.list("missing", 16)?;
        items.iter().map(Value::read).collect()
    }

    pub fn lay_on(&self, scene: &Scene, levels: &[LevelEntry]) -> Result<Level> {
        // The vocabulary knows only groups of spots that a source lists. So each name of one of the
        // disc's is listed with a stand-in spot, and the effects are then pointed at the real group.
        let named = Table::new(&self.0)?.named("disc_spots")?;
        let mut text = String::from("[spots]\n");
        for entry in named {
            let _ = writeln!(text, "{} = [[0, 0, 0]]", entry.name);
        }
        let objects = Table::new(&self.0)?.named("disc_objects")?;
        for (index, entry) in objects.iter().enumerate() {
            let heading = if index == 0 { "[groups]\n" } else { "" };
            let members = disc_objects(entry, &scene.level)?;
            let _ = writeln!(text, "{heading}{} = {members:?}", entry.name);
        }
        let stand_ins = Value::parse("disc_spots", text.as_bytes())?;
        let mut real = Vec::new();
        for stand_in in Table::new(&stand_ins)?.named("spots")? {
            for entry in named.iter().filter(|it| it.name == stand_in.name) {
                real.push(disc_group(entry, scene)?);
            }
        }
        let mut keys = Table::new(&self.0)?;
        keys.lay_over(&stand_ins)?;
        keys.version(1)?;
        keys.value("missing");
        keys.value("disc_spots");
        keys.value("disc_objects");
        let mut level = amend(scene.level.clone(), &mut keys, levels)?;
        keys.check()?;
        let own = scene.level.spot_groups.len();
        level.spot_groups.truncate(own);
        for effect in level
            .rules
            .rules
            .iter_mut()
            .flat_map(|rule| &mut rule.effects)
        {
            if let Effect::Scatter(_, group) | Effect::FreeSpots(group) = effect
                && let Some(stand_in) = group.index().checked_sub(own)
            {
                *group = real[stand_in];
            }
        }
        Ok(level)
    }
}

/// The disc's group with this `number`, the one that it gives to collectibles of this `type`, or the
/// first of this `size`.
fn disc_group(entry: &Entry, scene: &Scene) -> Result<SpotGroupId> {
    let groups = &scene.level.spot_groups;
    let found = entry.value.table(|keys| {
        let Some((key, value)) = keys.one_of(["number", "type", "size"])? else {
            return Ok(None);
        };
        let wanted = usize::from(value.read::<u16>()?);
        Ok(match key {
            "number" => Some(wanted).filter(|it| *it < groups.len()),
            "type" => scene.spots.get(&wanted).copied(),
            _ => groups.iter().position(|it| it.len() == wanted),
        })
    })?;
    let absent = || {
        entry
            .value
            .error("the disc has no such group of spots", crate::bytes::REMEDY)
    };
    found.map(SpotGroupId::new).ok_or_else(absent)
}

/// The objects of these `type`s, with the skeleton of one of these `character`s, or that are
/// `characters_in` one of these rooms, as rules name them.
///
/// There may be none. A level must not lose all of its rules because the disc lacks a battery.
fn disc_objects(entry: &Entry, level: &Level) -> Result<Vec<String>> {
    let (key, numbers) = entry.value.table(|keys| {
        let Some((key, value)) = keys.one_of(["type", "character", "characters_in"])? else {
            return Err(keys.error("this does not say which objects", "give their `type`"));
        };
        let numbers: Vec<u16> = if value.is_list() {
            value.read()?
        } else {
            vec![value.read()?]
        };
        Ok((key, numbers))
    })?;
    let is_meant = |placement: &Placement, number: u16| {
        let template = &level.templates[placement.template];
        let skeleton = template
            .mind()
            .map(|it| level.characters[it.character].number);
        let room = || level.room_at(placement.position, None).map(|it| it.0);
        match key {
            "type" => template.name == format!("type-{number}"),
            "character" => skeleton.map(u16::from) == Some(number),
            _ => skeleton.is_some() && room() == Some(number),
        }
    };
    let (mut counts, mut names) = (BTreeMap::<_, usize>::new(), Vec::new());
    for placement in &level.placements {
        let kind = &level.templates[placement.template].name;
        let nth = counts.entry(kind).or_default();
        *nth += 1;
        if numbers.iter().any(|number| is_meant(placement, *number)) {
            names.push(format!("{kind}#{nth}"));
        }
    }
    Ok(names)
}
