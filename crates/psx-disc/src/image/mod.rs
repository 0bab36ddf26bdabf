//! Recognising a file by its content, and opening it.

mod bare;
mod chd;
mod cue;
mod ecm;
mod file_system;
mod inflate;
mod memory;
mod playlist;
mod search;
mod zip;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use psx_files::FileKind;

use crate::card::{CardImage, MemoryCard};
use crate::disc::Disc;
use crate::error::{Result, unsupported};
use crate::exe::{self, Exe};
use crate::limits;
use crate::sector::SYNC;
use crate::store::Store;
use file_system::{FileSystem, Host, has_extension};

/// What a path turned out to hold.
#[derive(Clone, Debug)]
pub enum Image {
    /// A disc.
    Disc(Disc),
    /// A program on its own.
    Exe(Exe),
    /// A memory card.
    Card(MemoryCard),
}

impl Image {
    /// What was wrong with the image and was put right on opening it, a line each. Tell the user.
    pub fn repairs(&self) -> &[String] {
        match self {
            Self::Disc(disc) => disc.repairs(),
            Self::Exe(_) | Self::Card(_) => &[],
        }
    }
}

/// Opens a disc, an executable or a memory card, whatever its name.
///
/// A disc may be a cue sheet, a CloneCD set, a bare image, a CHD or ECM file, or a zip archive or folder
/// that holds one of those. Of a playlist, or of several cards in one file, this gives the first.
pub fn open(path: impl AsRef<Path>) -> Result<Image> {
    Ok(open_all(path)?.swap_remove(0))
}

/// As [`open`], but gives every disc of a playlist and every card of a file. There is at least one.
pub fn open_all(path: impl AsRef<Path>) -> Result<Vec<Image>> {
    let path = path.as_ref();
    let host = Host::default();
    let mut images = if path.is_dir() {
        open_on(&host, &search::only_image(&host, path)?, false)?
    } else {
        open_on(&host, path, false)?
    };
    let files: Arc<[PathBuf]> = host.opened.take().into_iter().collect();
    for image in &mut images {
        if let Image::Disc(disc) = image {
            disc.files = files.clone();
        }
    }
    Ok(images)
}

/// As [`open_all`] of a folder that holds these files, each a name and its bytes.
pub fn open_bytes(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<Image>> {
    let stores = files
        .into_iter()
        .map(|(name, bytes)| (PathBuf::from(&name), Store::memory(&name, bytes)));
    let system = memory::Memory(stores.collect());
    open_on(&system, &search::only_image(&system, Path::new(""))?, false)
}

impl Disc {
    /// A cue sheet, as the output of a command.
    pub const SHEET_KIND: FileKind = FileKind::new("a cue sheet", |_, head| cue::is_sheet(head));
    /// A data track, as the output of a command.
    pub const TRACK_KIND: FileKind =
        FileKind::new("a disc's data track", |_, head| head.starts_with(&SYNC));

    /// As [`open`], for a caller that needs a disc.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(open_set(path)?.swap_remove(0))
    }
}

/// As [`open_all`], for a caller that needs discs.
pub fn open_set(path: impl AsRef<Path>) -> Result<Vec<Disc>> {
    let refuse = |found: &str| {
        let cause = format!("this is {found}, not a disc");
        unsupported(
            path.as_ref().display(),
            cause,
            "give the disc's .cue, .bin or .chd",
        )
    };
    let discs = open_all(&path)?.into_iter().map(|image| match image {
        Image::Disc(disc) => Ok(disc),
        Image::Exe(_) => Err(refuse("an executable")),
        Image::Card(_) => Err(refuse("a memory card")),
    });
    discs.collect()
}

/// What a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Cue,
    CloneCd,
    Playlist,
    Chd,
    Bare,
    Ecm,
    Zip,
    Exe,
    /// Something that holds a disc or a program but is not read here: what it is, and what to do with it.
    Foreign(&'static str, &'static str),
    Card,
}

