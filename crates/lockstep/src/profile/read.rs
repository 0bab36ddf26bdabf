//! Reading a profile's tables.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psx_files::toml::{self, Entry, Value};
use psx_files::{Error, Result, fold};
use psx_oracle::{Controller, Overclock, Symbols};
use psx_pad::{Buttons, Frame};

use super::{
    Boot, Boundary, Drawing, Field, Framing, Fuzz, Hardware, Hook, Identity, Media, Patterns,
    Phase, Profile, Rules, Speed, Table, Words,
};
use crate::limits;
use crate::script::{Block, Expr, Names, Signature, check_name};
use crate::tree::{check_scripts, dotted_entries, each, few, or_default, section};

/// The vertical blanks that a frame may be said to last.
const BLANKS: RangeInclusive<u32> = 1..=60;
/// Any other count of frames or blanks.
const COUNT: RangeInclusive<u32> = 1..=limits::FRAMES;
pub(crate) const FIELD_KEYS: [&str; 2] = ["value", "wraps"];

impl Rules {
    pub fn read(profile: &Profile) -> Result<Self> {
        check_scripts(&profile.root)?;
        profile.root.table(|top| {
            top.version(1)?;
            top.require::<u32>("version")?;
            top.get::<&str>("note")?;
            let named = top.value("symbols");
            let open = || named.map_or(Ok(Symbols::default()), symbols).map(Arc::new);
            let fields = dotted_entries(top.require("fields")?, &FIELD_KEYS)?;
            let groups = or_default(top, "groups", |value| dotted_entries(value, &[]))?;
            Ok(Self {
                name: top.or("name", profile.root.origin.file().to_owned())?,
                symbols: profile.symbols.get_or_init(open).clone()?,
                ignored_keys: or_default(top, "ignore", |keys| {
                    each(few(keys)?, |key| key.read().map(fold))
                })?,
                identity: section(top, "recognise", identity)?,
                machine: section(top, "machine", hardware)?,
                parameters: or_default(top, "parameters", |table| {
                    each_entry(few(table)?, |entry| Ok(entry.clone()))
                })?,
                words: or_default(top, "names", read_words)?,
                functions: or_default(top, "define", |table| callables(table, Expr::read))?,
                variables: or_default(top, "variables", |table| each_entry(table, variable))?,
                hooks: or_default(top, "hooks", |table| each_entry(table, hook))?,
                boot: section(top, "boot", boot)?,
                frame: top.require::<&Value>("frame")?.table(framing)?,
                fields: Patterns::read(&fields, field)?,
                groups: Patterns::read(&groups, Names::read)?,
                procedures: or_default(top, "procedures", |table| callables(table, Block::read))?,
                tables: or_default(top, "tables", |tables| each_entry(few(tables)?, table))?,
                fuzz: section(top, "fuzz", fuzz)?,
                report: section(top, "report", drawing)?,
            })
        })
    }
}

fn each_entry<T>(table: &Value, read: impl Fn(&Entry) -> Result<T>) -> Result<Vec<T>> {
    let named = |entry: &Entry| {
        check_name(entry.written()).map_err(|error| error.at(&entry.key.origin))?;
        read(entry)
    };
    table.entries()?.iter().map(named).collect()
}

/// Functions or procedures by name. An amendment may change one's parameters, so the last wins.
fn callables<T>(
    table: &Value,
    body: impl Fn(&Value) -> Result<T>,
) -> Result<HashMap<String, (Signature, T)>> {
    let read = |entry: &Entry| {
        let signature = Signature::read(&entry.key)?;
        Ok((signature.name.clone(), (signature, body(&entry.value)?)))
    };
    dotted_entries(table, &[])?.iter().map(read).collect()
}

fn variable(entry: &Entry) -> Result<(String, Expr)> {
    Ok((entry.written().to_owned(), Expr::read(&entry.value)?))
}

