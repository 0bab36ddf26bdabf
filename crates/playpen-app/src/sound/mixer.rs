//! Adds up the sounds that are playing.

use playpen_content::soundtrack::Frames;

use super::pcm::{Pcm, RATE, panned};

/// The most sounds at once; the oldest gives way.
const MOST_VOICES: usize = 24;
/// How much a gain can change in one frame: all the way in a third of a second.
const FADE: f32 = 3.0 / RATE as f32;
/// Above this level the sum is squeezed, so that it never clips.
const KNEE: f32 = 0.7;

/// How one playing of a sound is heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// Multiplies its level.
    pub gain: f32,
    /// From −1, the left, to 1.
    pub pan: f32,
    /// Multiplies its speed and pitch.
    pub pitch: f32,
}

impl Placing {
    /// As it is, in the middle.
    pub const PLAIN: Self = Self {
        gain: 1.0,
        pan: 0.0,
        pitch: 1.0,
    };

    fn gains(self) -> [f32; 2] {
        panned(self.pan).map(|side| side * self.gain)
    }
}

/// The gains of the two kinds of sound, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volume {
    /// Of music.
    pub music: f32,
    /// Of everything else.
    pub effects: f32,
}

/// Where a voice's levels come from.
pub(super) enum Source {
    /// A whole sound, and the time reached in it.
    Pcm(Pcm, f64),
    /// One that is made as it plays, and so keeps its own pitch.
    Stream(Frames),
}

impl From<Pcm> for Source {
    fn from(pcm: Pcm) -> Self {
        Self::Pcm(pcm, 0.0)
    }
}

impl Source {
    fn next(&mut self, pitch: f32) -> Option<[f32; 2]> {
        match self {
            Self::Pcm(pcm, time) => {
                let pace = f64::from(pitch.max(0.01)) * f64::from(pcm.rate()) / f64::from(RATE);
                let levels = pcm.at(*time);
                *time += pace;
                levels
            }
            Self::Stream(frames) => Some(frames.next()?.map(|side| f32::from(side) / 32768.0)),
        }
    }
}

struct Voice {
    source: Source,
    pitch: f32,
    /// Of left and right, which glide to those that are wanted.
    gains: [f32; 2],
    wanted: [f32; 2],
}

impl Voice {
    fn new(source: Source, placing: Placing) -> Self {
        Self {
            source,
            pitch: placing.pitch,
            gains: placing.gains(),
            wanted: placing.gains(),
        }
    }

    /// One that is yet to fade in.
    fn silent(source: Source) -> Self {
        let mut placing = Placing::PLAIN;
        placing.gain = 0.0;
        Self::new(source, placing)
    }

    fn is_silent(&self) -> bool {
        self.gains == [0.0; 2] && self.wanted == [0.0; 2]
    }

    /// Adds the next frames to `out`; false once it has ended.
    fn add_to(&mut self, out: &mut [[f32; 2]], volume: f32) -> bool {
        for frame in out {
            let Some(levels) = self.source.next(self.pitch) else {
                return false;
            };
            for (side, level) in levels.into_iter().enumerate() {
                let gain = &mut self.gains[side];
                *gain = self.wanted[side].clamp(*gain - FADE, *gain + FADE);
                frame[side] += level * *gain * volume;
            }
        }
        true
    }
}

/// Plays any number of sounds, one line of speech and one song, at [`RATE`]. It starts with its volume
/// down.
#[derive(Default)]
pub(super) struct Mixer {
    /// Music glides to a new volume.
    pub volume: Volume,
    voices: Vec<Voice>,
    speech: Option<Voice>,
    /// Sounds that go on, and that wait while they are out of earshot.
    ambience: Vec<Voice>,
    song: Option<Voice>,
    /// Songs on their way out.
    fading: Vec<Voice>,
}

impl Mixer {
    /// Starts a sound.
    pub fn play(&mut self, source: Source, placing: Placing) {
        if self.voices.len() == MOST_VOICES {
            self.voices.remove(0);
        }
        self.voices.push(Voice::new(source, placing));
    }

    /// Fades the song out, and another in.
    pub fn change_song(&mut self, next: Option<Source>) {
        let last = std::mem::replace(&mut self.song, next.map(Voice::silent));
        self.fading.extend(last.map(|song| Voice {
            wanted: [0.0; 2],
            ..song
        }));
    }

