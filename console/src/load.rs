//! Reading a level from the disc.

use bytemuck::Pod;
use playpen_sim::Level;
use playpen_sim::level::LevelNumber;

use crate::format::{Face, Header, Mesh, Portal, Room, SECTOR, Vertex, file_name};
use crate::hardware::gpu;
use crate::hardware::kernel::File;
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

pub fn open(number: LevelNumber) -> Option<File> {
    let mut path = *b"cdrom:\\LEVEL00.DAT;1\0";
    path[7..18].copy_from_slice(&file_name(number.0));
    File::open(core::ffi::CStr::from_bytes_with_nul(&path).ok()?)
}

/// Empties the heap, and reads a level into it.
///
/// # Safety
/// Nothing that is on the heap may be used again.
pub unsafe fn replace_level(mut file: File) -> Loaded {
    // SAFETY: the caller has given up the heap.
    unsafe { heap::empty() };
    let mut read = |bytes: u32| -> &'static [u8] {
        // SAFETY: each part below is finished with before the next is read.
        let part = unsafe { heap::reserve((bytes as usize).next_multiple_of(SECTOR)) };
        file.read(part);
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
    let list;
    (list, *bytes) = bytes.split_at(count as usize * size_of::<T>());
    bytemuck::cast_slice(list)
}
