//! The definitions of a level's kits, found by name and read only when used.

use std::collections::BTreeMap;
use std::ops::Range;

use psx_files::{ErrorKind, Origin, Result};

use super::syntax::{Line, Word, words};
use crate::art::paint::figure::Figure;
use crate::art::scenery::style;
use crate::art::shapes::model::SHAPES;

/// The newest version of the format. A kit that does not start by giving one is of version 1.
const VERSION: u32 = 1;
/// The longest line, less its comment.
const MAX_LINE_BYTES: usize = 2000;
/// The longest definition. One is read again each time that it is used.
const MAX_DEFINITION_BYTES: usize = 128 << 10;

/// What a definition is of. Colours, textures and pictures are all paints, and share their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Paint,
    Prop,
    Style,
    Sky,
    Build,
    Clip,
    Character,
}

impl Kind {
    const KEYWORDS: [(&str, Self); 9] = [
        ("colour", Self::Paint),
        ("texture", Self::Paint),
        ("picture", Self::Paint),
        ("prop", Self::Prop),
        ("style", Self::Style),
        ("sky", Self::Sky),
        ("build", Self::Build),
        ("clip", Self::Clip),
        ("character", Self::Character),
    ];

    /// The words that the lines under such a definition can start with.
    pub fn statements(self) -> impl Iterator<Item = &'static str> + Clone {
        let lists: [&[&str]; 2] = match self {
            Self::Paint => [&Figure::KEYWORDS, &["fill", "eye", "pixels"]],
            Self::Prop => [&SHAPES, &[]],
            Self::Style => [&style::KEYWORDS, &[]],
            Self::Sky => [&SHAPES, &["band"]],
            Self::Build => [&["joint", "pose"], &[]],
            Self::Clip => [&["key"], &[]],
            Self::Character => [&SHAPES, &["joint", "body", "part"]],
        };
        lists.into_iter().flatten().copied()
    }

    pub fn noun(self) -> &'static str {
        let keyword = Self::KEYWORDS.iter().find(|(_, kind)| *kind == self);
        match keyword {
            Some((keyword, _)) if self != Self::Paint => keyword,
            _ => "colour, texture or picture",
        }
    }
}

/// A definition: its first line, less its name, and the lines under it.
pub(crate) struct Block {
    pub name: Word,
    pub header: Line,
    pub body: Vec<Line>,
}

#[derive(Debug)]
struct Entry {
    name: Word,
    header: Line,
    body: Origin,
}

/// Every definition of some kits.
#[derive(Debug, Default)]
pub(crate) struct Library {
    entries: BTreeMap<Kind, BTreeMap<String, Entry>>,
}

/// The lines of `source`, each with its offset.
fn lines(source: &Origin) -> impl Iterator<Item = (usize, &str)> {
    source.text().split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some((*start - line.len(), line))
    })
}

fn check_version(mut line: Line) -> Result<()> {
    let version = line.next("a number")?;
    match version.count(1..=u32::MAX)? {
        VERSION => line.finish(),
        later => Err(version
            .fault(
                format!("this file is of version {later}, and this Playpen reads up to {VERSION}"),
                "use a newer Playpen",
            )
            .of_kind(ErrorKind::Version)),
    }
}

impl Library {
    /// Finds where each definition of `kits` starts and ends, and checks every line's keyword.
    pub fn index(kits: &[Origin]) -> Result<Self> {
        let mut library = Self::default();
        for kit in kits {
            let mut headers: Vec<(Kind, Line, Range<usize>)> = Vec::new();
            for (start, line) in lines(kit) {
                if line.split('#').next().unwrap_or(line).trim_end().len() > MAX_LINE_BYTES {
                    let remedy = format!("keep it to {MAX_LINE_BYTES} bytes");
                    let place = kit.part(start..start + line.len());
                    return Err(place.over_limit("this line is too long", remedy));
                }
                let first = line.split(['#', '|']).next().unwrap_or_default();
                let Some(first) = first.split_whitespace().next() else {
                    continue;
                };
                let is = |keyword: &str| first.eq_ignore_ascii_case(keyword);
                let statements = headers
                    .last()
                    .into_iter()
                    .flat_map(|(kind, ..)| kind.statements());
                if statements.clone().any(is) {
                    continue;
                }
                let Some(header) = Line::new(words(kit, start, line)) else {
                    continue;
                };
                if is("version") && headers.is_empty() {
                    check_version(header)?;
                    continue;
                }
                let Some((_, kind)) = Kind::KEYWORDS.into_iter().find(|(keyword, _)| is(keyword))
                else {
                    let known = statements.chain(Kind::KEYWORDS.map(|(keyword, _)| keyword));
                    return Err(header.keyword.unknown("keyword", known));
                };
                headers.push((kind, header, start..start + line.len()));
            }
            let mut headers = headers.into_iter().peekable();
            while let Some((kind, mut header, span)) = headers.next() {
                let end = headers
                    .peek()
                    .map_or(kit.text().len(), |(_, _, next)| next.start);
                let name = header.next("a name")?;
                if end - span.start > MAX_DEFINITION_BYTES {
                    let cause = format!(
                        "`{}` is over {} KiB long",
                        name.text,
                        MAX_DEFINITION_BYTES >> 10
                    );
                    return Err(name
                        .over_limit(cause, "shorten it, or move parts into props and `use` them"));
                }
                let body = kit.part(span.end..end);
                library.insert(kind, Entry { name, header, body })?;
            }
        }
        Ok(library)
    }

    fn insert(&mut self, kind: Kind, entry: Entry) -> Result<()> {
        let name = entry.name.clone();
        let entries = self.entries.entry(kind).or_default();
        let Some(earlier) = entries.insert(name.text.clone(), entry) else {
            return Ok(());
        };
        Err(name.fault(
            format!(
                "`{}` is also defined at {:?}",
                name.text, earlier.name.origin
            ),
            "rename or remove one of them",
        ))
    }

    /// Adds the definitions of `other`, which hide any here of the same name.
    pub fn overlay(&mut self, other: Self) {
        for (kind, entries) in other.entries {
            self.entries.entry(kind).or_default().extend(entries);
        }
    }

    /// The names of every definition of a kind, in alphabetical order.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &Word> {
        let entries = self.entries.get(&kind).into_iter().flatten();
        entries.map(|(_, entry)| &entry.name)
    }

    /// The name as its definition spells it, if there is one.
    pub fn name(&self, kind: Kind, name: &str) -> Option<&Word> {
        Some(&self.entries.get(&kind)?.get(name)?.name)
    }

    /// A definition's first line alone.
    pub fn header(&self, kind: Kind, name: &str) -> Option<Line> {
        Some(self.entries.get(&kind)?.get(name)?.header.clone())
    }

    pub fn find(&self, kind: Kind, name: &str) -> Option<Block> {
        let entry = self.entries.get(&kind)?.get(name)?;
        Some(Block {
            name: entry.name.clone(),
            header: entry.header.clone(),
            body: lines(&entry.body)
                .filter_map(|(start, line)| Line::new(words(&entry.body, start, line)))
                .collect(),
        })
    }

    /// The definition that a word of a kit names.
    pub fn get(&self, kind: Kind, name: &Word) -> Result<Block> {
        self.find(kind, &name.text).ok_or_else(|| {
            name.unknown(kind.noun(), self.names(kind).map(|name| name.text.as_str()))
        })
    }
}
