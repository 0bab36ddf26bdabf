//! Reads the notation of `tunes.txt` into notes.

use super::effects::Effect;
use super::instruments::Instrument;

/// What makes a note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// An instrument, and the note's number: 60 is middle C.
    Pitched(Instrument, i32),
    Drum(Effect),
}

/// One note of a score. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub source: Source,
    pub start: f32,
    pub length: f32,
    pub gain: f32,
    pub pan: f32,
}

/// A whole tune.
#[derive(Debug, Default)]
pub(super) struct Score {
    pub notes: Vec<Note>,
    pub seconds: f32,
}

#[derive(Clone, Copy)]
struct Chord {
    /// 0 for C.
    root: i32,
    /// Semitones over the root of its third, its fifth, and its seventh or octave.
    over: [i32; 3],
}

struct Bar<'a> {
    chords: Vec<Chord>,
    melody: Vec<&'a str>,
}

#[derive(Clone, Copy)]
enum Role {
    Bass(Instrument),
    Harmony(Instrument),
    Drums,
}

/// A tune's lines, as far as they have been read.
#[derive(Default)]
struct Parser<'a> {
    /// The length of a step, which is half a beat.
    step: f32,
    /// The share of a step by which every second one is late.
    swing: f32,
    backing: Vec<(Role, Vec<&'a str>)>,
    /// Each part's name and bars.
    parts: Vec<(&'a str, Vec<Bar<'a>>)>,
    score: Score,
}

impl Score {
    /// Reads the lines of one tune, or gives the first that makes no sense.
    pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Self, &'a str> {
        let mut parser = Parser::default();
        for line in lines {
            parser.read(line).ok_or(line)?;
        }
        Ok(parser.score)
    }
}

impl<'a> Parser<'a> {
    fn read(&mut self, line: &'a str) -> Option<()> {
        if let Some((chords, melody)) = line.split_once('|') {
            let (_, bars) = self.parts.last_mut()?;
            let chords = chords.split_whitespace().map(chord);
            bars.push(Bar {
                chords: chords.collect::<Option<_>>()?,
                melody: melody.split_whitespace().collect(),
            });
            return Some(());
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["tempo", beats] => self.step = 30.0 / beats.parse::<f32>().ok()?,
            ["swing", percent] => self.swing = percent.parse::<f32>().ok()? / 100.0,
            ["bass", name, ..] => self.back(Role::Bass(Instrument::named(name)?), &words[2..]),
            ["harmony", name, ..] => {
                self.back(Role::Harmony(Instrument::named(name)?), &words[2..])
            }
            ["drums", ..] => self.back(Role::Drums, &words[1..]),
            ["part", name] => self.parts.push((name, Vec::new())),
            ["play", part, ..] => self.play(part, &words[2..])?,
            _ => return None,
        }
        Some(())
    }

    fn back(&mut self, role: Role, pattern: &[&'a str]) {
        self.backing.push((role, pattern.to_vec()));
    }

    /// Adds a part to the score, with its melody on each of `leads`.
    fn play(&mut self, part: &str, leads: &[&str]) -> Option<()> {
        let (_, bars) = self.parts.iter().find(|(name, _)| *name == part)?;
        let patterns = self.backing.iter().map(|(_, pattern)| pattern);
        let mut lines = patterns.chain(bars.iter().map(|bar| &bar.melody));
        let steps = lines.next()?.len();
        if lines.any(|line| line.len() != steps) {
            return None;
        }
        let mut notes = Vec::new();
        let mut add = |source, (step, held): (usize, usize), gain: f32, pan| {
            let time = |step: usize| (step as f32 + (step % 2) as f32 * self.swing) * self.step;
            notes.push(Note {
                source,
                start: self.score.seconds + time(step),
                length: (held as f32 - 0.15) * self.step,
                gain: gain * if step % steps == 0 { 1.0 } else { 0.85 },
                pan,
            });
        };
        let melody: Vec<&str> = bars.iter().flat_map(|bar| bar.melody.clone()).collect();
        for (index, lead) in leads.iter().enumerate() {
            let name = lead.trim_end_matches(['\'', ',']);
            let octaves = lead.matches('\'').count() as i32 - lead.matches(',').count() as i32;
            let (gain, pan) = if index == 0 { (1.0, 0.1) } else { (0.45, -0.4) };
            for (when, word) in sounded(&melody) {
                let source = Source::Pitched(Instrument::named(name)?, pitch(word)? + 12 * octaves);
                add(source, when, gain, pan);
            }
        }
        for (index, (role, pattern)) in self.backing.iter().enumerate() {
            let pan = if index % 2 == 0 { 0.45 } else { -0.45 };
            for (when @ (step, _), word) in sounded(&pattern.repeat(bars.len())) {
                let chords = &bars[step / steps].chords;
                let chord = chords.get(step % steps * chords.len() / steps)?;
                match *role {
                    Role::Bass(bass) => {
                        add(Source::Pitched(bass, chord.tone(word, 40)?), when, 0.7, 0.0)
                    }
                    Role::Harmony(instrument) if word == "x" => {
                        for note in chord.voiced() {
                            add(Source::Pitched(instrument, note), when, 0.24, pan);
                        }
                    }
                    Role::Harmony(instrument) => {
                        let note = chord.tone(word, 53)?;
                        add(Source::Pitched(instrument, note), when, 0.36, pan);
                    }
                    Role::Drums => add(Source::Drum(drum(word)?), when, 1.0, pan / 2.0),
                }
            }
        }
        self.score.notes.append(&mut notes);
        self.score.seconds += melody.len() as f32 * self.step;
        Some(())
    }
}

/// Each word that starts a note, with its step and how many steps it is held.
fn sounded<'a>(line: &[&'a str]) -> impl Iterator<Item = ((usize, usize), &'a str)> {
    let starts = line
        .iter()
        .enumerate()
        .filter(|(_, word)| !["-", "."].contains(word));
    starts.map(|(step, word)| {
        let held = line[step + 1..].iter().take_while(|word| **word == "-");
        ((step, 1 + held.count()), *word)
    })
}

