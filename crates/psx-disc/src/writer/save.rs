//! Writing any disc as a cue sheet and one .bin.

use std::io::Write;
use std::path::Path;

use psx_files::NewFile;

use crate::address::{Lba, Msf};
use crate::disc::{Disc, TrackKind};
use crate::error::{Error, Result, invalid};

impl Disc {
    /// Writes a cue sheet at `cue`, and all the raw sectors beside it under the same name with `.bin`.
    /// Each file is written whole or not at all.
    pub fn save(&self, cue: impl AsRef<Path>) -> Result<()> {
        let cue = cue.as_ref();
        let bin = cue.with_extension("bin");
        let name = bin.file_name().and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| bin != cue && !name.contains(['"', '\n', '\r'])) else {
            return Err(invalid(
                cue.display(),
                "not a name for a cue sheet",
                "use one such as game.cue, with no quotation marks in it",
            ));
        };
        let unwritable = |error| Error::unwritable(&bin, &error);
        let mut file = NewFile::create(&bin).map_err(unwritable)?;
        for sector in self.sectors(Lba(0), self.end().0) {
            file.write_all(&sector?.0).map_err(unwritable)?;
        }
        file.finish().map_err(unwritable)?;
        psx_files::write(cue, self.cue_sheet(name)).map_err(|error| Error::unwritable(cue, &error))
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
