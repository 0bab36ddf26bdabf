//! Levels and characters as glTF scenes, with y up and a metre to a cell.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{EulerRot, Quat};
use playpen_content::Result;
use playpen_sim::level::{CELL, Character, Clip, KeyFrame, Mesh, ModelId};
use playpen_sim::{Level, Quaternion, Ticks};
use serde_json::{Value, json};

use super::gltf::Gltf;
use super::pictures::{Sheet, Textures};

const NEAREST: u32 = 9728;

/// The rooms, and the objects that are there at the start.
pub fn level(level: &Level, textures: &mut Textures) -> Result<Vec<u8>> {
    let mut scene = Scene::new(level, textures);
    let mut nodes = Vec::new();
    for (room, scenery) in level.rooms.iter().zip(&level.scenery.rooms) {
        let node = json!({ "name": room.name, "translation": scenery.origin.to_array() });
        let mesh = scene.mesh(&scenery.meshes)?;
        nodes.push(scene.gltf.node(with_mesh(node, mesh), &[]));
    }
    for placement in level
        .placements
        .iter()
        .filter(|placement| !placement.hidden)
    {
        let template = &level.templates[placement.template];
        let angles = placement.angles;
        let [heading, pitch, roll] = [
            angles.heading.get(),
            angles.pitch.into(),
            angles.roll.into(),
        ]
        .map(|angle| angle as f32 * TAU / 4096.0);
        let rotation = Quat::from_euler(EulerRot::YXZ, heading, pitch, roll).to_array();
        let node = json!({ "name": template.name, "translation": placement.position.to_array(), "rotation": rotation });
        let parts = template
            .mind()
            .map(|mind| scene.parts(&level.characters[mind.character]))
            .transpose()?;
        let mesh = scene.model(template.model)?;
        nodes.push(scene.gltf.node(
            with_mesh(node, mesh),
            parts.unwrap_or_default().get(..1).unwrap_or_default(),
        ));
    }
    Ok(scene.finish(&level.name, &nodes))
}

/// A character, with an animation for each of its clips. They play on the spot.
pub fn character(level: &Level, who: &Character, textures: &mut Textures) -> Result<Vec<u8>> {
    let mut scene = Scene::new(level, textures);
    let parts = scene.parts(who)?;
    for clip in (0..Clip::COUNT as i16).map(Clip) {
        scene.animate(who, clip, &parts);
    }
    let feet = json!({ "translation": [0, who.skeleton.feet, 0] });
    let body = scene.gltf.node(feet, parts.get(..1).unwrap_or_default());
    Ok(scene.finish(&who.name, &[body]))
}

fn with_mesh(mut node: Value, mesh: Option<usize>) -> Value {
    if let Some(mesh) = mesh {
        node["mesh"] = json!(mesh);
    }
    node
}

/// A key as glTF has it: of unit length, and turning the other way.
fn rotation(key: Quaternion) -> [f32; 4] {
    let key = glam::Vec4::from_array(key.0.map(f32::from)).try_normalize();
    key.map_or(Quat::IDENTITY, Quat::from_vec4)
        .conjugate()
        .to_array()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Material {
    sheet: Option<Sheet>,
    two_sided: bool,
    blends: bool,
}

/// The corners of the triangles of one material.
#[derive(Default)]
struct Corners {
    positions: Vec<[f32; 3]>,
    colours: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
}

struct Scene<'a> {
    gltf: Gltf,
    level: &'a Level,
    textures: &'a mut Textures,
    models: BTreeMap<ModelId, Option<usize>>,
    materials: BTreeMap<Material, usize>,
}

impl<'a> Scene<'a> {
    fn new(level: &'a Level, textures: &'a mut Textures) -> Self {
        Self {
            gltf: Gltf::default(),
            level,
            textures,
            models: BTreeMap::new(),
            materials: BTreeMap::new(),
        }
    }

    fn finish(mut self, name: &str, nodes: &[usize]) -> Vec<u8> {
        // Half a turn about z takes y from down to up, and leaves a character facing +z.
        let scale = [1.0 / f64::from(CELL); 3];
        let root = self.gltf.node(
            json!({ "name": name, "rotation": [0, 0, 1, 0], "scale": scale }),
            nodes,
        );
        self.gltf.finish(root)
    }

    fn model(&mut self, id: Option<ModelId>) -> Result<Option<usize>> {
        let Some(id) = id else { return Ok(None) };
        if !self.models.contains_key(&id) {
            let mesh = self.mesh(std::slice::from_ref(&self.level.scenery.models[id]))?;
            self.models.insert(id, mesh);
        }
        Ok(self.models[&id])
    }

    fn mesh(&mut self, meshes: &[Mesh]) -> Result<Option<usize>> {
        let mut groups = BTreeMap::<Material, Corners>::new();
        for (mesh, face) in meshes
            .iter()
            .flat_map(|mesh| mesh.faces.iter().map(move |face| (mesh, face)))
        {
            let material = Material {
                sheet: face.texture.map(Sheet::from),
                two_sided: face.two_sided,
                blends: face.blend.is_some(),
            };
            let group = groups.entry(material).or_default();
            let full = if face.texture.is_some() { 128.0 } else { 255.0 };
            // The console's faces run clockwise, and glTF's the other way.
            for &corner in &[0, 2, 1, 1, 2, 3][..if face.quad { 6 } else { 3 }] {
                group
                    .positions
                    .push(mesh.vertices[usize::from(face.corners[corner])].map(f32::from));
                group.colours.push(
                    face.colours[corner]
                        .map(|channel| (f32::from(channel) / full).min(1.0).powf(2.2)),
                );
                group
                    .uvs
                    .extend(face.texture.map(|texture| {
                        texture.uvs[corner].map(|uv| (f32::from(uv) + 0.5) / 256.0)
                    }));
            }
        }
        let mut primitives = Vec::new();
        for (material, corners) in groups {
            let mut attributes = json!({
                "POSITION": self.gltf.floats(&corners.positions, true),
                "COLOR_0": self.gltf.floats(&corners.colours, true),
            });
            if !corners.uvs.is_empty() {
                attributes["TEXCOORD_0"] = json!(self.gltf.floats(&corners.uvs, true));
            }
            primitives
                .push(json!({ "attributes": attributes, "material": self.material(material)? }));
        }
        Ok((!primitives.is_empty())
            .then(|| self.gltf.add("meshes", json!({ "primitives": primitives }))))
    }

