//! `playpen disc info`.

use std::path::PathBuf;

use miette::miette;
use psx_disc::{Disc, Exe, Image, MemoryCard, Msf, Region, TrackKind};
use serde_json::{Map, Value, json};

use crate::output::{self, Answer, tell};

/// Says what an image holds: its tracks, its volume and what it boots
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  playpen disc info game.cue\n  playpen disc info game.chd --verify --json"
)]
pub struct Info {
    /// A .cue, .ccd, .m3u, .bin, .img, .iso, .chd, .ecm or .zip, a folder with one disc, an executable or a memory card
    image: PathBuf,
    /// Check every sector of a disc, or a card's directory; exit with 1 if anything is damaged or missing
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
    is_damaged: bool,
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
        let mut tracks = Vec::new();
        for track in disc.tracks() {
            let kind = match track.kind {
                TrackKind::Audio => "audio",
                TrackKind::Mode1 => "mode 1",
                TrackKind::Mode2 => "mode 2",
            };
            let number = track.number;
            let start = track.start.0;
            let sectors = track.end.0 - start;
            self.lines.push((
                "track",
                format!("{number}, {kind}, {sectors} sectors from {start}"),
            ));
            tracks.push(json!({ "number": number, "kind": kind, "pregap": start - track.pregap.0, "start": start, "sectors": sectors }));
        }
        self.values.insert("tracks".into(), tracks.into());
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
        self.region(disc.region());
        let files: Vec<_> = disc
            .entries()?
            .into_iter()
            .filter(|entry| !entry.is_dir())
            .collect();
        self.add("files", files.len().to_string(), files.len());
        if let Some(file) = files
            .iter()
            .find(|file| file.size > 0 && file.end() > disc.end())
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

    fn region(&mut self, region: Option<Region>) {
        if let Some(region) = region {
            self.text("region", &region.to_string());
        }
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

    /// `faults` are those that have been met already.
    fn verify(&mut self, disc: &Disc, mut faults: Vec<String>) -> miette::Result<()> {
        disc.check_is_no_guess()?;
        let bar = super::progress(disc.end().0.into());
        let found = disc.verify(|lba| bar.set_position(lba.0.into()));
        faults.splice(..0, found.faults);
        faults.dedup();
        if found.checked == 0 && found.damaged.is_empty() && faults.is_empty() {
            return Err(miette!(
                help = "verify a raw image of a data disc, as .cue and .bin or .chd; or compare this one's checksum with a good copy's",
                "{} cannot be verified: audio and images of 2048 bytes a sector have no error codes",
                disc.name()
            ));
        }
        let checked = format!(
            "{} sectors; {} more have no error codes",
            found.checked, found.unchecked
        );
        self.add("checked", checked, found.checked);
        self.values
            .insert("unchecked".into(), found.unchecked.into());
        self.damage(found.damaged.iter().map(|lba| lba.0).collect(), faults);
        Ok(())
    }

    fn damage(&mut self, sectors: Vec<u32>, faults: Vec<String>) {
        self.is_damaged = !sectors.is_empty() || !faults.is_empty();
        let first = sectors
            .first()
            .map(|first| format!("{} sectors, the first {first}", sectors.len()));
        let lines = first.into_iter().chain(faults.clone());
        self.lines.extend(lines.map(|line| ("damaged", line)));
        if !self.is_damaged {
            self.lines.push(("damaged", "none".into()));
        }
        self.values.insert("damaged".into(), sectors.into());
        self.values.insert("faults".into(), faults.into());
    }
}

impl Info {
    pub fn run(self) -> miette::Result<Answer> {
        let images = super::open(&self.image)?;
        let all = images
            .iter()
            .map(|image| self.facts(image))
            .collect::<miette::Result<Vec<_>>>()?;
        output::print(|out| {
            if self.json {
                return match &all[..] {
                    [facts] => writeln!(out, "{:#}", json!(facts.values)),
                    _ => writeln!(
                        out,
                        "{:#}",
                        Value::from_iter(all.iter().map(|facts| json!(facts.values)))
                    ),
                };
            }
            for (index, facts) in all.iter().enumerate() {
                if index > 0 {
                    writeln!(out)?;
                }
                for (name, text) in &facts.lines {
                    writeln!(out, "{name:<13} {text}")?;
                }
            }
            Ok(())
        })?;
        Ok(all.iter().all(|facts| !facts.is_damaged).into())
    }

    fn facts(&self, image: &Image) -> miette::Result<Facts> {
        let mut facts = Facts::default();
        match image {
            Image::Disc(disc) => {
                facts.disc(disc);
                let mut faults = Vec::new();
                match facts.file_system(disc) {
                    // A disc of music, or one that boots nothing, is still a disc.
                    Err(error)
                        if error.kind() == psx_disc::ErrorKind::Missing
                            || disc.tracks()[0].kind == TrackKind::Audio =>
                    {
                        tell(format_args!("note: {error}"));
                    }
                    Err(error) if self.verify => faults.push(error.to_string()),
                    result => result?,
                }
                if self.verify {
                    facts.verify(disc, faults)?;
                }
            }
            Image::Exe(_) if self.verify => {
                return Err(miette!(
                    help = "leave out --verify, which is for discs and memory cards",
                    "{} is an executable, which has no error codes to verify",
                    self.image.display()
                ));
            }
            Image::Exe(exe) => {
                facts.text("kind", "executable");
                facts.region(exe.region);
                facts.exe(exe);
            }
            Image::Card(card) => {
                facts.card(card);
                if self.verify {
                    facts.damage(Vec::new(), card.damage());
                }
            }
        }
        Ok(facts)
    }
}
