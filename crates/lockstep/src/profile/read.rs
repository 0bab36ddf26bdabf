//! Reading a profile's tables.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psx_oracle::{Controller, Symbols};
use psx_pad::{Buttons, Frame};

use super::{
    Boot, Boundary, Drawing, Field, Framing, Fuzz, Hardware, Hook, Identity, Media, Patterns,
    Phase, Profile, Rules, Table, Words,
};
use crate::document::{Data, Entry, Keyed, Node, fold};
use crate::error::{Error, Result};
use crate::limits;
use crate::script::{Block, Expr, Names, Signature, check_name};

const TOP_KEYS: [&str; 20] = [
    "version",
    "name",
    "note",
    "symbols",
    "ignore",
    "recognise",
    "machine",
    "parameters",
    "names",
    "define",
    "variables",
    "hooks",
    "boot",
    "frame",
    "fields",
    "groups",
    "procedures",
    "tables",
    "fuzz",
    "report",
];
/// The vertical blanks that a frame may be said to last.
const BLANKS: RangeInclusive<u32> = 1..=60;
pub(crate) const FIELD_KEYS: [&str; 2] = ["value", "wraps"];

impl Rules {
    pub fn read(profile: &Profile) -> Result<Self> {
        let root = profile.root.clone();
        let file_name = root.place.file_name().to_owned();
        root.check_version("profile")?;
        root.check_scripts()?;
        let mut top = root.keyed(&TOP_KEYS)?;
        for entry in ["parameters", "tables", "ignore"]
            .into_iter()
            .flat_map(|key| top.get(key))
        {
            entry.node.check_count()?;
        }
        top.require("version", "version = 1")?;
        top.read("note", Node::text)?;
        let fields = top.require("fields", "[fields]")?;
        let groups = top.or_default("groups", |node| node.dotted_entries(&[]))?;
        Ok(Self {
            name: top.read("name", Node::text)?.unwrap_or(file_name),
            symbols: (profile
                .symbols
                .get_or_init(|| top.or_default("symbols", symbols).map(Arc::new)))
            .clone()?,
            ignored_keys: top
                .or_default("ignore", |node| node.each(|key| Ok(fold(&key.text()?))))?,
            identity: identity(&mut top)?,
            machine: hardware(&mut top)?,
            parameters: each_entry(&mut top, "parameters", Ok)?,
            words: top.or_default("names", read_words)?,
            functions: callables(&mut top, "define", Expr::read)?,
            variables: each_entry(&mut top, "variables", |each| {
                Ok((each.key, Expr::read(each.node)?))
            })?,
            hooks: each_entry(&mut top, "hooks", hook)?,
            boot: boot(&mut top)?,
            frame: framing(top.require("frame", "[frame]")?)?,
            fields: Patterns::read(fields.dotted_entries(&FIELD_KEYS)?, field)?,
            groups: Patterns::read(groups, |entry| Names::read(entry.node))?,
            procedures: callables(&mut top, "procedures", Block::read)?,
            tables: each_entry(&mut top, "tables", table)?,
            fuzz: fuzz(&mut top)?,
            report: drawing(&mut top)?,
        })
    }
}

fn each_entry<T>(top: &mut Keyed, key: &str, read: impl Fn(Entry) -> Result<T>) -> Result<Vec<T>> {
    let named = |entry: Entry| {
        check_name(&entry.key).map_err(|error| error.at(&entry.place))?;
        read(entry)
    };
    top.or_default(key, Node::entries)?
        .into_iter()
        .map(named)
        .collect()
}

/// Functions or procedures by name. An amendment may change one's parameters, so the last wins.
fn callables<T>(
    top: &mut Keyed,
    key: &str,
    body: impl Fn(Node) -> Result<T>,
) -> Result<HashMap<String, (Signature, T)>> {
    let read = |entry: Entry| {
        let signature = Signature::read(entry.key_node())?;
        Ok((signature.name.clone(), (signature, body(entry.node)?)))
    };
    let entries = top.or_default(key, |node| node.dotted_entries(&[]))?;
    entries.into_iter().map(read).collect()
}

pub(crate) fn read_words(node: Node) -> Result<Words> {
    let word = |entry: Entry| Ok((entry.key, entry.node.integer()?));
    let list = |entry: Entry| {
        let words = entry.node.dotted_entries(&[])?.into_iter().map(word);
        Ok((entry.key, words.collect::<Result<_>>()?))
    };
    node.entries()?.into_iter().map(list).collect()
}

