//! The levels' rule files, and laying one on a decoded level.

use std::fmt::Write;

use playpen_content::source::{Entry, Table, Value};
use playpen_content::{LevelEntry, Result, amend};
use playpen_sim::Level;
use playpen_sim::level::{Effect, SpotGroupId};

use crate::scene::Scene;

macro_rules! files {
    ($($number:literal),*) => {
        [$(($number, include_str!(concat!("../rules/", $number, ".toml")))),*]
    };
}

const FILES: [(u8, &str); 12] = files![1, 4, 5, 6, 7, 9, 10, 13, 15, 16, 17, 18];

/// A level's rules, in the vocabulary of any level's source, with two keys of its own: `missing` and
/// `disc_spots`.
pub struct RuleFile(Value);

impl RuleFile {
    pub fn of(level: u8) -> Result<Option<Self>> {
        let file = FILES.iter().find(|(number, _)| *number == level);
        let parse =
            |(_, text): &(u8, &str)| Value::parse(&format!("rules/{level}.toml"), text.as_bytes());
        file.map(|it| parse(it).map(Self)).transpose()
    }

    /// What the original does that these rules do not.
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
            if let Effect::Scatter(_, group) = effect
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
