//! The figures of the disc itself, its file table and its executable.

use std::collections::BTreeMap;

use playpen_content::Result;
use psx_disc::{Entry, Lba, Storage};

use super::Report;
use crate::disc::bytes::{Blob, bad_image};
use crate::disc::executable::{self, Extent};
use crate::disc::files::File;
use crate::disc::image::{Image, unreadable};

pub fn check(report: &mut Report, image: &Image) {
    volume(report, image);
    sectors(report, image);
    file_table(report, image);
    tables(report, image);
}

fn listing(image: &Image) -> Result<Vec<Entry>> {
    let entries = image
        .disc
        .entries()
        .map_err(|error| unreadable("the directory", &error))?;
    Ok(entries
        .into_iter()
        .filter(|entry| !entry.is_dir())
        .collect())
}

/// The first file in the ISO directory whose name starts with this.
fn listed(image: &Image, name: &str) -> Result<Entry> {
    let found = listing(image)?
        .into_iter()
        .find(|entry| entry.name().starts_with(name));
    found.ok_or_else(|| bad_image(format!("the directory has no {name}")))
}

pub fn read_listed(image: &Image, name: &str) -> Result<Blob> {
    let Entry { lba, size, .. } = listed(image, name)?;
    image.read_extent(name.into(), Extent { lba, size })
}

fn volume(report: &mut Report, image: &Image) {
    let disc = &image.disc;
    report.measured("tracks and sectors", (1, 258_684), || {
        Ok((disc.tracks().len(), disc.end().0))
    });
    report.measured(
        "volume, publisher and date",
        "SLUS_00650 THQ 1998-11-01".to_owned(),
        || {
            let volume = disc
                .volume()
                .map_err(|error| unreadable("the volume", &error))?;
            Ok(format!(
                "{} {} {}",
                volume.id,
                volume.publisher,
                volume.created.unwrap_or_default()
            ))
        },
    );
    let files_in = |folder: &str| {
        Ok(listing(image)?
            .iter()
            .filter(|entry| entry.path.contains(folder))
            .count())
    };
    let folders = [
        ("DATA/DB", 359),
        ("DATA/CINEMAT/", 106),
        ("DATA/OPEN/", 15),
        ("SOUND/XA/", 20),
        ("SOUND/SEPS/", 37),
        ("SOUND/VAB/", 108),
        ("DATA/MENU/", 27),
        ("DATA/FONTS/", 2),
        ("DATA/HINTS/", 42),
    ];
    for (folder, count) in folders {
        report.measured(format_args!("files in {folder}"), count, || {
            files_in(folder)
        });
    }
    report.measured("empty files in DATA/CINEMAT/", 82, || {
        let is_empty = |entry: &&Entry| entry.path.contains("DATA/CINEMAT/") && entry.size == 0;
        Ok(listing(image)?.iter().filter(is_empty).count())
    });
    report.measured("interleaved files", 58, || {
        Ok(listing(image)?
            .iter()
            .filter(|entry| entry.storage == Storage::Stream)
            .count())
    });
    report.measured("CDFIX.DAT's sector", 243_174, || {
        Ok(listed(image, "CDFIX.DAT")?.lba.0)
    });
    let sizes = [
        (executable::NAME, 743_424),
        ("CDFIX.DAT", 31_457_280),
        ("LEVEL19.BIN", 348_584),
        ("LEVEL19.COL", 46_364),
        ("DB19LP.BIN", 27_748),
        ("DB22FRM.BIN", 4544),
        ("DB22ROT.BIN", 18_824),
    ];
    for (name, size) in sizes {
        report.measured(format_args!("{name}'s size"), size, || {
            Ok(listed(image, name)?.size)
        });
    }
}

/// What one pass over the whole disc finds.
#[derive(Clone)]
struct Survey {
    hash: String,
    submodes: BTreeMap<u8, u32>,
    damaged: u32,
}

fn sectors(report: &mut Report, image: &Image) {
    const ENDS: u8 = 0x81;
    let pass = image.need_streams().and_then(|()| {
        let mut hash = sha1_smol::Sha1::new();
        let mut submodes = BTreeMap::new();
        let mut damaged = 0;
        for sector in image.disc.sectors(Lba(0), image.disc.end().0) {
            let sector = sector.map_err(|error| unreadable("the disc", &error))?;
            hash.update(&sector.0);
            damaged += u32::from(!sector.is_intact());
            *submodes
                .entry(sector.subheader().submode.0 & !ENDS)
                .or_default() += 1;
        }
        Ok(Survey {
            hash: hash.digest().to_string(),
            submodes,
            damaged,
        })
    });
    report.measured("damaged sectors", 0, || Ok(pass.clone()?.damaged));
    let hash = "b547ef42310a5b04ccfd62d12aa9c41af1c5d6f5".to_owned();
    report.unconfirmed("SHA-1 of the raw image", hash, || Ok(pass.clone()?.hash));
    let submodes = [
        (0, 723),
        (0x08, 87_950),
        (0x20, 154),
        (0x42, 7526),
        (0x48, 29_568),
        (0x64, 132_763),
    ];
    report.unconfirmed("sectors by submode", submodes.into(), || Ok(pass?.submodes));
}