/// A file's path, from the folder of the file that names it.
fn path(node: Node) -> Result<PathBuf> {
    let folder = Path::new(node.place.file_name()).with_file_name("");
    Ok(folder.join(node.text()?.replace('\\', "/")))
}

fn symbols(node: Node) -> Result<Symbols> {
    if let Data::Text(_) | Data::List(_) = node.data {
        let place = node.place.clone();
        let opened = Symbols::open_all(node.each(path)?);
        return opened.map_err(|error| Error::from(error).at(&place));
    }
    let symbol = |entry: Entry| Ok((entry.key, entry.node.word()?));
    let entries = node.dotted_entries(&[])?.into_iter();
    let symbols: Vec<(String, u32)> = entries.map(symbol).collect::<Result<_>>()?;
    Ok(symbols
        .iter()
        .map(|(name, at)| (name.as_str(), *at))
        .collect())
}

fn identity(top: &mut Keyed) -> Result<Identity> {
    const FACTS: [&str; 5] = ["volume", "executable", "size", "entry", "crc32"];
    let mut table = top.table("recognise", &[&FACTS[..], &["checks"]].concat())?;
    let mut facts = BTreeMap::new();
    for key in FACTS {
        let Some(node) = table.take(key) else {
            continue;
        };
        let place = node.place.clone();
        let wanted = match key {
            "volume" | "executable" => node.text()?,
            "size" => node.word()?.to_string(),
            _ => format!("{:#010x}", node.word()?),
        };
        facts.insert(key, (wanted, place));
    }
    let checks = table.or_default("checks", |node| node.each(Expr::read))?;
    Ok(Identity { facts, checks })
}

fn hardware(top: &mut Keyed) -> Result<Hardware> {
    let keys = [
        "controller",
        "controller2",
        "card",
        "card2",
        "insert",
        "draw",
        "gp",
        "overclock",
    ];
    let mut table = top.table("machine", &keys)?;
    let kinds = [
        ("digital", Controller::Digital),
        ("analog", Controller::Analog),
        ("dualshock", Controller::DualShock),
        ("none", Controller::None),
    ];
    let first = table.read("controller", |node| node.choice(&kinds[..3]))?;
    let second = table.read("controller2", |node| node.choice(&kinds))?;
    Ok(Hardware {
        controllers: [
            first.unwrap_or(Controller::Digital),
            second.unwrap_or(Controller::None),
        ],
        cards: [
            table.or_default("card", Node::flag)?,
            table.or_default("card2", Node::flag)?,
        ],
        media: Media {
            discs: table.or_default("insert", |node| node.each(path))?,
        },
        draw: table.or_default("draw", Node::flag)?,
        gp: table.read("gp", Expr::read)?,
        overclock: table.read("overclock", Expr::read)?,
    })
}

fn hook(entry: Entry) -> Result<Hook> {
    let mut table = entry
        .node
        .keyed(&["at", "during", "when", "required", "do"])?;
    let phases = [("boot", Phase::Boot), ("play", Phase::Play)];
    Ok(Hook {
        name: entry.key,
        at: Expr::read(table.require("at", "at = 0x80017c0c")?)?,
        during: table.read("during", |node| node.choice(&phases))?,
        when: table.read("when", Expr::read)?,
        required: table.or_default("required", Node::flag)?,
        script: table.or_default("do", Block::read)?,
    })
}

fn count(node: Node) -> Result<u32> {
    node.within(1..=limits::FRAMES)
}

fn boot(top: &mut Keyed) -> Result<Boot> {
    let mut table = top.table("boot", &["limit", "do", "start"])?;
    Ok(Boot {
        limit: table.read("limit", count)?.unwrap_or(3600),
        script: table.or_default("do", Block::read)?,
        start: table.or_default("start", Block::read)?,
    })
}

