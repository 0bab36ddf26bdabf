//! Colours, textures and pictures by name, and swapping one for another.

pub mod canvas;
pub mod figure;
pub mod video;

use glam::Vec3;
use psx_files::Result;
use rustc_hash::FxHashMap;

use self::canvas::Lids;
use self::video::{Sheet, Video};
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};

/// How deeply definitions may use one another.
pub(crate) const MAX_DEPTH: u32 = 12;

/// Red, green and blue, each from 0 to 1.
pub(crate) type Colour = Vec3;

/// What `name*percent` leans toward: shadows are plum and highlights cream, never grey.
const DARK: Colour = Vec3::new(0.13, 0.04, 0.14);
const LIGHT: Colour = Vec3::new(1.0, 0.98, 0.9);

/// A colour, or a sheet of texels tinted by one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub colour: Colour,
    pub sheet: Option<SheetId>,
}

impl Paint {
    pub const fn plain(colour: Colour) -> Self {
        Self {
            colour,
            sheet: None,
        }
    }

    /// How many cells one repeat covers, if it is a texture.
    pub fn cells(&self) -> Option<f32> {
        self.sheet?.cells.map(f32::from)
    }
}

/// A texture or picture that has been named, though perhaps not yet drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SheetId {
    index: usize,
    cells: Option<u8>,
}

/// The `old>new` replacements of paints that are in force, the outermost user's first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Swaps {
    pairs: Vec<(String, Word)>,
    depth: u32,
}

impl Swaps {
    /// These and the swaps of `line`, for reading the definition that the line uses. Of
    /// `old>a/b/c`, each `copy` takes the next.
    pub fn within(&self, line: &mut Line, library: &Library, copy: usize) -> Result<Self> {
        if self.depth >= MAX_DEPTH {
            return Err(line.keyword.over_limit(
                format!("definitions use one another more than {MAX_DEPTH} deep here"),
                "check that none uses itself",
            ));
        }
        let mut pairs = Vec::new();
        for (old, new) in line.pairs('>') {
            if library.name(Kind::Paint, &old.text).is_none() {
                library.get(Kind::Paint, &old)?;
            }
            pairs.push((old.text, self.apply(&new.choice(copy))));
        }
        pairs.extend(self.pairs.iter().cloned());
        Ok(Self {
            pairs,
            depth: self.depth + 1,
        })
    }

    /// `word` with its name swapped, keeping its `*percent`.
    fn apply(&self, word: &Word) -> Word {
        let (name, shades) = word
            .text
            .split_at(word.text.find('*').unwrap_or(word.text.len()));
        match self.pairs.iter().find(|(old, _)| old == name) {
            Some((_, new)) => new.part(&format!("{}{shades}", new.text)),
            None => word.clone(),
        }
    }
}

/// Splits `name*80*120` into the name and its percentages.
fn shades(word: &Word) -> Result<(Word, Vec<f32>)> {
    let mut parts = word.text.split('*').map(|part| word.part(part));
    let name = parts.next().unwrap_or_else(|| word.clone());
    let shares = parts.map(|part| Ok(part.count(0..=200)? as f32 / 100.0));
    Ok((name, shares.collect::<Result<_>>()?))
}

fn shade(colour: Colour, share: f32) -> Colour {
    if share < 1.0 {
        DARK.min(colour).lerp(colour, share)
    } else {
        colour.lerp(LIGHT.max(colour), share - 1.0)
    }
}

/// The colour that `word` names.
pub(crate) fn colour(library: &Library, word: &Word, swaps: &Swaps) -> Result<Colour> {
    let (name, shares) = shades(&swaps.apply(word))?;
    let mut block = library.get(Kind::Paint, &name)?;
    if !block.header.is("colour") {
        let cause = format!("`{}` is a {}", name.text, block.header.keyword.text);
        return Err(word.fault(cause, "name a colour here"));
    }
    if let Some(line) = block.body.first() {
        return Err(line
            .keyword
            .fault("a colour is one line", "make it a `texture` to draw on it"));
    }
    let digits = block.header.next("six hexadecimal digits, without `#`")?;
    block.header.finish()?;
    let [_, red, green, blue] = match u32::from_str_radix(&digits.text, 16) {
        Ok(value) if digits.text.len() == 6 => value.to_be_bytes(),
        _ => return Err(digits.fault("this is not a colour", "write it as in `e8503a`")),
    };
    let colour = Vec3::from([red, green, blue].map(f32::from)) / 255.0;
    Ok(shares.into_iter().fold(colour, shade))
}

/// How many cells one repeat of the texture `name` covers; none for a picture.
fn cells(library: &Library, name: &Word, swaps: &Swaps) -> Result<Option<u8>> {
    let Some(mut header) = library.header(Kind::Paint, &name.text) else {
        return library.get(Kind::Paint, name).map(|_| None);
    };
    match header.option("like") {
        Some(original) => cells(library, &original, &swaps.within(&mut header, library, 0)?),
        None => canvas::cells(&mut header),
    }
}

/// The paints that a level has named so far. A sheet is drawn only when a face needs its texels.
#[derive(Default)]
pub(crate) struct Paints {
    pub video: Video,
    known: FxHashMap<String, Paint>,
    sheets: Vec<(Word, Option<Sheet>)>,
}

impl Paints {
    /// The paint that `word` names.
    pub fn get(&mut self, library: &Library, word: &Word, swaps: &Swaps) -> Result<Paint> {
        let word = swaps.apply(word);
        if let Some(paint) = self.known.get(&word.text) {
            return Ok(*paint);
        }
        let (name, shares) = shades(&word)?;
        let header = library.header(Kind::Paint, &name.text);
        let unswapped = Swaps::default();
        let paint = if header.is_none_or(|header| header.is("colour")) {
            Paint::plain(colour(library, &word, &unswapped)?)
        } else if shares.is_empty() {
            let sheet = Some(SheetId {
                index: self.sheets.len(),
                cells: cells(library, &name, &unswapped)?,
            });
            self.sheets.push((name, None));
            let colour = Vec3::ONE;
            Paint { colour, sheet }
        } else {
            Paint {
                colour: Vec3::splat(shares.into_iter().product()),
                ..self.get(library, &name, &unswapped)?
            }
        };
        self.known.insert(word.text, paint);
        Ok(paint)
    }

    /// Where a sheet lies in video memory, drawing and storing it if this is its first use.
    pub fn sheet(&mut self, library: &Library, id: SheetId) -> Result<Sheet> {
        let (name, stored) = &mut self.sheets[id.index];
        if let Some(sheet) = stored {
            return Ok(*sheet);
        }
        let draw = |lids| canvas::draw(library, name, lids);
        let mut frames = vec![draw(Lids::Open)?];
        if frames[0].has_eyes {
            frames.extend([draw(Lids::Half)?, draw(Lids::Shut)?]);
        }
        *stored = self.video.store(&frames);
        stored.ok_or_else(|| {
            name.fault(
                format!("video memory has no room left for `{}`", name.text),
                "use fewer or smaller textures in this level",
            )
        })
    }
}
