//! DBnnMOD.BIN.

use playpen_sim::level::*;

use super::Poke;
use super::video::texture;

/// A model indexes its vertices and colours with a byte, so faces beyond those are left out.
pub fn model(mesh: &Mesh, boxes: &[Bounds]) -> Vec<u8> {
    let mut bytes = vec![0; 0x20];
    let mut colours = Vec::<Rgb>::new();
    let mut groups = Vec::new();
    for face in &mesh.faces {
        let indices = face.colours.map(|colour| {
            colours
                .iter()
                .position(|known| *known == colour)
                .unwrap_or_else(|| {
                    colours.push(colour);
                    colours.len() - 1
                })
        });
        if face.corners.iter().all(|corner| *corner < 256)
            && indices.iter().all(|index| *index < 256)
        {
            let kind = 0x30 + 8 * i32::from(face.quad) + 4 * i32::from(face.texture.is_some());
            let flags = i32::from(face.two_sided)
                | face.blend.map_or(0, |blend| 0x80 | ((blend as i32) << 5));
            groups.words(groups.len(), &[kind | 0x1_0000, flags]);
            groups.extend(
                [
                    face.corners.map(|corner| corner as u8),
                    indices.map(|index| index as u8),
                ]
                .concat(),
            );
            groups.extend(face.texture.map(texture).unwrap_or_default());
        }
    }
    bytes.shorts(
        0x0a,
        &[
            boxes.len() as i32,
            0x20,
            0,
            mesh.vertices.len() as i32,
            colours.len() as i32,
        ],
    );
    for corner in boxes.iter().flat_map(|bounds| [bounds.lo, bounds.hi]) {
        bytes.shorts(bytes.len(), &[corner.x, corner.y, corner.z, 0]);
    }
    let vertices = mesh
        .vertices
        .iter()
        .flat_map(|[x, y, z]| [*x, *y, *z, 0])
        .flat_map(i16::to_le_bytes);
    let colours = colours.iter().flat_map(|[r, g, b]| [*r, *g, *b, 0]);
    groups.extend([0xff, 0, 0, 0]);
    for (slot, list) in [vertices.collect(), colours.collect(), groups]
        .into_iter()
        .enumerate()
    {
        let start = bytes.len() as i32;
        bytes.words(0x14 + 4 * slot, &[start]);
        bytes.extend(list);
    }
    bytes
}

pub fn model_file(models: &[Vec<u8>]) -> Vec<u8> {
    let mut file = vec![1, 0, 0xde, 0xc0];
    let mut offset = 0;
    file.words(4, &[models.len() as i32]);
    for (id, model) in models.iter().enumerate() {
        file.words(file.len(), &[((id << 21) | offset) as i32]);
        offset += model.len();
    }
    [file, models.concat()].concat()
}