    fn material(&mut self, material: Material) -> Result<usize> {
        if let Some(known) = self.materials.get(&material) {
            return Ok(*known);
        }
        let (mode, alpha) = if material.blends {
            ("BLEND", 0.5)
        } else {
            ("MASK", 1.0)
        };
        let mut surface = json!({ "baseColorFactor": [1.0, 1.0, 1.0, alpha], "metallicFactor": 0 });
        if let Some(sheet) = material.sheet {
            let view = self.gltf.view(self.textures.png(sheet)?, false);
            let image = self.gltf.add(
                "images",
                json!({ "bufferView": view, "mimeType": "image/png" }),
            );
            let sampler = self.gltf.add(
                "samplers",
                json!({ "magFilter": NEAREST, "minFilter": NEAREST }),
            );
            let texture = self
                .gltf
                .add("textures", json!({ "source": image, "sampler": sampler }));
            surface["baseColorTexture"] = json!({ "index": texture });
        }
        let item = json!({
            "pbrMetallicRoughness": surface,
            "alphaMode": mode,
            "doubleSided": material.two_sided,
            "extensions": { "KHR_materials_unlit": {} },
        });
        let index = self.gltf.add("materials", item);
        self.materials.insert(material, index);
        Ok(index)
    }

    /// The frames of a clip's base track, or else of its upper one.
    fn frames(&self, who: &Character, clip: Clip) -> &'a [KeyFrame] {
        let animation = who.animation(clip, 0).or(who.animation(clip, 1));
        animation.map_or(&[], |animation| {
            &self.level.animations.frames()[animation.first.into()..][..animation.count.into()]
        })
    }

    fn key(&self, who: &Character, frame: &KeyFrame, part: usize) -> Option<[f32; 4]> {
        let channel = who
            .skeleton
            .channels
            .iter()
            .position(|moved| *moved == Some(part as u8))?;
        self.level
            .animations
            .rotation(frame, channel as u8)
            .map(rotation)
    }

    /// A node for each part, standing idle.
    fn parts(&mut self, who: &Character) -> Result<Vec<usize>> {
        let parts = &who.skeleton.parts;
        let idle = self.frames(who, Clip::IDLE).first();
        let mut nodes = vec![0; parts.len()];
        for (index, part) in parts.iter().enumerate().rev() {
            let offset = if index == 0 {
                [0; 3]
            } else {
                part.offset.to_array()
            };
            let turn = idle
                .and_then(|frame| self.key(who, frame, index))
                .unwrap_or(Quat::IDENTITY.to_array());
            let node =
                json!({ "name": format!("part-{index}"), "translation": offset, "rotation": turn });
            let children = parts
                .iter()
                .zip(&nodes)
                .filter(|(child, _)| child.parent == Some(index as u8));
            let children: Vec<usize> = children.map(|(_, node)| *node).collect();
            let mesh = self.model(part.model)?;
            nodes[index] = self.gltf.node(with_mesh(node, mesh), &children);
        }
        Ok(nodes)
    }

    fn animate(&mut self, who: &Character, clip: Clip, nodes: &[usize]) {
        let frames = self.frames(who, clip);
        let Some((root, _)) = nodes.first().zip(frames.first()) else {
            return;
        };
        // A frame's duration is the time taken to reach it, so the first's belongs to the clip before.
        let mut times = Vec::new();
        let mut lifts = Vec::new();
        let mut ticks = 0.0;
        let mut lift = 0.0;
        for frame in frames {
            ticks += if times.is_empty() {
                0.0
            } else {
                f32::from(frame.duration.max(1))
            };
            lift += f32::from(frame.root[1]);
            times.push([ticks / Ticks::SECOND.0 as f32]);
            lifts.push([0.0, lift, 0.0]);
        }
        let mut channels = Vec::new();
        let mut samplers = Vec::new();
        let mut add_track = |node: usize, path: &str, input: usize, output: usize| {
            let target = json!({ "node": node, "path": path });
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output }));
        };
        let input = self.gltf.floats(&times, false);
        add_track(*root, "translation", input, self.gltf.floats(&lifts, false));
        for (part, node) in nodes.iter().enumerate() {
            let keyed = times
                .iter()
                .zip(frames)
                .filter_map(|(time, frame)| Some((*time, self.key(who, frame, part)?)));
            let (times, keys): (Vec<_>, Vec<_>) = keyed.unzip();
            if !keys.is_empty() {
                let input = self.gltf.floats(&times, false);
                add_track(*node, "rotation", input, self.gltf.floats(&keys, false));
            }
        }
        let name = Clip::NAMED
            .iter()
            .find(|(_, named)| *named == clip)
            .map_or_else(|| format!("clip-{}", clip.0), |(name, _)| name.to_string());
        self.gltf.add(
            "animations",
            json!({ "name": name, "channels": channels, "samplers": samplers }),
        );
    }
}
