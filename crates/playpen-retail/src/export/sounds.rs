//! Samples, songs and speech as WAV files.

use std::collections::BTreeMap;
use std::sync::Arc;

use playpen_content::soundtrack::RATE;
use playpen_content::{LevelEntry, Result};
use psx_media::wav;

use super::Output;
use crate::disc::bytes::bad_image;
use crate::disc::files::{File, Part};
use crate::disc::image::Image;
use crate::format::{song, speech};
use crate::sound::{self, BLANKS_A_SECOND, Instruments, Repeat};

const MAX_SONG_MINUTES: usize = 10;

pub fn speech(image: &Image, entry: &LevelEntry, out: &mut Output<'_>) -> Result<()> {
    let database = entry.number.0;
    let folder = format!("{}/speech", entry.name);
    for line in speech::lines(image.read(Part::SpeechTable.of(database))?.bytes())? {
        out.attempt(|out| {
            let said = image.speech(Part::Speech.of(database), line)?;
            let name = format!("{}.wav", line.number);
            out.write(&folder, &name, &wav::stereo(&said.frames, said.rate()))
        })?;
    }
    Ok(())
}

/// A sample has no rate of its own. An effect's is that of its note; any other plays at its centre note.
pub fn bank(image: &Image, body: File, out: &mut Output<'_>) -> Result<()> {
    let Instruments { bank, samples } = Instruments::read(image, body)?;
    let mut rates = BTreeMap::new();
    if body >= File::FIRST_EFFECTS {
        for key in image.exe.effects()?.into_iter().filter(|key| key.note != 0) {
            rates.extend(
                bank.tone(key)
                    .map(|(_, tone)| (tone.sample, tone.rate(key.note))),
            );
        }
    }
    let folder = format!("sounds/bank-{}", body.0);
    for (number, sample) in (1..).zip(samples) {
        let sound = wav::mono(&sample.samples, rates.get(&number).copied().unwrap_or(RATE));
        out.write(&folder, &format!("{number}.wav"), &sound)?;
    }
    Ok(())
}

/// Each song of a file, played through once on a bank.
pub fn songs(image: &Image, file: File, bank: File, out: &mut Output<'_>) -> Result<()> {
    let instruments = Arc::new(Instruments::read(image, bank)?);
    let folder = format!("songs/file-{}-bank-{}", file.0, bank.0);
    for (number, song) in song::read(image.read(file)?.bytes())?
        .into_iter()
        .enumerate()
    {
        out.attempt(|out| {
            let song = Arc::new(song?);
            sound::blanks(&song, MAX_SONG_MINUTES * 60 * BLANKS_A_SECOND).ok_or_else(|| {
                let cause = format!("{file}: song {number} lasts over {MAX_SONG_MINUTES} minutes");
                bad_image(cause)
            })?;
            let frames: Vec<_> = sound::perform(&song, &instruments, Repeat::Never).collect();
            out.write(
                &folder,
                &format!("{number}.wav"),
                &wav::stereo(&frames, RATE),
            )
        })?;
    }
    Ok(())
}