    /// Cuts short whatever is being said.
    pub fn speak(&mut self, line: Option<Pcm>) {
        self.speech = line.map(|pcm| Voice::new(pcm.into(), Placing::PLAIN));
    }

    /// Replaces the sounds that go on. They are silent until they are placed.
    pub fn surround(&mut self, sounds: Vec<Source>) {
        self.ambience = sounds.into_iter().map(Voice::silent).collect();
    }

    pub fn place_ambience(&mut self, placings: &[Placing]) {
        for (voice, placing) in self.ambience.iter_mut().zip(placings) {
            voice.wanted = placing.gains();
        }
    }

    /// Writes the next frames, each level within ±1.
    pub fn fill(&mut self, out: &mut [[f32; 2]]) {
        out.fill([0.0; 2]);
        let Volume { music, effects } = self.volume;
        self.voices.retain_mut(|voice| voice.add_to(out, effects));
        self.speech.take_if(|voice| !voice.add_to(out, effects));
        let heard = self.ambience.iter_mut().filter(|voice| !voice.is_silent());
        for voice in heard.take(MOST_VOICES) {
            voice.add_to(out, effects);
        }
        self.song.take_if(|song| {
            song.wanted = [music; 2];
            !song.add_to(out, 1.0)
        });
        self.fading
            .retain_mut(|song| song.add_to(out, 1.0) && !song.is_silent());
        for level in out.as_flattened_mut() {
            let over = level.abs() - KNEE;
            if over > 0.0 {
                *level = (KNEE + (1.0 - KNEE) * (over / (1.0 - KNEE)).tanh()).copysign(*level);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loud() -> Mixer {
        Mixer {
            volume: Volume {
                music: 1.0,
                effects: 1.0,
            },
            ..Mixer::default()
        }
    }

    fn next(mixer: &mut Mixer, frames: usize) -> Vec<[f32; 2]> {
        let mut out = vec![[9.0; 2]; frames];
        mixer.fill(&mut out);
        out
    }

    #[test]
    fn a_supplied_sound_plays_at_its_own_rate_and_then_ends() {
        let mut mixer = loud();
        let pcm = Pcm::new([[0, 0], [16384, -8192]], RATE / 2);
        mixer.play(pcm.into(), Placing::PLAIN);
        let halfway = [0.25, -0.125];
        assert_eq!(
            next(&mut mixer, 5),
            [[0.0; 2], halfway, [0.5, -0.25], halfway, [0.0; 2]]
        );
        assert!(mixer.voices.is_empty());
    }

    #[test]
    fn a_loop_leaves_out_what_comes_before_its_start() {
        let mut mixer = loud();
        let pcm = Pcm::new([4096, 8192, 16384].map(|level| [level; 2]), RATE);
        mixer.play(pcm.looping_from(1).into(), Placing::PLAIN);
        let left: Vec<f32> = next(&mut mixer, 6).iter().map(|frame| frame[0]).collect();
        assert_eq!(left, [0.125, 0.25, 0.5, 0.25, 0.5, 0.25]);
    }

    #[test]
    fn a_crowd_of_loud_sounds_never_clips() {
        let mut mixer = loud();
        for _ in 0..100 {
            let pcm = Pcm::new([[i16::MAX, i16::MIN]; 4], RATE);
            mixer.play(pcm.into(), Placing::PLAIN);
        }
        assert_eq!(mixer.voices.len(), MOST_VOICES);
        assert_eq!(next(&mut mixer, 1), [[1.0, -1.0]]);
    }

    #[test]
    fn a_song_fades_out_without_a_click_and_is_then_dropped() {
        let mut mixer = loud();
        mixer.change_song(Some(Pcm::new([[16384; 2]], RATE).looping_from(0).into()));
        let mut heard = next(&mut mixer, 20_000);
        mixer.change_song(None);
        heard.extend(next(&mut mixer, 20_000));
        assert_eq!([heard[19_999], heard[39_999]], [[0.5; 2], [0.0; 2]]);
        assert!(
            heard
                .windows(2)
                .all(|pair| (pair[0][0] - pair[1][0]).abs() < 1e-4)
        );
        assert!(mixer.song.is_none() && mixer.fading.is_empty());
    }
}
