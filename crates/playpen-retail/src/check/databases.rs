//! The figures of the levels' files.

use std::collections::{BTreeMap, BTreeSet};

use playpen_content::Result;
use playpen_sim::level::{Animation, Animations, Bounds, Grid};
use psx_math::Vec3;

use super::Report;
use super::layout::read_listed;
use crate::disc::bytes::{Blob, bad_image};
use crate::disc::files::{File, Part, usable_databases};
use crate::disc::image::Image;
use crate::format::models::{self, Models};
use crate::format::placements::{self, Placements, RECORD_BYTES, RoomSound};
use crate::format::rooms::{self, Rooms};
use crate::format::templates::{self, Type};
use crate::format::{animation, collision, skeletons, video};

pub fn check(report: &mut Report, image: &Image) {
    let files = Files(image);
    files.check_rooms(report);
    files.check_models(report);
    files.check_characters(report);
    files.check_objects(report);
    files.check_textures(report);
}

struct Files<'i>(&'i Image);

fn present<T>(found: Option<T>) -> Result<T> {
    found.ok_or_else(|| bad_image("there is none"))
}

fn corners(bounds: Bounds) -> [[i32; 3]; 2] {
    [bounds.lo.to_array(), bounds.hi.to_array()]
}

impl Files<'_> {
    fn read(&self, part: Part, database: u8) -> Result<Blob> {
        self.0.read(part.of(database))
    }

    fn rooms(&self, database: u8) -> Result<Rooms> {
        let file = if database == 19 {
            read_listed(self.0, "LEVEL19.BIN")
        } else {
            self.read(Part::Rooms, database)
        };
        rooms::read(file?.bytes())
    }

    fn grid(&self, database: u8) -> Result<Grid> {
        collision::read(self.read(Part::Collision, database)?.bytes())
    }

    fn models(&self, database: u8) -> Result<Models> {
        models::read(self.read(Part::Models, database)?.bytes())
    }

    fn types(&self) -> Result<Vec<Type>> {
        templates::read(self.0.read(File::TEMPLATES)?.bytes())
    }

    fn placements(&self, database: u8) -> Result<Placements> {
        placements::read(
            self.read(Part::Placements, database)?.bytes(),
            self.types()?.len(),
        )
    }

    fn animations(&self, database: u8) -> Result<(Vec<Option<Animation>>, Animations)> {
        let read = |part: Part| self.0.read_or_empty(part.of(database));
        let frames = animation::frames(
            read(Part::Frames)?.bytes(),
            read(Part::Keys)?.bytes(),
            &BTreeMap::new(),
        )?;
        Ok((
            animation::index(
                self.read(Part::Animations, database)?.bytes(),
                frames.frames().len(),
            )?,
            frames,
        ))
    }

    fn check_rooms(&self, report: &mut Report) {
        let mut meshes = 0;
        let mut triangles = 0;
        let mut most = 0;
        for database in (0..32).filter(|database| *database != 8) {
            report.measured(
                format_args!("LEVEL{database:02}.BIN's spare bytes and spare textures"),
                (0, 0),
                || {
                    let all = self.rooms(database)?;
                    for mesh in all.scenery.iter().flat_map(|room| &room.meshes) {
                        meshes += 1;
                        triangles += mesh.faces.iter().filter(|face| !face.quad).count();
                    }
                    most = most.max(all.rooms.len());
                    Ok((all.spare_bytes, all.textures - all.textures_used))
                },
            );
        }
        report.measured(
            "rooms' meshes and triangles, and the most rooms",
            (3083, 13_772, 76),
            || Ok((meshes, triangles, most)),
        );
        for (database, count) in [
            (1, 44),
            (5, 76),
            (23, 1),
            (24, 1),
            (27, 1),
            (29, 1),
            (30, 1),
        ] {
            report.measured(format_args!("DB{database:02}'s rooms"), count, || {
                Ok(self.rooms(database)?.rooms.len())
            });
        }
        for (database, count) in [(15, 1031), (22, 206)] {
            report.measured(format_args!("DB{database}'s room textures"), count, || {
                Ok(self.rooms(database)?.textures)
            });
        }
        report.measured("DB04's 24-byte records", 63, || {
            Ok(self.rooms(4)?.unknown_records)
        });
        report.measured(
            "DB22's room 0",
            (
                [19456, -7168, 1536],
                [[13312, -10240, 0], [25600, -4096, 3072]],
            ),
            || {
                let all = self.rooms(22)?;
                Ok((
                    present(all.scenery.first())?.origin.to_array(),
                    corners(all.rooms[0].bounds),
                ))
            },
        );
        for database in usable_databases().filter(|database| *database <= 18) {
            report.measured(format_args!("LEVEL{database:02}.COL parses"), true, || {
                self.grid(database).map(|_| true)
            });
        }
        let point = Vec3::new(5775, 779, 19403);
        report.measured("the floor at the hub's start", 1024, || {
            Ok(present(self.grid(1)?.storey_at(point))?.floor)
        });
        report.measured("the room there", 23, || {
            present(
                self.rooms(1)?
                    .rooms
                    .iter()
                    .position(|room| room.bounds.contains(point)),
            )
        });
    }

    fn check_models(&self, report: &mut Report) {
        let mut count = 0;
        let mut faces = BTreeMap::<u16, usize>::new();
        for database in usable_databases() {
            report.measured(
                format_args!("DB{database:02}MOD.BIN's spare bytes"),
                0,
                || {
                    let all = self.models(database)?;
                    count += all.entries.iter().flatten().count();
                    all.faces
                        .iter()
                        .for_each(|(kind, count)| *faces.entry(*kind).or_default() += count);
                    Ok(all.spare_bytes)
                },
            );
        }
        report.measured("models", 6286, || Ok(count));
        let kinds = [
            (0x20, 38_346),
            (0x28, 1594),
            (0x30, 95_689),
            (0x38, 7123),
            (0x24, 72_490),
            (0x2c, 6199),
            (0x34, 5220),
            (0x3c, 231),
        ];
        for (kind, count) in kinds {
            report.measured(format_args!("model faces of kind {kind:#x}"), count, || {
                Ok(faces.get(&kind).copied().unwrap_or(0))
            });
        }
        report.measured("DB08MOD.BIN lacks the magic", true, || {
            Ok(self.read(Part::Models, 8)?.bytes().u32(0)? != models::MAGIC)
        });
        report.measured("DB22's models, and entry 79's id", (215, Some(102)), || {
            let all = self.models(22)?;
            Ok((all.by_id.len(), all.entries.get(79).copied().flatten()))
        });
        for (id, expected) in [
            (502, [[0, -567, -6], [2151, 567, 6]]),
            (486, [[-1025, -2041, -59], [1025, 2041, 59]]),
        ] {
            report.measured(
                format_args!("the box of DB01's model {id}"),
                expected,
                || {
                    Ok(corners(*present(
                        self.models(1)?
                            .by_id
                            .get(&id)
                            .and_then(|model| model.boxes.first()),
                    )?))
                },
            );
        }
    }

    fn check_characters(&self, report: &mut Report) {
        let skeleton = |database, number| {
            present(skeletons::read(
                self.read(Part::Skeletons, database)?.bytes(),
                number,
            )?)
            .map(|bones| bones.skeleton)
        };
        report.measured("character 1's standing height in DB01", -245, || {
            Ok(skeleton(1, 1)?.feet)
        });
        report.measured("character 2's in DB10", -354, || Ok(skeleton(10, 2)?.feet));
        report.measured("character 1's parts in DB22", 15, || {
            Ok(skeleton(22, 1)?.parts.len())
        });
        for database in usable_databases() {
            let subject =
                format!("DB{database:02}'s entries in ANM, with every frame and key in range");
            report.measured(subject, 1280, || Ok(self.animations(database)?.0.len()));
        }
        report.measured(
            "DB00's animations, and number 239's frames",
            (140, Some(50)),
            || {
                let (index, _) = self.animations(0)?;
                Ok((
                    index.iter().flatten().count(),
                    index
                        .get(239)
                        .copied()
                        .flatten()
                        .map(|animation| animation.count),
                ))
            },
        );
        report.measured("the lift of DB05's frame 1305", -311, || {
            Ok(present(self.animations(5)?.1.frames().get(1305))?.root[1])
        });
    }

    fn check_objects(&self, report: &mut Report) {
        let kind = |number: usize| present(self.types()?.get(number).copied());
        report.unconfirmed("TEMPLATE.BIN's size", 71_232, || {
            Ok(self.0.extent(File::TEMPLATES)?.size)
        });
        report.measured(
            "the skeletons of the first characters' types",
            vec![3, 2, 13, 4, 5, 6, 1, 15, 14],
            || {
                [1, 2, 3, 6, 7, 9, 11, 12, 13]
                    .into_iter()
                    .map(|number| present(kind(number)?.skeleton()))
                    .collect()
            },
        );
        for (number, expected) in [(431, (4, 502)), (337, (3, 486))] {
            report.measured(
                format_args!("type {number}'s class and model"),
                expected,
                || kind(number).map(|kind| (kind.class, kind.shape)),
            );
        }
        for database in usable_databases() {
            report.unconfirmed(
                format_args!("DB{database:02}LP.BIN's spare bytes"),
                0,
                || {
                    let records = self.placements(database)?.kinds.len();
                    Ok(self.read(Part::Placements, database)?.data.len()
                        - 4
                        - RECORD_BYTES * records)
                },
            );
        }
        report.measured(
            "absent models that DB22 names",
            BTreeSet::from([519, 761, 818, 819, 905]),
            || {
                let types = self.types()?;
                let models = self.models(22)?;
                let placed = self.placements(22)?;
                let plain = placed
                    .objects
                    .iter()
                    .map(|object| types[object.kind])
                    .filter(|kind| !kind.has(Type::SKELETON));
                Ok(plain
                    .map(|kind| kind.shape)
                    .filter(|id| !models.by_id.contains_key(id))
                    .collect())
            },
        );
        report.measured(
            "the hub's records by kind",
            BTreeMap::from([(1, 264), (2, 5), (3, 4), (6, 43), (7, 7), (99, 1)]),
            || {
                let mut counts = BTreeMap::new();
                self.placements(1)?
                    .kinds
                    .into_iter()
                    .for_each(|kind| *counts.entry(kind).or_default() += 1);
                Ok(counts)
            },
        );
        let objects = [
            (3, (11, 1492, [5775, 1001, 19403]), 2048..=2048),
            (142, (431, 453, [4843, 459, 18532]), 1308..=1310),
        ];
        for (record, expected, headings) in objects {
            let object = || {
                present(
                    self.placements(1)?
                        .objects
                        .into_iter()
                        .find(|object| object.record == record),
                )
            };
            report.measured(
                format_args!("its record {record}'s type, id and place"),
                expected,
                || object().map(|object| (object.kind, object.id, object.position.to_array())),
            );
            report.measured(
                format_args!("that record's heading is in {headings:?}"),
                true,
                || Ok(headings.contains(&object()?.angles.heading.get())),
            );
        }
        report.measured("the kind of its record 312", 7, || {
            present(self.placements(1)?.kinds.get(312).copied())
        });
        report.measured("the sound of its room 23", RoomSound::Song(2), || {
            let rooms = self.placements(1)?.rooms;
            present(
                rooms
                    .iter()
                    .find(|room| room.room == 23)
                    .and_then(|room| room.sound),
            )
        });
    }

    fn check_textures(&self, report: &mut Report) {
        let size =
            |part: Part, database| self.0.extent(part.of(database)).map(|extent| extent.size);
        report.measured(
            "the sizes of DB00A.RAW and DB01A.RAW",
            [262_144, 294_912],
            || Ok([size(Part::Textures, 0)?, size(Part::Textures, 1)?]),
        );
        report.measured("the size of the hub's TEXPOS.DAT", 5136, || {
            size(Part::Sprites, 1)
        });
        report.measured("its sprite 261's page and palette", (0x1b, 0x7dec), || {
            let file = self.read(Part::Sprites, 1)?;
            video::texture(file.bytes().rest(261 * video::TEXTURE_BYTES)?)
                .map(|texture| (texture.page, texture.palette))
        });
        report.measured(
            "sprite animations, and two of their periods",
            (36, Some(vec![150, 200])),
            || {
                let periods = video::sprite_periods(self.0.read(File::SPRITE_ANIMATIONS)?.bytes())?;
                Ok((periods.len(), periods.get(0x16..0x18).map(<[u16]>::to_vec)))
            },
        );
    }
}
