//! Following a level's soundtrack. What it has no recording for gets a built-in sound.

use playpen_content::Run;
use playpen_content::soundtrack::{Cue, Line, Moment, Sound, Soundtrack};
use playpen_render::Camera;
use playpen_sim::Event;
use playpen_sim::level::{LevelNumber, ObjectId};

use super::sound_effects;
use crate::Request;
use crate::sound::{Pcm, Placing, RATE};

/// A soundtrack, and how far it has got. The default has none yet.
#[derive(Default)]
pub(crate) struct Cues {
    level: Option<LevelNumber>,
    track: Soundtrack,
    /// The cues, by index, whose object the player is at.
    near: Vec<usize>,
    /// The lines that are not to be said again.
    spent: Vec<Line>,
    /// Seconds until the line that is being said ends.
    speaking: f32,
}

impl Cues {
    /// The sounds of the step that `run` has just made, and any faults in them.
    pub fn follow(&mut self, run: &Run, events: &[Event], camera: &Camera) -> Vec<Request> {
        let level = run.level();
        let game = run.game();
        let mut requests = Vec::new();
        let mut moments: Vec<_> = events.iter().copied().map(Moment::Event).collect();
        if self.level != Some(level.number) {
            requests = self.load(run);
            // A quick save starts in a room without entering it.
            let room = game.object(level.player_object()).room();
            let entered = room
                .map(Event::Entered)
                .filter(|event| !events.contains(event));
            moments.extend(entered.map(Moment::Event));
        }
        let near = self.near_now(run);
        let mut due = Vec::new();
        for (index, (moment, cue)) in self.track.cues.iter().enumerate() {
            if moments.contains(moment) || (near.contains(&index) && !self.near.contains(&index)) {
                due.push((*moment, cue.clone()));
            }
        }
        self.near = near;
        let has_no_effect = |event: &Event| {
            !due.iter()
                .any(|due| matches!(due, (Moment::Event(own), Cue::Effect(..)) if own == event))
        };
        let others: Vec<_> = events.iter().copied().filter(has_no_effect).collect();
        requests.extend(sound_effects::of(level, game, &others, camera));
        for (_, cue) in due {
            match cue {
                Cue::Effect(sound, source) if source.index() < game.objects().len() => {
                    let heard = sound_effects::placing(game, camera, source);
                    requests.extend(heard.map(|placing| Request::Sound(sound, placing)));
                }
                Cue::Song(song) => self.track.song = Some(song),
                Cue::Speech(line) => requests.extend(self.say(line)),
                _ => {}
            }
        }
        requests
    }

    /// Lets the line that is being said go on.
    pub fn advance(&mut self, seconds: f32) {
        self.speaking -= seconds;
    }

    /// Forgets the soundtrack, so that the next step starts it again.
    pub fn reset(&mut self) {
        self.level = None;
    }

    pub fn song(&self) -> Option<&Sound> {
        self.track.song.as_ref()
    }

    /// Each sound that goes on, and how it is heard now at a share of its volume.
    pub fn ambience(&self, run: &Run, camera: &Camera, share: f32) -> Vec<(Sound, Placing)> {
        let listener = run.game().player().position();
        let sounds = self.track.ambience.iter().map(|source| {
            let placing =
                sound_effects::toward(camera, source.position, source.gain_at(listener) * share);
            (source.sound.clone(), placing)
        });
        sounds.collect()
    }

    fn load(&mut self, run: &Run) -> Vec<Request> {
        let hush = (self.speaking > 0.0).then_some(Request::Speak(None));
        *self = Self {
            level: Some(run.level().number),
            track: run.library().soundtrack(Some(run.level())),
            ..Self::default()
        };
        let faults = self.track.faults.drain(..).map(Request::Report);
        hush.into_iter().chain(faults).collect()
    }

    fn near_now(&self, run: &Run) -> Vec<usize> {
        let level = run.level();
        let game = run.game();
        let player = game.object(level.player_object());
        let is_near = |id: ObjectId| {
            game.objects().get(id.index()).is_some_and(|object| {
                let distance = (object.position() - player.position()).rough_flat_length();
                object.is_visible()
                    && object.room() == player.room()
                    && distance < object.kind(level).trigger_radius
            })
        };
        let cues = self.track.cues.iter().enumerate();
        cues.filter(|(_, (moment, _))| matches!(*moment, Moment::Approach(id) if is_near(id)))
            .map(|(index, _)| index)
            .collect()
    }

    /// A line that is asked for during another is dropped. One that cannot be read is reported once.
    fn say(&mut self, line: Line) -> Option<Request> {
        if self.speaking > 0.0 || self.spent.contains(&line) {
            return None;
        }
        let frames = line.read();
        if frames.is_err() || !line.repeats {
            self.spent.push(line);
        }
        Some(frames.map_or_else(Request::Report, |frames| {
            self.speaking = frames.len() as f32 / RATE as f32;
            Request::Speak(Some(Pcm::new(frames, RATE)))
        }))
    }
}
