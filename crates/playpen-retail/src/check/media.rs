//! The figures of cinematics, sound, stills and movies.

use std::collections::BTreeSet;

use playpen_content::Result;
use psx_media::xa::Coding;

use super::Report;
use super::layout::read_listed;
use crate::disc::bytes::bad_image;
use crate::disc::files::{File, Part, usable_databases};
use crate::disc::image::{Image, STREAM_SECTOR_BYTES};
use crate::format::{movie, song, sound, speech};

const SECTORS_A_SECOND: usize = 150;

pub fn check(report: &mut Report, image: &Image) {
    cinematics(report, image);
    sounds(report, image);
    songs(report, image);
    pictures(report, image);
    movies(report, image);
}

fn cinematics(report: &mut Report, image: &Image) {
    report.measured("cinematics with a stream", 91, || {
        image.need_streams()?;
        Ok((0..93)
            .filter(|number| image.cinematic(*number).is_ok())
            .count())
    });
    report.measured(
        "the opening's version, frames, block and field of view",
        [3, 1412, 1380, 955],
        || {
            let header = image.cinematic(0)?.header;
            Ok([
                header.version,
                header.frames,
                header.block,
                image.exe.at(0x800b_8bd0)?.u16(4)?,
            ])
        },
    );
    report.measured(
        "its first and last frames are sectors 2 and 7056, from 0 or 1",
        true,
        || {
            Ok(matches!(
                image.cinematic(0)?.sectors,
                Some((2, 7056) | (1, 7055))
            ))
        },
    );
    report.measured("its tenths of a second, by its sectors", 471, || {
        Ok((image.extent(File(0))?.size / STREAM_SECTOR_BYTES) as usize * 10 / SECTORS_A_SECOND)
    });
    report.measured(
        "its sectors of sound, and those that play",
        (5643, 882),
        || {
            // It repeats them, and the drive drops one that comes while the last is still playing.
            let mut all = 0;
            let mut played = 0;
            let mut waiting = 0_usize;
            let mut coding = Coding::MONO;
            for sector in image.stream(File(0), 0, u32::MAX)? {
                let sector = sector?;
                waiting = waiting.saturating_sub(coding.rate() as usize / SECTORS_A_SECOND);
                all += i32::from(sector.is_xa_audio());
                if sector.is_xa_audio() && waiting <= 10 {
                    coding = Coding(sector.subheader().coding);
                    waiting += coding.frames_per_sector();
                    played += 1;
                }
            }
            Ok((all, played))
        },
    );
    report.unconfirmed(
        "cinematic 1's tenths of a second, by its frames",
        795,
        || Ok((u32::from(image.cinematic(1)?.header.frames) + 1) / 3),
    );
}

fn sounds(report: &mut Report, image: &Image) {
    let exe = &image.exe;
    report.measured(
        "the menu's banks, song file and songs",
        ([109, 151, 230], 5),
        || {
            let set = exe.menu_sound_set()?;
            Ok(([set.music.0, set.effects.0, set.songs.0], set.count))
        },
    );
    report.measured(
        "the address of the hub's sound set",
        "800b8198".to_owned(),
        || Ok(format!("{:08x}", exe.at(0x800b_82e8)?.u32(4)?)),
    );
    report.measured("effects 1 and 2", [0, 4, 28, 0, 1, 25], || {
        exe.at(0x800b_84fc)?.array(3)
    });
    let banks = || File::banks().map(|body| sound::bank(image.read(body.header())?.bytes()));
    report.measured("banks whose programs add up to their tones", 51, || {
        let mut agree = 0;
        for bank in banks() {
            let bank = bank?;
            let tones = bank.programs.iter().map(|program| program.tones.len());
            agree += i32::from(tones.sum::<usize>() == bank.tones);
        }
        Ok(agree)
    });
    // The directory has three more banks than the file table, and the nine may be among all 54.
    report.unconfirmed("banks that list more programs than they hold", 9, || {
        banks()
            .map(|bank| Ok(i32::from(bank?.empty_programs > 0)))
            .sum()
    });
    report.measured(
        "speech tables that lack any of lines 2041 to 2046",
        vec![],
        || {
            let mut lacking = Vec::new();
            for database in
                usable_databases().filter(|database| image.has(Part::SpeechTable.of(*database)))
            {
                let lines = speech::lines(image.read(Part::SpeechTable.of(database))?.bytes())?;
                let numbers: BTreeSet<u16> = lines.iter().map(|line| line.number).collect();
                lacking.extend((numbers.range(2041..=2046).count() != 6).then_some(database));
            }
            Ok(lacking)
        },
    );
}