fn framing(node: Node) -> Result<Framing> {
    let place = node.place.clone();
    let keys = [
        "boundary", "blanks", "when", "limit", "latency", "latch", "before", "after",
    ];
    let mut table = node.keyed(&keys)?;
    let when = table.read("when", Expr::read)?;
    let (place, boundaries) = match (table.take("boundary"), table.take("blanks")) {
        (Some(node), None) => (node.place.clone(), node.each(boundary)?),
        (None, Some(node)) if when.is_none() => {
            let place = node.place.clone();
            let boundary = Boundary {
                at: None,
                when: None,
                blanks: node.within(BLANKS)?,
            };
            (place, vec![boundary])
        }
        _ => (place, Vec::new()),
    };
    if !(1..=limits::KEYS).contains(&boundaries.len()) {
        return Err(place.error(
            "`[frame]` must say in one way where a frame ends",
            "give either `boundary = ADDRESS` or a list of boundaries, with `when` if need be, or `blanks = 2`",
        ));
    }
    let latency = table.or_default("latency", |node| node.within(0..=16))?;
    if let Some(latch) = table.get("latch").filter(|_| latency > 1) {
        let cause = format!("a latch holds one frame's input, and the latency is {latency}");
        return Err(latch.place.error(cause, "remove `latch`"));
    }
    Ok(Framing {
        place,
        boundaries,
        when,
        limit: table.read("limit", count)?.unwrap_or(600),
        latency,
        latch: table.read("latch", Block::read)?.filter(|_| latency == 1),
        before: table.or_default("before", Block::read)?,
        after: table.or_default("after", Block::read)?,
    })
}

fn boundary(node: Node) -> Result<Boundary> {
    let Data::Table(_) = node.data else {
        return Ok(Boundary {
            at: Some(Expr::read(node)?),
            when: None,
            blanks: 0,
        });
    };
    let mut table = node.keyed(&["at", "when", "blanks"])?;
    let blanks = table.or_default("blanks", |node| node.within(BLANKS))?;
    let at = match blanks {
        0 => Some(table.require("at", "at = 0x8001d440")?),
        _ => table.take("at"),
    };
    Ok(Boundary {
        at: at.map(Expr::read).transpose()?,
        when: table.read("when", Expr::read)?,
        blanks,
    })
}

fn field(entry: Entry) -> Result<Field> {
    let Data::Table(_) = entry.node.data else {
        let value = Expr::read(entry.node)?;
        return Ok(Field { value, wraps: None });
    };
    let mut table = entry.node.keyed(&FIELD_KEYS)?;
    Ok(Field {
        value: Expr::read(table.require("value", "value = \"s32[0x800e2b60]\"")?)?,
        wraps: table.read("wraps", |node| node.within(2..=u32::MAX))?,
    })
}

fn table(entry: Entry) -> Result<Table> {
    let mut table = entry.node.keyed(&["keys", "do"])?;
    Ok(Table {
        name: fold(&entry.key),
        keys: table.or_default("keys", |node| {
            node.check_count().and_then(|()| node.entries())
        })?,
        script: Block::read(table.require("do", "do = \"port.put(position.0)\"")?)?,
    })
}

fn buttons(node: Node) -> Result<Vec<Buttons>> {
    let lists = node.each(|item| {
        let place = item.place.clone();
        let text = item.text()?;
        let names = text.split([',', ' ', '\n']).filter(|name| !name.is_empty());
        let button = |name: &str| match name.parse::<Frame>() {
            Ok(frame) => Ok(frame.pad.buttons),
            Err(error) => Err(place.error(error.cause(), error.remedy())),
        };
        names.map(button).collect::<Result<Vec<_>>>()
    })?;
    Ok(lists.concat())
}

fn fuzz(top: &mut Keyed) -> Result<Fuzz> {
    let mut table = top.table("fuzz", &["buttons", "sticks", "dt", "frames"])?;
    let all = Buttons::NAMED.iter().map(|(_, button)| *button);
    let usual = all.filter(|button| !(Buttons::START | Buttons::SELECT).contains(*button));
    let (least, most) = Frame::DT_RANGE.into_inner();
    let dt = |node: Node| Ok(node.within(least.into()..=most.into())? as u8);
    Ok(Fuzz {
        buttons: table.read("buttons", buttons)?.unwrap_or(usual.collect()),
        sticks: table.or_default("sticks", Node::flag)?,
        dts: table.or_default("dt", |node| node.each(dt))?,
        frames: table.read("frames", count)?.unwrap_or(600),
    })
}

fn drawing(top: &mut Keyed) -> Result<Drawing> {
    let mut table = top.table("report", &["path", "screen_delay"])?;
    let path = |node: Node| {
        let fault = node
            .place
            .error("a path has two fields", "write `path = [\"x\", \"z\"]`");
        node.each(Node::text)?.try_into().map_err(|_| fault)
    };
    Ok(Drawing {
        path: table.read("path", path)?,
        screen_delay: table.or_default("screen_delay", |node| node.within(0..=16))?,
    })
}