/// A table of names and numbers.
fn numbers<T: for<'v> toml::Read<'v>>(table: &Value) -> Result<BTreeMap<String, T>> {
    let number = |entry: &Entry| Ok((entry.written().to_owned(), entry.value.read()?));
    dotted_entries(table, &[])?.iter().map(number).collect()
}

pub(crate) fn read_words(table: &Value) -> Result<Words> {
    let list = |entry: &Entry| Ok((entry.written().to_owned(), numbers(&entry.value)?));
    table.entries()?.iter().map(list).collect()
}

/// A file's path, from the folder of the file that names it.
fn path(value: &Value) -> Result<PathBuf> {
    let folder = Path::new(value.origin.file()).with_file_name("");
    Ok(folder.join(value.read::<&str>()?.replace('\\', "/")))
}

fn symbols(value: &Value) -> Result<Symbols> {
    if value.is_table() {
        let symbols = numbers::<u32>(value)?;
        return Ok(symbols
            .iter()
            .map(|(name, at)| (name.as_str(), *at))
            .collect());
    }
    Symbols::open_all(each(value, path)?).map_err(|error| Error::from(error).at(&value.origin))
}

fn identity(table: &mut toml::Table<'_>) -> Result<Identity> {
    let mut facts = BTreeMap::new();
    for key in ["volume", "executable", "size", "entry", "crc32"] {
        let Some(value) = table.value(key) else {
            continue;
        };
        let wanted = match key {
            "volume" | "executable" => value.read()?,
            "size" => value.read::<u32>()?.to_string(),
            _ => format!("{:#010x}", value.read::<u32>()?),
        };
        facts.insert(key, (wanted, value.origin.clone()));
    }
    let checks = or_default(table, "checks", |checks| each(checks, Expr::read))?;
    Ok(Identity { facts, checks })
}

fn hardware(table: &mut toml::Table<'_>) -> Result<Hardware> {
    let kinds = [
        ("digital", Controller::Digital),
        ("analog", Controller::Analog),
        ("dualshock", Controller::DualShock),
        ("none", Controller::None),
    ];
    Ok(Hardware {
        controllers: [
            table.choose("controller", &kinds[..3], Controller::Digital)?,
            table.choose("controller2", &kinds, Controller::None)?,
        ],
        cards: [table.or("card", false)?, table.or("card2", false)?],
        media: Media {
            discs: or_default(table, "insert", |discs| each(discs, path))?,
            bios: table.with("bios", path)?,
        },
        draw: table.or("draw", false)?,
        gp: table.with("gp", Expr::read)?,
        overclock: table.with("overclock", speed)?.unwrap_or(Speed::Fixed(1.0)),
    })
}

fn speed(value: &Value) -> Result<Speed> {
    if value.is_text() {
        return Expr::read(value).map(Speed::WorkedOut);
    }
    let times = value.read()?;
    match Overclock::try_from(times) {
        Ok(_) => Ok(Speed::Fixed(times)),
        Err(remedy) => Err(value.error(format!("{times} is out of range"), remedy.to_string())),
    }
}

fn hook(entry: &Entry) -> Result<Hook> {
    let phases = [("boot", Some(Phase::Boot)), ("play", Some(Phase::Play))];
    entry.value.table(|table| {
        Ok(Hook {
            name: entry.written().to_owned(),
            at: Expr::read(table.require("at")?)?,
            during: table.choose("during", &phases, None)?,
            when: table.with("when", Expr::read)?,
            required: table.or("required", false)?,
            script: or_default(table, "do", Block::read)?,
        })
    })
}

fn boot(table: &mut toml::Table<'_>) -> Result<Boot> {
    Ok(Boot {
        limit: table.within("limit", COUNT, 3600)?,
        script: or_default(table, "do", Block::read)?,
        start: or_default(table, "start", Block::read)?,
    })
}

