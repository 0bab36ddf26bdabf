//! The figures of cinematics, sound, stills and movies.

use std::collections::BTreeSet;

use playpen_content::{Error, Result};
use psx_media::movie::Demuxer;
use psx_media::xa::Coding;

use super::Report;
use super::layout::read_listed;
use crate::bytes::{Bytes, REMEDY};
use crate::files::{File, Part, usable_databases};
use crate::format::{sound, speech};
use crate::image::{Image, STREAM_SECTOR_BYTES, unreadable};

const SECTORS_A_SECOND: usize = 150;

pub fn check(report: &mut Report, image: &Image) {
    cinematics(report, image);
    sounds(report, image);
    pictures(report, image);
}

fn cinematics(report: &mut Report, image: &Image) {
    report.measured("cinematics with a stream", 91, || {
        image.need_streams()?;
        Ok((0..93).filter(|it| image.cinematic(*it).is_ok()).count())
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
    report.measured(
        "its sectors of sound, and those that play",
        (5643, 882),
        || {
            // It repeats them, and the drive drops one that comes while the last is still playing.
            let (mut all, mut played, mut waiting, mut coding) = (0, 0, 0_usize, Coding::MONO);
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
            let set = exe.at(0x800b_8030)?;
            Ok((set.shorts(0)?, set.u8(6)?))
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
    report.measured("banks whose programs add up to their tones", 51, || {
        let mut agree = 0;
        for (_, header) in File::banks() {
            let bank = sound::bank(image.read(header)?.bytes())?;
            agree += i32::from(bank.programs.iter().map(Vec::len).sum::<usize>() == bank.tones);
        }
        Ok(agree)
    });
    report.measured(
        "speech tables that lack any of lines 2041 to 2046",
        vec![],
        || {
            let mut lacking = Vec::new();
            for database in usable_databases().filter(|it| image.has(Part::SpeechTable.of(*it))) {
                let lines = speech::lines(image.read(Part::SpeechTable.of(database))?.bytes())?;
                let numbers: BTreeSet<u16> = lines.iter().map(|it| it.number).collect();
                lacking.extend((numbers.range(2041..=2046).count() != 6).then_some(database));
            }
            Ok(lacking)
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
    report.measured(
        "the movies' frames",
        vec![101, 100, 150, 150, 400, 550, 1875],
        || (0..7).map(|it| Ok(image.exe.movie(it)?.0)).collect(),
    );
    report.measured(
        "movie 0's first sector, and its sectors",
        (170_320, Some(1105)),
        || {
            let (_, lba) = image.exe.movie(0)?;
            let file = (92..106)
                .filter_map(|it| image.extent(File(it)).ok())
                .find(|it| it.lba == lba);
            Ok((lba.0, file.map(|it| it.size / STREAM_SECTOR_BYTES)))
        },
    );
    for (movie, version) in [(0, 3), (1, 2)] {
        report.measured(format_args!("movie {movie}'s version"), version, || {
            first_version(image, movie)
        });
    }
    report.measured("the B movies' sectors", vec![1103; 7], || {
        (93..106)
            .step_by(2)
            .map(|it| Ok(image.extent(File(it))?.size / STREAM_SECTOR_BYTES))
            .collect()
    });
}

/// The version of a movie's first picture.
fn first_version(image: &Image, movie: u8) -> Result<u16> {
    image.need_streams()?;
    let (mut demuxer, name) = (Demuxer::default(), format!("movie {movie}"));
    let first = image.exe.movie(movie)?.1.min(image.disc.end());
    for sector in image.disc.sectors(first, SECTORS_A_SECOND as u32) {
        if let Some(frame) = demuxer.push(sector.map_err(|it| unreadable(&name, &it))?.payload()) {
            return Bytes::new(&name, &frame.bytes).u16(6);
        }
    }
    Err(Error::new(
        format!("{name} has no frame in its first second"),
        REMEDY,
    ))
}
