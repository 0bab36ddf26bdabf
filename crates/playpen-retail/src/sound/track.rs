//! Which of the disc's sounds go with a level, and when.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playpen_content::Result;
use playpen_content::soundtrack::{Ambience, Cue, Line, Moment, Sound, Soundtrack};
use playpen_sim::level::{Behaviour, ObjectId, RoomId, Template};
use playpen_sim::{Event, Level};

use super::effect::{self, Hold};
use super::{Instruments, Repeat, perform};
use crate::decode;
use crate::disc::executable::SoundSet;
use crate::disc::files::{File, Part};
use crate::disc::image::Image;
use crate::format::placements::{self, Placements, RoomSound};
use crate::format::templates::{self, Type};
use crate::format::{song, speech};

/// From this level on a set's first song starts at once. The others take theirs from their rooms.
const FIRST_WITH_OWN_SONG: u8 = 22;
/// The class whose seventh parameter is known to be no sound.
const EMITTER: u8 = 10;
const PROXIMITY_SOUND: u8 = 17;

/// A level's soundtrack, and what its objects and rooms ask for that the disc does not have.
#[derive(Default)]
pub struct Track {
    pub track: Soundtrack,
    pub lacking: BTreeSet<String>,
}

impl Track {
    /// What could be read. A fault costs only the sounds that it is in.
    fn kept<T>(&mut self, read: Result<T>) -> Option<T> {
        read.map_err(|error| self.track.faults.push(error)).ok()
    }

    fn add(&mut self, moment: Moment, cue: Option<Cue>, (kind, number): (&str, u16)) {
        match cue {
            Some(cue) => self.track.cues.push((moment, cue)),
            None => _ = self.lacking.insert(format!("{kind} {number}")),
        }
    }

    fn songs(&mut self, image: &Image, set: SoundSet) -> Vec<Option<Sound>> {
        if set.count == 0 {
            return Vec::new();
        }
        let read = || {
            let songs = song::read(image.read(set.songs)?.bytes())?;
            Ok((songs, Arc::new(Instruments::read(image, set.music)?)))
        };
        let Some((songs, instruments)) = self.kept(read()) else {
            return Vec::new();
        };
        let sound = |song| {
            let song = Arc::new(self.kept(song)?);
            let instruments = Arc::clone(&instruments);
            Some(Sound::new(move || {
                perform(&song, &instruments, Repeat::ForEver)
            }))
        };
        songs.into_iter().map(sound).collect()
    }
}

pub fn of_title(image: &Image) -> Track {
    let mut all = Track::default();
    if let Some(set) = all.kept(image.exe.menu_sound_set()) {
        let songs = all.songs(image, set);
        all.track.song = songs.into_iter().nth(set.first.into()).flatten();
    }
    all
}

pub fn of_level(image: &Image, level: &Level) -> Track {
    let mut all = Track::default();
    let number = level.number.0;
    let Some(data) = all.kept(Data::read(image, level)) else {
        return all;
    };
    let set = all.kept(image.exe.sound_set(number)).flatten();
    let songs = set.map(|set| all.songs(image, set)).unwrap_or_default();
    let song = |index: u8| songs.get(usize::from(index)).cloned().flatten();
    let effects = set.and_then(|set| all.kept(Instruments::read(image, set.effects).map(Arc::new)));
    let lines = all.kept(lines(image, number)).unwrap_or_default();
    let speech = |line: u16| lines.get(&line).cloned().map(Cue::Speech);

    if let Some(set) = set
        && number >= FIRST_WITH_OWN_SONG
    {
        all.track.song = song(set.first);
    }
    for room in &data.placed.rooms {
        let entered = Moment::Event(Event::Entered(RoomId(room.room.into())));
        match room.sound {
            Some(RoomSound::Song(index)) => {
                all.add(entered, song(index).map(Cue::Song), ("song", index.into()))
            }
            Some(RoomSound::Line(line)) => all.add(entered, speech(line), ("line", line)),
            None => {}
        }
    }
    let keys = all.kept(image.exe.effects()).unwrap_or_default();
    for (index, (object, placement)) in data.objects.iter().zip(&level.placements).enumerate() {
        let id = ObjectId::new(index);
        let kind = &data.types[object.kind];
        if object.line != 0 {
            all.add(
                Moment::Approach(id),
                speech(object.line),
                ("line", object.line),
            );
        }
        for (event, role, number) in roles(kind, &level.templates[placement.template], id) {
            let effect = || {
                let key = *keys.get(usize::from(number))?;
                Some(Cue::Effect(
                    effect::sound(effects.as_ref()?, key, Hold::Once)?,
                    id,
                ))
            };
            match role {
                Role::Effect => all.add(Moment::Event(event), effect(), ("effect", number)),
                Role::Line => all.add(Moment::Event(event), speech(number), ("line", number)),
            }
        }
    }
    for looping in &data.placed.sounds {
        let key = all
            .kept(image.exe.looping_sound(number, looping.index))
            .flatten();
        let sound = key.zip(effects.as_ref());
        match sound.and_then(|(key, bank)| effect::sound(bank, key, Hold::Always)) {
            Some(sound) => {
                let mut ambience =
                    Ambience::new(sound, looping.position, looping.near, looping.far);
                ambience.gain = f32::from(looping.volume.min(127)) / 127.0;
                all.track.ambience.push(ambience);
            }
            None => {
                _ = all
                    .lacking
                    .insert(format!("looping sound {}", looping.index))
            }
        }
    }
    all
}

