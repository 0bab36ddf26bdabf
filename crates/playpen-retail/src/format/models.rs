//! DBnnMOD.BIN: models, and the boxes by which they collide.

use std::collections::BTreeMap;

use playpen_content::Result;
use playpen_sim::level::{Blend, Bounds, Face, Mesh, Rgb};

use super::video::texture;
use crate::disc::bytes::Bytes;

pub const MAGIC: u32 = 0xc0de_0001;
/// The most vertices and faces in a file, a model counting once for each id that leads to it.
const MAX_ELEMENTS: usize = 1 << 19;
const MAX_BOXES: usize = 255;
const BLENDS: [Blend; 4] = [
    Blend::Average,
    Blend::Add,
    Blend::Subtract,
    Blend::AddQuarter,
];
/// The kind that ends a model's groups of faces.
const END: u16 = 0xff;
/// Bits of a face's kind, which is the GPU's command.
const TEXTURED: u16 = 4;
const QUAD: u16 = 8;
const SHADED: u16 = 0x10;

#[derive(Debug, Default)]
pub struct Model {
    pub mesh: Mesh,
    pub boxes: Vec<Bounds>,
    /// It lies at offset 0, which the game cannot tell from a model that is absent.
    pub is_first: bool,
}

#[derive(Debug, Default)]
pub struct Models {
    pub by_id: BTreeMap<u16, Model>,
    /// The id in each entry of the table.
    pub entries: Vec<Option<u16>>,
    /// How many faces there are of each kind.
    pub faces: BTreeMap<u16, usize>,
    /// The bytes after the table that no model's header or list covers.
    pub spare_bytes: usize,
}

pub fn read(file: Bytes<'_>) -> Result<Models> {
    if file.u32(0)? != MAGIC {
        return Err(file.fault(0, "this is not a file of models"));
    }
    let table = file.records(8, file.u16(4)?, 4)?;
    let body = file.rest(8 + 4 * table.len())?;
    let mut all = Models {
        spare_bytes: body.len(),
        ..Models::default()
    };
    let mut elements = 0;
    for entry in table {
        let word = entry.u32(0)?;
        let id = (word != u32::MAX).then_some((word >> 21) as u16);
        all.entries.push(id);
        if let Some(id) = id.filter(|id| !all.by_id.contains_key(id)) {
            let offset = (word & 0x1f_ffff) as usize;
            let model = Model {
                is_first: offset == 0,
                ..model(body.rest(offset)?, &mut all, &mut elements)?
            };
            all.by_id.insert(id, model);
        }
    }
    Ok(all)
}

fn model(bytes: Bytes<'_>, all: &mut Models, elements: &mut usize) -> Result<Model> {
    let mut spend = |at, count: usize| {
        *elements += count;
        bytes.at_most(at, "vertices and faces", *elements, MAX_ELEMENTS)
    };
    // The offset of an empty list means nothing.
    let list = |count_at, offset_at, size| match bytes.u16(count_at)? {
        0 => bytes.records(0, 0_u16, size),
        count => bytes.records(bytes.size(offset_at)?, count, size),
    };
    let boxes = list(0x0a, 0x0c, 16)?;
    let vertices = list(0x10, 0x14, 8)?;
    let colours = list(0x12, 0x18, 4)?;
    bytes.at_most(0x0a, "boxes", boxes.len(), MAX_BOXES)?;
    spend(0x10, vertices.len())?;
    let lists = 0x20 + 16 * boxes.len() + 8 * vertices.len() + 4 * colours.len();
    let colours: Vec<Rgb> = colours
        .take(256)
        .map(|record| record.array(0))
        .collect::<Result<_>>()?;
    let vertices = vertices
        .map(|record| record.shorts(0))
        .collect::<Result<_>>()?;
    let mut mesh = Mesh {
        vertices,
        faces: Vec::new(),
    };
    let groups = bytes.rest(bytes.size(0x1c)?)?;
    let mut at = 0;
    while let Some(kind) = Some(groups.u16(at)?).filter(|kind| *kind != END) {
        if kind & !(TEXTURED | QUAD | SHADED) != 0x20 {
            return Err(groups.fault(at, format_args!("{kind:#x} is no kind of model face")));
        }
        let size = if kind & TEXTURED == 0 { 12 } else { 24 };
        let records = groups.records(at + 4, groups.u16(at + 2)?, size)?;
        spend(0x1c, records.len().max(1))?;
        at += 4 + size * records.len();
        *all.faces.entry(kind).or_default() += records.len();
        for record in records {
            mesh.faces
                .push(face(kind, record, &mesh.vertices, &colours)?);
        }
    }
    all.spare_bytes = all.spare_bytes.saturating_sub(lists + at + 4);
    let boxes = boxes
        .map(|record| record.short_box(0))
        .collect::<Result<_>>()?;
    Ok(Model {
        mesh,
        boxes,
        is_first: false,
    })
}

fn face(kind: u16, record: Bytes<'_>, vertices: &[[i16; 3]], colours: &[Rgb]) -> Result<Face> {
    let flags = record.u32(0)?;
    let quad = kind & QUAD != 0;
    let texture = (kind & TEXTURED != 0)
        .then(|| texture(record.rest(12)?))
        .transpose()?;
    let mode = texture.map_or(flags, |texture| texture.page.into()) >> 5;
    let mut face = Face {
        quad,
        texture,
        two_sided: flags & 1 != 0,
        blend: (flags & 0x80 != 0).then_some(BLENDS[mode as usize & 3]),
        ..Face::default()
    };
    for corner in 0..3 + usize::from(quad) {
        let vertex = record.u8(4 + corner)?;
        record.pick(4 + corner, "vertex", vertices, vertex.into())?;
        face.corners[corner] = vertex.into();
        face.colours[corner] = if kind & SHADED == 0 {
            record.array(8)?
        } else {
            colours
                .get(usize::from(record.u8(8 + corner)?))
                .copied()
                .unwrap_or([128; 3])
        };
    }
    Ok(face)
}