fn songs(report: &mut Report, image: &Image) {
    let count = |file: File| {
        let songs = song::read(image.read(file)?.bytes())?.into_iter();
        songs.map(|song| song.map(|_| 1)).sum::<Result<usize>>()
    };
    for file in File::SONGS.map(File) {
        let subject = format_args!("each song of {file} ends at its length");
        report.measured(subject, true, || Ok(count(file)? > 0));
    }
    report.unconfirmed(
        "files with fewer songs than their sound set",
        vec![],
        || {
            let mut short = Vec::new();
            for set in image.exe.sound_sets() {
                let set = set?;
                if set.count > 0 && count(set.songs)? < set.count.into() {
                    short.push(set.songs.0);
                }
            }
            Ok(short)
        },
    );
}

fn pictures(report: &mut Report, image: &Image) {
    let stills = [
        ("LEGAL512", [21408, 3, 2]),
        ("THQ512", [6240, 1, 2]),
        ("NICK512", [15264, 1, 2]),
        ("NSPAC512", [14624, 1, 2]),
        ("E3SCR512", [21568, 7, 3]),
    ];
    for (name, expected) in stills {
        report.measured(
            format_args!("{name}'s length, scale and version"),
            expected,
            || {
                let [length, _, scale, version] = read_listed(image, name)?.bytes().shorts(0)?;
                Ok([length, scale, version])
            },
        );
    }
    for file in File::STILLS {
        report.measured(format_args!("{file} decodes"), true, || {
            movie::still(image.read(file)?.bytes()).map(|_| true)
        });
    }
}

fn movies(report: &mut Report, image: &Image) {
    const FRAMES: [u32; 7] = [101, 100, 150, 150, 400, 550, 1875];
    report.measured("the movies' frames", FRAMES.to_vec(), || {
        (0..7)
            .map(|number| Ok(image.exe.movie(number)?.0))
            .collect()
    });
    report.measured(
        "movie 0's first sector, and its sectors",
        (170_320, 1105),
        || {
            let extent = image.extent(movie_file(image, 0)?)?;
            Ok((extent.lba.0, extent.size / STREAM_SECTOR_BYTES))
        },
    );
    for (number, frames) in (0..).zip(FRAMES) {
        let read = movie_file(image, number).and_then(|file| image.movie(file, |_, _| ()));
        let movie = || read.as_ref().map_err(Clone::clone);
        let subject = format_args!("movie {number} decodes, and its size");
        report.measured(subject, [320, 240], || Ok(movie()?.size));
        let subject = format_args!("movie {number} has all of its {frames} frames, and sound");
        report.unconfirmed(subject, (frames, true), || {
            movie().map(|movie| (movie.frames.min(frames), !movie.sound.frames.is_empty()))
        });
        if let Some(version) = [3, 2].get(usize::from(number)) {
            report.measured(format_args!("movie {number}'s version"), *version, || {
                Ok(movie()?.version)
            });
        }
    }
    report.measured("the B movies' sectors", vec![1103; 7], || {
        (93..106)
            .step_by(2)
            .map(|number| Ok(image.extent(File(number))?.size / STREAM_SECTOR_BYTES))
            .collect()
    });
}

/// The file that starts where the executable's table says that a movie does.
fn movie_file(image: &Image, movie: u8) -> Result<File> {
    let (_, lba) = image.exe.movie(movie)?;
    let starts_there = |file: &File| image.extent(*file).is_ok_and(|extent| extent.lba == lba);
    File::MOVIES.map(File).find(starts_there).ok_or_else(|| {
        let cause = format!("no movie in the file table starts at sector {}", lba.0);
        bad_image(cause)
    })
}
