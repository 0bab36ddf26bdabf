//! Reading a level from the disc.

use bytemuck::Pod;
use playpen_sim::Level;
use playpen_sim::level::LevelNumber;

use crate::format::{Face, Header, Mesh, Portal, Room, SECTOR, Vertex, file_name};
use crate::hardware::{drive, gpu};
use crate::heap;

/// A level, with its scenery in the form that is drawn.
pub struct Loaded {
    pub level: Level,
    pub header: Header,
    pub rooms: &'static [Room],
    pub portals: &'static [Portal],
    pub meshes: &'static [Mesh],
    pub vertices: &'static [Vertex],
    pub faces: &'static [Face],
}

/// The sector at which a file starts.
#[derive(Clone, Copy)]
pub struct File(u32);

/// Looks for a level's file in the root of the disc's ISO 9660 volume.
pub fn open(number: LevelNumber) -> Option<File> {
    const VOLUME_SECTOR: u32 = 16;
    const ROOT_RECORD: usize = 156;
    const NAME: usize = 33;
    let word =
        |bytes: &[u8], at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
    let mut words = [0; SECTOR / 4];
    drive::read(VOLUME_SECTOR, &mut words);
    let root = &bytemuck::cast_slice(&words)[ROOT_RECORD..];
    let first = word(root, 2);
    let size = word(root, 10);
    (first..first + size / SECTOR as u32).find_map(|sector| {
        drive::read(sector, &mut words);
        let mut records: &[u8] = bytemuck::cast_slice(&words);
        while let Some(record) = records.split_off(..usize::from(*records.first()?)) {
            if record.get(NAME..)?.starts_with(&file_name(number.0)) {
                return Some(File(word(record, 2)));
            }
        }
        None
    })
}

/// Empties the heap, and reads a level into it.
///
/// # Safety
/// Nothing that is on the heap may be used again.
pub unsafe fn replace_level(File(mut sector): File) -> Loaded {
    // SAFETY: the caller has given up the heap.
    unsafe { heap::empty() };
    let mut read = |bytes: u32| -> &'static [u8] {
        // SAFETY: each part below is finished with before the next is read.
        let part = unsafe { heap::reserve((bytes as usize).next_multiple_of(SECTOR)) };
        drive::read(sector, bytemuck::cast_slice_mut(part));
        sector += (part.len() / SECTOR) as u32;
        &part[..bytes as usize]
    };
    let header: Header = *bytemuck::from_bytes(read(size_of::<Header>() as u32));
    gpu::upload(bytemuck::cast_slice(read(header.textures)));
    let level =
        postcard::from_bytes(read(header.rules)).expect("the level is not for this executable");
    let mut rest = read(header.scenery);
    Loaded {
        level,
        header,
        rooms: take(&mut rest, header.rooms),
        portals: take(&mut rest, header.portals),
        meshes: take(&mut rest, header.meshes),
        vertices: take(&mut rest, header.vertices),
        faces: take(&mut rest, header.faces),
    }
}

fn take<T: Pod>(bytes: &mut &'static [u8], count: u32) -> &'static [T] {
    let (list, rest) = bytes.split_at(count as usize * size_of::<T>());
    *bytes = rest;
    bytemuck::cast_slice(list)
}
