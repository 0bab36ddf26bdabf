//! What the characters of a map stand for.

use std::collections::BTreeMap;

use playpen_sim::level::{CELL, Half, Surface};
use psx_files::Result;
use psx_files::toml::{Table, Value};

use super::{Cells, Side};

/// The headroom of a doorway.
const DOORWAY: i32 = CELL * 5 / 2;

/// A kind of cell. Heights count upward, in world units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ground<'v> {
    pub form: Form,
    /// The height of its floor over its room's.
    pub floor: i32,
    /// The height of its ceiling over its own floor, if that is lower than its room's.
    pub ceiling: Option<i32>,
    pub surface: Surface,
    /// Rooms end here.
    pub border: bool,
    pub look: Option<&'v Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Level,
    Solid,
    /// Open to the storey below.
    Hole,
    /// Cut along a diagonal into this half and its opposite, each like the cells beside it.
    Cut(Half),
    /// A run of such cells rises by so much in all, or else joins the floors at its ends.
    Ramp(Side, Option<i32>),
}

impl Ground<'_> {
    pub fn solid() -> Self {
        Self::of(Form::Solid)
    }

    fn of(form: Form) -> Self {
        Self {
            form,
            ..Self::default()
        }
    }
}

/// The built-in characters, and a level's own.
pub(super) struct Legend<'v>(BTreeMap<char, Ground<'v>>);

impl<'v> Legend<'v> {
    pub fn read(level: &mut Table<'v>) -> Result<Self> {
        let mut legend = Self::built_in();
        let Some(own) = level.value("legend") else {
            return Ok(legend);
        };
        for entry in own.entries()? {
            let Ok(symbol) = entry.key.read::<&str>()?.parse::<char>() else {
                return Err(entry.key.error(
                    "a key of the legend is one character of the map",
                    "if this is a key of the level, move it above the first [table]",
                ));
            };
            let like = legend.get(symbol).unwrap_or_default();
            let ground = entry.value.table(|keys| legend.ground(keys, like))?;
            legend.0.insert(symbol, ground);
        }
        Ok(legend)
    }

    pub fn get(&self, symbol: char) -> Option<Ground<'v>> {
        self.0.get(&symbol).copied()
    }

    pub fn symbols(&self) -> String {
        self.0.keys().flat_map(|symbol| [' ', *symbol]).collect()
    }

    fn built_in() -> Self {
        let plain = Ground::default();
        let covered = |surface| Ground { surface, ..plain };
        let border = |ceiling| Ground {
            border: true,
            ceiling,
            ..plain
        };
        let ramp = |toward| Ground::of(Form::Ramp(toward, None));
        let raised = ('1'..='9').zip(1..).map(|(digit, halves)| {
            let floor = halves * CELL / 2;
            (digit, Ground { floor, ..plain })
        });
        let others = [
            ('.', plain),
            ('#', Ground::solid()),
            ('+', border(Some(DOORWAY))),
            (':', border(None)),
            ('~', covered(Surface::WATER)),
            ('_', covered(Surface::SLIPPERY)),
            ('O', Ground::of(Form::Hole)),
            ('/', Ground::of(Form::Cut(Half::AlongZ))),
            ('\\', Ground::of(Form::Cut(Half::Low))),
            ('^', ramp(Side::North)),
            ('>', ramp(Side::East)),
            ('v', ramp(Side::South)),
            ('<', ramp(Side::West)),
        ];
        Self(raised.chain(others).collect())
    }

    fn ground(&self, keys: &mut Table<'v>, mut ground: Ground<'v>) -> Result<Ground<'v>> {
        const SURFACES: [(&str, Surface); 3] = [
            ("plain", Surface(0)),
            ("water", Surface::WATER),
            ("slippery", Surface::SLIPPERY),
        ];
        if let Some(like) = keys.value("like") {
            let known = like
                .read::<&str>()?
                .parse()
                .ok()
                .and_then(|symbol| self.get(symbol));
            ground = known.ok_or_else(|| {
                let remedy = format!("use one of{}", self.symbols());
                like.error("this is not in the legend so far", remedy)
            })?;
        }
        if let Some(toward) = keys.get("toward")? {
            ground.form = Form::Ramp(toward, None);
        }
        if let Some(rise) = keys.value("rise") {
            let Form::Ramp(toward, _) = ground.form else {
                return Err(rise.error("only a ramp rises", "add its way up: `toward = \"north\"`"));
            };
            ground.form = Form::Ramp(toward, Some(rise.read::<Cells>()?.0));
        }
        ground.form = match keys.get("solid")? {
            Some(true) => Form::Solid,
            Some(false) if ground.form == Form::Solid => Form::Level,
            _ => ground.form,
        };
        let ceiling = keys.get::<Cells>("ceiling")?;
        Ok(Ground {
            form: ground.form,
            floor: keys.or("floor", Cells(ground.floor))?.0,
            ceiling: ceiling.map(|ceiling| ceiling.0).or(ground.ceiling),
            surface: keys.choose("surface", &SURFACES, ground.surface)?,
            border: keys.or("border", ground.border)?,
            look: keys.value("look").or(ground.look),
        })
    }
}