const UNPACK: &str = "unpack it, and give the .cue, .bin or .chd inside, or their folder";
const FOREIGN: [(&[u8], &str, &str); 10] = [
    (
        b"7z\xbc\xaf\x27\x1c",
        "a 7z archive",
        "unpack it with `7z x`, and give the .cue, .bin or .chd inside, or their folder",
    ),
    (b"Rar!\x1a\x07", "a RAR archive", UNPACK),
    (b"\x1f\x8b\x08", "a gzip file", UNPACK),
    (b"\xfd7zXZ\0", "an xz file", UNPACK),
    (b"\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK),
    (b"BZh", "a bzip2 file", UNPACK),
    (
        b"\0PBP",
        "a PBP package for the PSP",
        "convert it to .cue and .bin, with PSXPackager for one, or dump the disc again",
    ),
    (
        b"MEDIA DESCRIPTOR",
        "an Alcohol 120% description",
        "give the .mdf that is beside it",
    ),
    (
        b"\x7fELF",
        "an ELF file",
        "convert it to a PS-X EXE, with your SDK's `elf2x` for one",
    ),
    (
        b"CPE\x01",
        "a CPE file",
        "convert it to a PS-X EXE with `cpe2x`",
    ),
];

impl Kind {
    /// Needs only the first [`file_system::PEEK`] bytes of a file that is larger.
    fn of(store: &Store) -> Result<Option<Self>> {
        let head = store.read(0, 256)?;
        let magics = [
            (exe::MAGIC, Self::Exe),
            (chd::MAGIC, Self::Chd),
            (ecm::MAGIC, Self::Ecm),
            (b"#EXTM3U", Self::Playlist),
            (b"PK\x03\x04", Self::Zip),
            (b"PK\x05\x06", Self::Zip),
        ];
        let foreign = FOREIGN.map(|(magic, what, remedy)| (magic, Self::Foreign(what, remedy)));
        let known = magics
            .into_iter()
            .chain(foreign)
            .find(|(magic, _)| head.starts_with(magic));
        Ok(match known {
            Some((_, kind)) => Some(kind),
            None if bare::sniff(store)?.is_some() => Some(Self::Bare),
            None if cue::is_description(&head) => Some(Self::CloneCd),
            None if cue::is_sheet(&store.read(0, 1 << 16)?) => Some(Self::Cue),
            // A list of names has nothing else to be known by.
            None if has_extension(Path::new(store.name()), &["m3u", "m3u8"]) => {
                Some(Self::Playlist)
            }
            None => CardImage::is_recognised(&head, store.len()).then_some(Self::Card),
        })
    }
}

fn open_on(system: &dyn FileSystem, path: &Path, is_listed: bool) -> Result<Vec<Image>> {
    let store = system.open(path)?;
    let refuse = |cause: &str, remedy: &str| Err(unsupported(store.name(), cause, remedy));
    // A sheet too broken to be recognised still gets the cue reader's account of what is wrong with it.
    let kind = Kind::of(&store)?.or(has_extension(path, &["cue"]).then_some(Kind::Cue));
    let plan = match kind {
        Some(Kind::Cue | Kind::CloneCd) => cue::plan(system, path, &store)?,
        Some(Kind::Chd) => chd::plan(&store)?,
        Some(Kind::Bare | Kind::Ecm) => cue::plan_around(system, path, &store)?,
        Some(Kind::Zip) if system.is_archive() => {
            return refuse("this is an archive inside an archive", UNPACK);
        }
        Some(Kind::Zip) => {
            let archive = zip::Archive::open(store)?;
            let mut images = open_on(
                &archive,
                &search::only_image(&archive, Path::new(""))?,
                is_listed,
            )?;
            if let [Image::Disc(disc)] = &mut images[..] {
                add_subchannel(system, path, disc)?;
            }
            return Ok(images);
        }
        Some(Kind::Playlist | Kind::Exe | Kind::Card) if is_listed => {
            return refuse(
                "a list of discs names this, but it is not a disc",
                "list each disc's .cue or .chd",
            );
        }
        Some(Kind::Playlist) => {
            let discs = playlist::discs(system, path, &store)?;
            let opened: Result<Vec<_>> = discs
                .iter()
                .map(|disc| open_on(system, disc, true))
                .collect();
            return Ok(opened?.concat());
        }
        Some(Kind::Exe) => {
            let exe = Exe::parse(&store.read(0, limits::EXE_BYTES)?);
            return Ok(vec![Image::Exe(
                exe.map_err(|error| error.during(store.name()))?,
            )]);
        }
        Some(Kind::Card) => {
            return Ok(CardImage::read(&store)?
                .cards
                .into_iter()
                .map(Image::Card)
                .collect());
        }
        Some(Kind::Foreign(what, remedy)) => {
            return refuse(&format!("this is {what}, which is not read here"), remedy);
        }
        None if store.len() == 0 => return refuse("the file is empty", "copy or dump it again"),
        None => {
            let remedy = "give a .cue, .ccd, .m3u, .bin, .img, .iso, .chd, .ecm, .zip or PS-X EXE; for a disc of several tracks, its .cue";
            return refuse(
                "not a disc image, a PlayStation executable or a memory card",
                remedy,
            );
        }
    };
    let mut disc = plan.finish()?.with_notes_of_what_it_lacks();
    add_subchannel(system, path, &mut disc)?;
    Ok(vec![Image::Disc(disc)])
}

/// Looks for an `.sbi` and a `.sub` with the name of the file that was given, or of the sheet that was used.
fn add_subchannel(system: &dyn FileSystem, path: &Path, disc: &mut Disc) -> Result<()> {
    let sheet = path.with_file_name(file_system::name_of(Path::new(disc.name())));
    let beside = |extension: &str| {
        let extensions = [extension.to_owned(), extension.to_uppercase()];
        let mut names = [path, &sheet].into_iter().flat_map(|path| {
            extensions
                .iter()
                .map(|extension| path.with_extension(extension))
        });
        names
            .find(|name| system.has(name))
            .map(|name| system.open(&name))
            .transpose()
    };
    disc.add_subchannel(beside("sbi")?, beside("sub")?)
}