fn file_table(report: &mut Report, image: &Image) {
    let absent: Vec<u16> = (0..File::COUNT)
        .filter(|number| !image.has(File(*number)))
        .collect();
    report.measured("unused entries of the file table", 29, || Ok(absent.len()));
    report.measured("entries that should be unused and are not", vec![], || {
        let known = [261, 293, 325, 328, 357, 360, 389, 421, 453, 485, 518, 572];
        Ok(known
            .into_iter()
            .filter(|number| !absent.contains(number))
            .collect::<Vec<u16>>())
    });
    report.measured(
        "entries that match no file of the directory",
        vec![],
        || {
            let files = listing(image)?;
            let matches = |Extent { lba, size }| {
                files.iter().any(|file| {
                    file.lba == lba && (file.size == size || file.storage == Storage::Stream)
                })
            };
            Ok((0..File::COUNT)
                .filter(|number| {
                    image
                        .extent(File(*number))
                        .is_ok_and(|extent| !matches(extent))
                })
                .collect::<Vec<_>>())
        },
    );
    let extent = |number| image.extent(File(number));
    report.measured("file 0's size", 16_517_856, || Ok(extent(0)?.size));
    report.measured("file 240's sector", 115_370, || Ok(extent(240)?.lba.0));
    for (copy, first) in [(599, 586), (602, 586), (631, 618), (634, 618)] {
        report.measured(format_args!("file {copy} is file {first}"), true, || {
            Ok(extent(copy)? == extent(first)?)
        });
    }
    report.measured("levels whose own table names their three files", 32, || {
        let mut agree = 0;
        for (level, entry) in (0..).zip(image.exe.at(0x800b_6e98)?.records(0, 32, 12)?) {
            agree += i32::from(
                [entry.u32(0)?, entry.u32(4)?, entry.u32(8)?]
                    == [434, 466, 499].map(|first| first + level),
            );
        }
        Ok(agree)
    });
}

fn tables(report: &mut Report, image: &Image) {
    let exe = &image.exe;
    let crcs = [
        ("sine", 0x800b_cd50, 1025, "ee3d4e44"),
        ("arc tangent", 0x800c_1710, 1025, "522a946b"),
        ("reciprocal root", 0x800b_d584, 192, "ac6bea58"),
    ];
    for (name, address, entries, crc) in crcs {
        report.measured(
            format_args!("CRC-32 of the {name} table"),
            crc.to_owned(),
            || {
                Ok(format!(
                    "{:08x}",
                    crc32fast::hash(exe.at(address)?.part(0, 2 * entries)?.data)
                ))
            },
        );
    }
    report.unconfirmed(
        "arc cosines that are not the nearest whole angle",
        0,
        || {
            let own = exe.arc_cosines()?;
            let computed = playpen_sim::ArcCosine::default();
            Ok(own
                .table()
                .iter()
                .zip(computed.table())
                .filter(|(a, b)| a != b)
                .count())
        },
    );
    report.measured(
        "the decoder's two commands",
        [0x4000_0001, 0x6000_0000],
        || Ok([exe.at(0x800c_1f20)?.u32(0)?, exe.at(0x800c_1fa4)?.u32(0)?]),
    );
    report.measured("its two quantiser tables are equal", true, || {
        let tables = exe.at(0x800c_1f24)?;
        Ok(tables.array::<64>(0)? == tables.array(64)?)
    });
    for (clip, flags) in [(0_u8, 1), (6, 0x28), (16, 0x61), (19, 2), (33, 4), (60, 8)] {
        report.measured(format_args!("clip {clip}'s flags"), flags, || {
            exe.entry(0x800b_9c30, 2, clip)?.u16(0)
        });
    }
    report.measured(
        "the hub's fallback start",
        ([4913, -1290, 20178], 2320),
        || {
            exe.start(1)
                .map(|start| (start.position.to_array(), start.heading.get()))
        },
    );
    report.measured("the return from level 2", [37002, 779, 9866], || {
        Ok(exe
            .hub_return(2, psx_math::Heading::default())?
            .position
            .to_array())
    });
    report.measured(
        "a new game's level, volumes and mono",
        [1, 90, 100, 0],
        || {
            let state = exe.at(0x800b_27d8)?;
            Ok([
                state.i32(0)?,
                state.i32(0x0c)?,
                state.i32(0x10)?,
                state.i32(0x14)?,
            ])
        },
    );
}
