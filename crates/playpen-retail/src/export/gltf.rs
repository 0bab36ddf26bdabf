//! Putting a binary glTF 2.0 file together.

use std::collections::BTreeMap;

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

/// The lists of a document, and its one buffer.
#[derive(Default)]
pub struct Gltf {
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
}

impl Gltf {
    /// Adds to a list such as `nodes`, and gives the item's index.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub fn node(&mut self, mut node: Value, children: &[usize]) -> usize {
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        self.add("nodes", node)
    }

    pub fn view(&mut self, bytes: &[u8], of_vertices: bool) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if of_vertices {
            view["target"] = json!(ARRAY_BUFFER);
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// An accessor of one or more scalars or vectors.
    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]], of_vertices: bool) -> usize {
        let bytes: Vec<u8> = items
            .as_flattened()
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect();
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N)
                .map(|axis| items.iter().map(|item| item[axis]).reduce(pick))
                .collect()
        };
        let accessor = json!({
            "bufferView": self.view(&bytes, of_vertices),
            "componentType": FLOAT,
            "count": items.len(),
            "type": if N == 1 { "SCALAR".into() } else { format!("VEC{N}") },
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    /// The file of a scene with one root.
    pub fn finish(mut self, root: usize) -> Vec<u8> {
        self.add("scenes", json!({ "nodes": [root] }));
        if self.lists.contains_key("materials") {
            self.add("extensionsUsed", json!("KHR_materials_unlit"));
        }
        if !self.buffer.is_empty() {
            self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let mut document = json!(self.lists);
        document["asset"] = json!({ "version": "2.0", "generator": "Playpen" });
        document["scene"] = json!(0);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut chunks = Vec::new();
        for (kind, bytes) in [(b"JSON", text), (b"BIN\0", self.buffer)] {
            if !bytes.is_empty() {
                chunks.extend([&(bytes.len() as u32).to_le_bytes(), kind, &bytes[..]].concat());
            }
        }
        [
            b"glTF",
            &2_u32.to_le_bytes(),
            &(12 + chunks.len() as u32).to_le_bytes(),
            &chunks[..],
        ]
        .concat()
    }
}