/// What a level's own files say of its sounds.
struct Data {
    types: Vec<Type>,
    placed: Placements,
    /// The record of each of the level's objects.
    objects: Vec<placements::Object>,
}

impl Data {
    fn read(image: &Image, level: &Level) -> Result<Self> {
        let types = templates::read(image.read(File::TEMPLATES)?.bytes())?;
        let file = image.read(Part::Placements.of(level.number.0))?;
        Ok(Self {
            placed: placements::read(file.bytes(), types.len())?,
            objects: decode::records(image, level)?,
            types,
        })
    }
}

/// What a number in a type stands for.
#[derive(Clone, Copy)]
enum Role {
    Effect,
    Line,
}

/// When a type's two sounds are heard. The original has a routine for each class, and only that of
/// proximity sounds is known: the other moments are guesses, as is that 0 is no sound.
fn roles(
    kind: &Type,
    template: &Template,
    id: ObjectId,
) -> impl Iterator<Item = (Event, Role, u16)> + use<> {
    let first = match template.behaviour {
        _ if kind.class == PROXIMITY_SOUND => Some(Event::Neared(id)),
        _ if kind.class == EMITTER || kind.has(Type::SKELETON) => None,
        Behaviour::HingedDoor(_)
        | Behaviour::SwingingDoor(_)
        | Behaviour::SlidingDoor(_)
        | Behaviour::Mover(_) => Some(Event::Started(id)),
        Behaviour::Collectible(_) => Some(Event::Collected(id)),
        Behaviour::Breakable(_) => Some(Event::Defeated(id)),
        Behaviour::Frightening => Some(Event::Fired(id)),
        _ if template.thing.is_some() => Some(Event::Bounced(id)),
        _ => Some(Event::Used(id)),
    };
    let second = match template.behaviour {
        Behaviour::SlidingDoor(_) => Some((Event::Used(id), Role::Line)),
        Behaviour::HingedDoor(_) | Behaviour::SwingingDoor(_) | Behaviour::Mover(_) => {
            Some((Event::Stopped(id), Role::Effect))
        }
        _ => None,
    };
    let first = first.map(|event| {
        (
            event,
            Role::Effect,
            kind.parameters[6].max(0).unsigned_abs(),
        )
    });
    let second = second.map(|(event, role)| (event, role, kind.second_sound));
    first
        .into_iter()
        .chain(second)
        .filter(|(_, _, number)| *number != 0)
}

/// The lines that can be said in a level, by number.
fn lines(image: &Image, level: u8) -> Result<BTreeMap<u16, Line>> {
    let table = Part::SpeechTable.of(level);
    let file = Part::Speech.of(level);
    if !image.has(table) || image.need_streams().is_err() {
        return Ok(BTreeMap::new());
    }
    let listed = speech::lines(image.read(table)?.bytes())?;
    let spoken = |listed: speech::Line| {
        let image = image.clone();
        let mut line = Line::new(move || Ok(image.speech(file, listed)?.resampled()));
        line.repeats = listed.repeats();
        (listed.number, line)
    };
    Ok(listed
        .into_iter()
        .filter(|line| !line.is_refused())
        .map(spoken)
        .collect())
}
