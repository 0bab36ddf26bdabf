//! The most that input may ask for. Each limit is far above real use, and past it the reader refuses.

/// Sectors on a disc: 100 minutes less the two seconds before sector 0, all that an address can name.
pub const SECTORS: u32 = 100 * 60 * 75 - 150;

/// Bytes in one image file once unpacked: the longest disc with its subchannels.
pub const IMAGE_BYTES: u64 = (SECTORS as u64 + 150) * 2448;

/// Tracks on a disc.
pub const TRACKS: usize = 99;

/// Discs in a playlist.
pub const DISCS: usize = 32;

/// Bytes in a cue sheet, a CloneCD description or a playlist.
pub const CUE_BYTES: u64 = 1 << 20;

/// Bytes in an executable: its header and the 8 MB of a development board.
pub const EXE_BYTES: u64 = 0x800 + (8 << 20);

/// Files and directories on a disc, and in a folder or an archive that is searched for a disc.
pub const ENTRIES: usize = 100_000;

/// Sectors in all of a disc's directories together.
pub const DIRECTORY_SECTORS: u32 = 32_768;

/// Directories inside one another on a disc. ISO 9660 allows 8.
pub const DIRECTORY_DEPTH: usize = 32;

/// Bytes in the path of a file on a disc. ISO 9660 allows 255.
pub const PATH_BYTES: usize = 1024;

/// Folders inside one another that are searched for a disc.
pub const FOLDER_DEPTH: usize = 3;

/// Bytes unpacked from one archive.
pub const ARCHIVE_BYTES: u64 = 2 * IMAGE_BYTES;

/// Bytes in a hunk of a CHD file. `chdman` makes them of 19,584.
pub const HUNK_BYTES: u32 = 8 << 20;

/// Records in an ECM file. A sector takes two at most.
pub const ECM_RECORDS: u32 = 4 * SECTORS;

/// Sectors extracted from one disc. Only files that overlap can add up to more than the disc.
pub const EXTRACTED_SECTORS: u64 = 4 * SECTORS as u64;
