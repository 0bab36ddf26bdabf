//! The bytes of ISO 9660's descriptors, path tables and directories, with their XA extensions.

use std::collections::BTreeMap;

use super::tree::{Child, Directory, PATH_TABLES, Tree};
use super::{Content, File};
use crate::address::Lba;
use crate::iso::{DESCRIPTOR, DESCRIPTOR_MAGIC, RECORD_HEAD};
use crate::sector::Sector;

/// XA attributes: readable by all, Mode 2, and then the kind.
const XA_DATA: u16 = 0x0d55;
const XA_STREAM: u16 = 0x3d55;
const XA_DIRECTORY: u16 = 0x8d55;
const XA_SIZE: usize = 14;
/// The years since 1900, the month, the day, the time and the time zone.
const DATE: [u8; 7] = [100, 1, 1, 0, 0, 0, 0];
const DIRECTORY_FLAG: u8 = 2;

/// What a directory record says.
struct Record {
    name: Vec<u8>,
    lba: Lba,
    size: u32,
    attributes: u16,
    xa_file: u8,
}

impl Record {
    fn directory(name: Vec<u8>, directory: &Directory) -> Self {
        Self {
            name,
            lba: directory.lba,
            size: directory.sectors * Sector::DATA_SIZE as u32,
            attributes: XA_DIRECTORY,
            xa_file: 0,
        }
    }

    fn file(name: Vec<u8>, lba: Lba, content: &Content) -> Self {
        let (attributes, xa_file) = match content {
            Content::Stream(sectors) => (
                XA_STREAM,
                sectors.first().map_or(0, |sector| sector.subheader.file),
            ),
            _ => (XA_DATA, 0),
        };
        Self {
            name,
            lba,
            size: content.size() as u32,
            attributes,
            xa_file,
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let size = record_size(&self.name);
        let mut bytes = vec![size as u8, 0];
        bytes.extend(both_ways(self.lba.0));
        bytes.extend(both_ways(self.size));
        bytes.extend(DATE);
        let is_directory = self.attributes == XA_DIRECTORY;
        bytes.extend([DIRECTORY_FLAG * u8::from(is_directory), 0, 0]);
        bytes.extend([1, 0, 0, 1, self.name.len() as u8]);
        bytes.extend(&self.name);
        // Padding, and then the owner's group and user.
        bytes.resize(size - XA_SIZE + 4, 0);
        bytes.extend(self.attributes.to_be_bytes());
        bytes.extend([b'X', b'A', self.xa_file]);
        bytes.resize(size, 0);
        bytes
    }
}

fn both_ways(value: u32) -> Vec<u8> {
    [value.to_le_bytes(), value.to_be_bytes()].concat()
}

fn record_size(name: &[u8]) -> usize {
    RECORD_HEAD + (name.len() | 1) + XA_SIZE
}

fn stored_name(name: &str, child: Child) -> Vec<u8> {
    match child {
        Child::Directory => name.into(),
        Child::File(_) if name.contains('.') => format!("{name};1").into(),
        Child::File(_) => format!("{name}.;1").into(),
    }
}

/// Where a record of `size` bytes goes after `used`: none may cross into the next sector.
fn record_start(used: usize, size: usize) -> usize {
    if used % Sector::DATA_SIZE + size > Sector::DATA_SIZE {
        used.next_multiple_of(Sector::DATA_SIZE)
    } else {
        used
    }
}

pub(super) fn directory_size(directory: &Directory) -> usize {
    let sizes = directory
        .children
        .iter()
        .map(|(name, &child)| record_size(&stored_name(name, child)));
    sizes.fold(2 * record_size(&[0]), |used, size| {
        record_start(used, size) + size
    })
}

pub(super) fn path_table(tree: &Tree, big_endian: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (path, directory) in tree.iter() {
        let name = path.last().map_or(&[0][..], String::as_bytes);
        let mut lba = directory.lba.0.to_le_bytes();
        let mut parent = tree.parent(path).number.to_le_bytes();
        if big_endian {
            lba.reverse();
            parent.reverse();
        }
        bytes.extend([name.len() as u8, 0]);
        bytes.extend(lba);
        bytes.extend(parent);
        bytes.extend(name);
        bytes.resize(bytes.len().next_multiple_of(2), 0);
    }
    bytes
}

/// Everything on the data track but the files, by first sector.
pub(super) fn system_extents(
    volume: &str,
    tree: &Tree,
    files: &[File],
    places: &[Lba],
    sectors: u32,
) -> BTreeMap<Lba, Content> {
    let table_size = path_table(tree, false).len();
    let tables = [0, 1, 2, 3]
        .map(|index| PATH_TABLES + index * table_size.div_ceil(Sector::DATA_SIZE) as u32);
    let mut extents = BTreeMap::from([
        (
            DESCRIPTOR,
            Content::Descriptor(descriptor(
                volume,
                tree.get(&[]),
                sectors,
                tables,
                table_size as u32,
            )),
        ),
        (DESCRIPTOR + 1, Content::Data(b"\xffCD001\x01".to_vec())),
    ]);
    for (index, lba) in tables.into_iter().enumerate() {
        extents.insert(lba, Content::Data(path_table(tree, index >= 2)));
    }
    for (path, directory) in tree.iter() {
        let own = [
            Record::directory(vec![0], directory),
            Record::directory(vec![1], tree.parent(path)),
        ];
        let children = directory.children.iter().map(|(name, &child)| match child {
            Child::File(index) => Record::file(
                stored_name(name, child),
                places[index],
                &files[index].content,
            ),
            Child::Directory => Record::directory(
                stored_name(name, child),
                tree.get(&[path, std::slice::from_ref(name)].concat()),
            ),
        });
        let mut bytes = Vec::new();
        for record in own.into_iter().chain(children) {
            bytes.resize(record_start(bytes.len(), record_size(&record.name)), 0);
            bytes.extend(record.to_bytes());
        }
        extents.insert(directory.lba, Content::Data(bytes));
    }
    extents
}

fn descriptor(
    volume: &str,
    root: &Directory,
    sectors: u32,
    tables: [Lba; 4],
    table_size: u32,
) -> Vec<u8> {
    let mut bytes = vec![0; Sector::DATA_SIZE];
    bytes[8..72].fill(b' ');
    bytes[190..813].fill(b' ');
    let mut put = |at: usize, field: &[u8]| bytes[at..at + field.len()].copy_from_slice(field);
    put(0, DESCRIPTOR_MAGIC);
    put(6, &[1]);
    put(8, b"PLAYSTATION");
    put(40, volume.as_bytes());
    put(80, &both_ways(sectors));
    // One volume in the set, this being the first, with blocks of 2048 bytes.
    put(120, &[1, 0, 0, 1, 1, 0, 0, 1, 0, 8, 8, 0]);
    put(132, &both_ways(table_size));
    put(140, &tables[0].0.to_le_bytes());
    put(144, &tables[1].0.to_le_bytes());
    put(148, &tables[2].0.to_be_bytes());
    put(152, &tables[3].0.to_be_bytes());
    // The root's record has no room for XA attributes.
    put(156, &[34]);
    put(157, &Record::directory(vec![0], root).to_bytes()[1..34]);
    put(574, b"PLAYSTATION");
    for date in [813, 830, 847, 864] {
        put(date, &[b'0'; 16]);
    }
    put(813, b"20000101");
    put(881, &[1]);
    put(1024, b"CD-XA001");
    bytes
}