fn framing(table: &mut toml::Table<'_>) -> Result<Framing> {
    let when = table.with("when", Expr::read)?;
    let (written, boundaries) = match (table.value("boundary"), table.value("blanks")) {
        (Some(list), None) => (list, each(few(list)?, boundary)?),
        (None, Some(blanks)) if when.is_none() => {
            let boundary = Boundary {
                at: None,
                when: None,
                blanks: blanks.within(BLANKS)?,
            };
            (blanks, vec![boundary])
        }
        _ => (table.source(), Vec::new()),
    };
    let latency = table.within("latency", 0..=16, 0)?;
    let latch = match (table.value("latch"), latency) {
        (None, _) => None,
        // With no latency there is nothing to latch, and the script is only checked.
        (Some(script), 0) => Block::read(script).map(|_| None)?,
        (Some(script), 1) => Some(Block::read(script)?),
        (Some(script), _) => {
            let cause = format!("a latch holds one frame's input, and the latency is {latency}");
            return Err(script.error(cause, "remove `latch`"));
        }
    };
    let framing = Framing {
        place: written.origin.clone(),
        boundaries,
        when,
        limit: table.within("limit", COUNT, 600)?,
        latency,
        latch,
        before: or_default(table, "before", Block::read)?,
        after: or_default(table, "after", Block::read)?,
    };
    // A misspelt key is the likelier fault, so it is named first.
    table.check()?;
    if framing.boundaries.is_empty() {
        return Err(written.error(
            "`[frame]` must say in one way where a frame ends",
            "give either `boundary = ADDRESS` or a list of boundaries, with `when` if need be, or `blanks = 2`",
        ));
    }
    Ok(framing)
}

fn boundary(value: &Value) -> Result<Boundary> {
    if !value.is_table() {
        return Ok(Boundary {
            at: Some(Expr::read(value)?),
            when: None,
            blanks: 0,
        });
    }
    value.table(|table| {
        let blanks = table.within("blanks", BLANKS, 0)?;
        let at = match blanks {
            0 => Some(table.require("at")?),
            _ => table.value("at"),
        };
        Ok(Boundary {
            at: at.map(Expr::read).transpose()?,
            when: table.with("when", Expr::read)?,
            blanks,
        })
    })
}

fn field(value: &Value) -> Result<Field> {
    if !value.is_table() {
        let value = Expr::read(value)?;
        return Ok(Field { value, wraps: None });
    }
    value.table(|table| {
        Ok(Field {
            value: Expr::read(table.require("value")?)?,
            wraps: table.with("wraps", |turn| turn.within(2..=u32::MAX))?,
        })
    })
}

fn table(entry: &Entry) -> Result<Table> {
    entry.value.table(|table| {
        Ok(Table {
            name: entry.name.clone(),
            keys: or_default(table, "keys", |keys| Ok(few(keys)?.entries()?.to_vec()))?,
            script: Block::read(table.require("do")?)?,
        })
    })
}

fn buttons(value: &Value) -> Result<Vec<Buttons>> {
    let lists = each(value, |item| {
        let names = item.code()?.split([',', ' ', '\n']);
        let button = |name: &str| match name.parse::<Frame>() {
            Ok(frame) => Ok(frame.pad.buttons),
            Err(error) => Err(item.error(error.cause(), error.remedy())),
        };
        names
            .filter(|name| !name.is_empty())
            .map(button)
            .collect::<Result<Vec<_>>>()
    })?;
    Ok(lists.concat())
}

fn fuzz(table: &mut toml::Table<'_>) -> Result<Fuzz> {
    let all = Buttons::NAMED.iter().map(|(_, button)| *button);
    let usual = all.filter(|button| !(Buttons::START | Buttons::SELECT).contains(*button));
    Ok(Fuzz {
        buttons: table.with("buttons", buttons)?.unwrap_or(usual.collect()),
        sticks: table.or("sticks", false)?,
        dts: or_default(table, "dt", |dts| {
            each(dts, |dt| dt.within(Frame::DT_RANGE))
        })?,
        frames: table.within("frames", COUNT, 600)?,
    })
}

fn drawing(table: &mut toml::Table<'_>) -> Result<Drawing> {
    Ok(Drawing {
        path: table.get("path")?,
        screen_delay: table.within("screen_delay", 0..=16, 0)?,
    })
}
