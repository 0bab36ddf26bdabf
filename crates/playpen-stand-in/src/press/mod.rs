//! Lays levels out in the retail formats, on a real disc image. It shares no code with the reader.

pub mod animation;
mod collision;
mod models;
mod placements;
mod rooms;
mod skeletons;
pub mod sound;
mod templates;
mod video;

use std::collections::BTreeMap;

use playpen_sim::level::*;
use playpen_sim::{ArcCosine, Level};
use psx_disc::{Disc, DiscBuilder, Exe, Lba, StreamSector};

use self::animation::frames;
use self::collision::collision;
use self::models::{model, model_file};
use self::placements::placements;
use self::rooms::rooms;
use self::skeletons::skeleton;
use self::templates::{type_number, type_record};
use self::video::video;

/// Writing little-endian fields at an offset, past the end if need be.
pub trait Poke {
    /// Writes bytes.
    fn put(&mut self, at: usize, bytes: &[u8]);

    /// Writes 16 bits of each value.
    fn shorts(&mut self, at: usize, values: &[i32]) {
        let bytes = values
            .iter()
            .flat_map(|value| (*value as u16).to_le_bytes());
        self.put(at, &bytes.collect::<Vec<_>>());
    }

    /// Writes 32 bits of each value.
    fn words(&mut self, at: usize, values: &[i32]) {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        self.put(at, &bytes.collect::<Vec<_>>());
    }
}

impl Poke for Vec<u8> {
    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.resize(self.len().max(at + bytes.len()), 0);
        self[at..at + bytes.len()].copy_from_slice(bytes);
    }
}

/// The type of the player's own record.
const PLAYER_TYPE: usize = 11;

/// A disc in the making.
#[derive(Clone)]
pub struct Press {
    /// What the executable loads.
    pub text: Vec<u8>,
    /// Ordinary files, by their numbers in the file table.
    pub files: BTreeMap<u16, Vec<u8>>,
    /// Interleaved files, likewise.
    pub streams: BTreeMap<u16, Vec<StreamSector>>,
}

/// An address as an offset into [`Press::text`].
pub fn at(address: u32) -> usize {
    (address - 0x8001_0000) as usize
}

impl Press {
    /// A disc with one level. Its templates are named `type-N`, and any object with an id `idN`.
    /// `copies` gives some types of collectible their count, group of spots, and placing at load.
    pub fn of(level: &Level, copies: &[(usize, [i32; 3])]) -> Self {
        let mut press = Self {
            text: vec![0; 741_376],
            files: BTreeMap::new(),
            streams: BTreeMap::new(),
        };
        press.text.shorts(
            at(0x800b_4598),
            &ArcCosine::default().table().map(i32::from),
        );
        let mut models = vec![model(&Mesh::default(), &[])];
        let mut add_model = |id: Option<ModelId>, shape: &Shape| {
            let mesh = id.and_then(|id| level.scenery.models.get(id.index()));
            models.push(model(mesh.unwrap_or(&Mesh::default()), shape.boxes()));
            models.len() as i32 - 1
        };
        let mut types = vec![0; 1272 * 56];
        for template in &level.templates {
            let record = type_record(level, template, add_model(template.model, &template.shape));
            types.put(56 * type_number(template), &record);
        }
        types.words(
            56 * PLAYER_TYPE,
            &[1, 1, 0, 0, level.characters[level.player].number.into()],
        );
        let mut skeletons = vec![0; 1024];
        for character in &level.characters {
            let start = skeletons.len() as i32;
            skeletons.words(4 * usize::from(character.number), &[start]);
            skeletons.extend(skeleton(&character.skeleton, &mut add_model));
        }
        let (frames, keys) = frames(&level.animations);
        let index = press.clips(level);
        let own = [
            (242, model_file(&models)),
            (274, index),
            (306, frames),
            (338, keys),
            (370, skeletons),
            (402, placements(level, copies)),
            (434, rooms(level)),
            (466, collision(&level.grid)),
            (499, video(level, 0, 576)),
        ];
        press
            .files
            .extend(own.map(|(base, bytes)| (base + u16::from(level.number.0), bytes)));
        press.files.extend([
            (106, vec![0; 128]),
            (239, types),
            (498, video(level, 576, 384)),
        ]);
        press
    }

    /// The disc, with its file table filled in.
    pub fn disc(&self) -> Disc {
        let mut builder = DiscBuilder::new("SLUS_00650");
        let mut text = self.text.clone();
        let mut lba = 400;
        for (number, bytes) in &self.files {
            text.words(
                at(0x800b_2c40) + 8 * usize::from(*number),
                &[lba, bytes.len() as i32],
            );
            builder = builder.file_at(
                &format!("DATA/F{number}.BIN"),
                Lba(lba as u32),
                bytes.clone(),
            );
            lba += bytes.len() as i32 / 2048 + 1;
        }
        for (number, sectors) in &self.streams {
            text.words(
                at(0x800b_2c40) + 8 * usize::from(*number),
                &[lba, 2336 * sectors.len() as i32],
            );
            builder = builder.stream_at(
                &format!("DATA/F{number}.STR"),
                Lba(lba as u32),
                sectors.clone(),
            );
            lba += sectors.len() as i32;
        }
        let exe = Exe::new(0x8001_0000, 0x8009_77e8, text);
        builder.boot("SLUS_006.50", &exe).build().unwrap()
    }
}

fn counted(records: &[Vec<u8>]) -> Vec<u8> {
    [&(records.len() as u32).to_le_bytes()[..], &records.concat()].concat()
}
