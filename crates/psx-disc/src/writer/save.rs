//! Writing any disc as a cue sheet and one .bin.

use std::path::Path;

use psx_files::NewFile;

use crate::address::{Lba, Msf};
use crate::atomic;
use crate::disc::{Disc, TrackKind};
use crate::error::{Error, ErrorKind, Result};

impl Disc {
    /// Writes a cue sheet at `cue`, and all the raw sectors beside it under the same name with `.bin`.
    /// Each file is written whole or not at all.
    pub fn save(&self, cue: impl AsRef<Path>) -> Result<()> {
        let cue = cue.as_ref();
        let bin = cue.with_extension("bin");
        let name = bin.file_name().and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| bin != cue && !name.contains(['"', '\n', '\r'])) else {
            return Err(Error::new(
                ErrorKind::Invalid,
                cue.display(),
                "not a name for a cue sheet",
                "use one such as game.cue, with no quotation marks in it",
            ));
        };
        atomic::write(&bin, NewFile::create, |write| {
            self.sectors(Lba(0), self.end().0)
                .try_for_each(|sector| write(&sector?.0))
        })?;
        atomic::write(cue, NewFile::create, |write| {
            write(self.cue_sheet(name).as_bytes())
        })
    }

    fn cue_sheet(&self, bin: &str) -> String {
        let mut sheet = format!("FILE \"{bin}\" BINARY\r\n");
        for track in self.tracks() {
            let kind = match track.kind {
                TrackKind::Mode1 => "MODE1/2352",
                TrackKind::Mode2 => "MODE2/2352",
                TrackKind::Audio => "AUDIO",
            };
            sheet += &format!("  TRACK {:02} {kind}\r\n", track.number);
            if track.pregap < track.start {
                sheet += &format!("    INDEX 00 {}\r\n", Msf::from_sectors(track.pregap.0));
            }
            sheet += &format!("    INDEX 01 {}\r\n", Msf::from_sectors(track.start.0));
        }
        sheet
    }
}