/// The semitones over C of the letter and sharp or flat that start `word`, and the rest of it.
fn letter(word: &str) -> Option<(i32, &str)> {
    let (first, rest) = word.split_at_checked(1)?;
    let natural = "c d ef g a b".find(&first.to_lowercase())? as i32;
    Some(match rest.split_at_checked(1) {
        Some(("#", rest)) => (natural + 1, rest),
        Some(("b", rest)) => (natural - 1, rest),
        _ => (natural, rest),
    })
}

fn pitch(word: &str) -> Option<i32> {
    let (semitones, octave) = letter(word)?;
    Some(semitones + 12 * (octave.parse::<i32>().ok()? + 1))
}

fn chord(word: &str) -> Option<Chord> {
    let (root, quality) = letter(word)?;
    let over = match quality {
        "" => [4, 7, 12],
        "m" => [3, 7, 12],
        "7" => [4, 7, 10],
        "m7" => [3, 7, 10],
        "maj7" => [4, 7, 11],
        _ => return None,
    };
    Some(Chord { root, over })
}

fn drum(word: &str) -> Option<Effect> {
    Some(match word {
        "k" => Effect::Kick,
        "b" => Effect::Brush,
        "s" => Effect::Shaker,
        "w" => Effect::Woodblock,
        _ => return None,
    })
}

impl Chord {
    /// One of its notes, with the root in the octave from `lowest` up.
    fn tone(&self, degree: &str, lowest: i32) -> Option<i32> {
        let [third, fifth, top] = self.over;
        let over = match degree {
            "5," => fifth - 12,
            "1" => 0,
            "3" => third,
            "5" => fifth,
            "8" => top,
            "10" => third + 12,
            _ => return None,
        };
        Some(lowest + (self.root - lowest).rem_euclid(12) + over)
    }

    /// Three of its notes within one octave, so that each chord lies close to the last.
    fn voiced(&self) -> [i32; 3] {
        self.over
            .map(|over| 57 + (self.root + over - 57).rem_euclid(12))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_becomes_its_melody_and_the_bass_of_its_chords() {
        let text = "tempo 60\nbass tuba 1 . 5 .\npart A\nC Bbm | a4 - bb4 .\nplay A flute'";
        let score = Score::read(text.lines()).unwrap();
        let heard = score.notes.iter().map(|note| match note.source {
            Source::Pitched(_, number) => (number, note.start, (note.length * 2.0).round()),
            Source::Drum(_) => unreachable!(),
        });
        let wanted = [
            (81, 0.0, 2.0),
            (82, 1.0, 1.0),
            (48, 0.0, 1.0),
            (53, 1.0, 1.0),
        ];
        assert_eq!(heard.collect::<Vec<_>>(), wanted);
        assert_eq!(score.seconds, 2.0);
    }

    #[test]
    fn a_short_bar_is_refused() {
        let text = "tempo 60\nbass tuba 1 . 5 .\npart A\nC | a4 - b4\nplay A flute";
        assert_eq!(Score::read(text.lines()).unwrap_err(), "play A flute");
    }
}
