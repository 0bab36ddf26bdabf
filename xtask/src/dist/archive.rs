//! Archives of one folder. They hold no times or owners, so the same files give the same bytes.

use std::io::{self, Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub struct Entry {
    /// Its path within the folder, with `/` between the parts.
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

impl Entry {
    pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.to_owned(),
            bytes: bytes.into(),
            is_program: false,
        }
    }
}

pub fn tar_gz(folder: &str, entries: &[Entry]) -> io::Result<Vec<u8>> {
    /// The start of 2000. Some tools warn of a file dated 0.
    const TIME: u64 = 946_684_800;
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(if entry.is_program { 0o755 } else { 0o644 });
        header.set_mtime(TIME);
        header.set_uid(0);
        header.set_gid(0);
        let path = format!("{folder}/{}", entry.name);
        tar.append_data(&mut header, path, &*entry.bytes)?;
    }
    tar.into_inner()?.finish()
}

pub fn zip(folder: &str, entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        zip.start_file(
            format!("{folder}/{}", entry.name),
            SimpleFileOptions::default(),
        )?;
        zip.write_all(&entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries() -> [Entry; 2] {
        let program = Entry {
            is_program: true,
            ..Entry::file("run", "code")
        };
        [program, Entry::file("docs/page.md", "text")]
    }

    #[test]
    fn a_tar_holds_one_folder_and_a_program_that_can_be_run() {
        let bytes = tar_gz("top", &entries()).unwrap();
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(&*bytes));
        let found = tar.entries().unwrap().map(Result::unwrap).map(|entry| {
            let path = entry.path().unwrap().into_owned();
            let mode = entry.header().mode().unwrap();
            let text = io::read_to_string(entry).unwrap();
            format!("{} {mode:o} {text}", path.display())
        });
        assert_eq!(
            found.collect::<Vec<_>>(),
            ["top/run 755 code", "top/docs/page.md 644 text"]
        );
    }

    #[test]
    fn a_zip_holds_the_same_files() {
        let mut zip = zip::ZipArchive::new(Cursor::new(zip("top", &entries()).unwrap())).unwrap();
        assert_eq!(zip.len(), 2);
        let text = |name| io::read_to_string(zip.by_name(name).unwrap()).unwrap();
        assert_eq!(["top/run", "top/docs/page.md"].map(text), ["code", "text"]);
    }
}
