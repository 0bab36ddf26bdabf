//! `playpen disc info`.

use std::path::PathBuf;

use psx_disc::{Disc, Exe, Image, Lba, MemoryCard, Msf, Track, TrackKind};
use serde_json::{Map, Value, json};

use crate::output::{self, Answer, tell};

/// Says what an image holds: its tracks, its volume and what it boots
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  playpen disc info game.cue\n  playpen disc info game.chd --verify --json"
)]
pub struct Info {
    /// A .cue, .bin, .img, .iso, .chd, .ecm or .zip, a folder with one disc, an executable or a memory card
    image: PathBuf,
    /// Read every sector and check its error codes; exit with 1 if any is damaged
    #[arg(long)]
    verify: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Each fact twice: as a line for people, and as a value for programs.
#[derive(Default)]
struct Facts {
    lines: Vec<(&'static str, String)>,
    values: Map<String, Value>,
}

impl Facts {
    fn add(&mut self, name: &'static str, text: impl Into<String>, value: impl Into<Value>) {
        self.lines.push((name, text.into()));
        self.values.insert(name.replace(' ', "_"), value.into());
    }

    /// A fact that is the same for both, if there is anything to say.
    fn text(&mut self, name: &'static str, text: &str) {
        if !text.is_empty() {
            self.add(name, text, text);
        }
    }

    fn disc(&mut self, disc: &Disc) {
        self.text("kind", "disc");
        self.text("format", disc.format());
        self.add(
            "sectors",
            format!("{} ({})", disc.end(), Msf::from_sectors(disc.end().0)),
            disc.end().0,
        );
        let tracks = disc.tracks().iter().map(|&Track { number, kind, pregap, start, end, .. }| {
            let kind = match kind {
                TrackKind::Audio => "audio",
                TrackKind::Mode1 => "mode 1",
                _ => "mode 2",
            };
            self.lines.push(("track", format!("{number}, {kind}, {} sectors from {start}", end.0 - start.0)));
            json!({ "number": number, "kind": kind, "pregap": start.0 - pregap.0, "start": start.0, "sectors": end.0 - start.0 })
        });
        let tracks = tracks.collect();
        self.values.insert("tracks".into(), tracks);
        if !disc.keeps_streams() {
            tell("note: an image of 2048 bytes a sector cannot hold XA sound or movies");
        }
    }

    fn file_system(&mut self, disc: &Disc) -> psx_disc::Result<()> {
        let volume = disc.volume()?;
        self.text("volume", &volume.id);
        self.text("system", &volume.system);
        self.text("publisher", &volume.publisher);
        self.text("created", &volume.created.unwrap_or_default());
        self.text(
            "region",
            &disc
                .region()
                .map(|region| region.to_string())
                .unwrap_or_default(),
        );
        let files: Vec<_> = disc
            .entries()?
            .into_iter()
            .filter(|entry| !entry.is_dir())
            .collect();
        self.add("files", files.len().to_string(), files.len());
        if let Some(file) = files
            .iter()
            .find(|file| file.size > 0 && file.lba + file.sectors() > disc.end())
        {
            tell(format_args!(
                "note: {} runs past the end of the image, which is cut short or lacks a track",
                file.path
            ));
        }
        let boot = disc.boot()?;
        self.text("boot", &boot.path);
        self.exe(&boot.exe);
        Ok(())
    }

    fn exe(&mut self, exe: &Exe) {
        self.add("entry", format!("{:#010x}", exe.entry), exe.entry);
        self.add(
            "load address",
            format!("{:#010x}", exe.load_address),
            exe.load_address,
        );
        self.add(
            "text size",
            format!("{} bytes", exe.text.len()),
            exe.text.len(),
        );
    }

    fn card(&mut self, card: &MemoryCard) {
        self.text("kind", "memory card");
        self.add(
            "formatted",
            if card.is_formatted() { "yes" } else { "no" },
            card.is_formatted(),
        );
        self.add("files", card.files().len().to_string(), card.files().len());
        self.add(
            "free blocks",
            format!("{} of 15", card.free_blocks()),
            card.free_blocks(),
        );
    }
}

/// The data sectors whose error codes are wrong.
fn damaged_sectors(disc: &Disc) -> psx_disc::Result<Vec<u32>> {
    let bar = super::progress(disc.end().0.into());
    let mut damaged = Vec::new();
    for track in disc.tracks() {
        for lba in track.start.0..track.end.0 {
            if !(disc.sector(Lba(lba))?.is_intact() || track.kind == TrackKind::Audio) {
                damaged.push(lba);
            }
            bar.set_position(lba.into());
        }
    }
    Ok(damaged)
}

impl Info {
    pub fn run(self) -> miette::Result<Answer> {
        let mut facts = Facts::default();
        let mut intact = true;
        match super::open(&self.image)? {
            Image::Disc(disc) => {
                facts.disc(&disc);
                match facts.file_system(&disc) {
                    // A disc of music, or one that boots nothing, is still a disc.
                    Err(error)
                        if error.kind() == psx_disc::ErrorKind::NotFound
                            || disc.tracks()[0].kind == TrackKind::Audio =>
                    {
                        tell(format_args!("note: {error}"))
                    }
                    result => result?,
                }
                if self.verify {
                    let damaged = damaged_sectors(&disc)?;
                    intact = damaged.is_empty();
                    facts.add(
                        "damaged",
                        damaged.first().map_or("none".into(), |first| {
                            format!("{} sectors, the first {first}", damaged.len())
                        }),
                        damaged,
                    );
                }
            }
            Image::Exe(exe) => {
                facts.text("kind", "executable");
                facts.text(
                    "region",
                    &exe.region
                        .map(|region| region.to_string())
                        .unwrap_or_default(),
                );
                facts.exe(&exe);
            }
            Image::Card(card) => facts.card(&card),
        }
        output::print(|out| {
            if self.json {
                return writeln!(out, "{:#}", Value::Object(facts.values));
            }
            facts
                .lines
                .iter()
                .try_for_each(|(name, text)| writeln!(out, "{name:<13} {text}"))
        })?;
        Ok(intact.into())
    }
}
