//! What a player hears of a disc: the game is played by its keys, and the mixer's samples are measured.

use std::sync::Arc;
use std::time::Duration;

use playpen_app::input::{Input, Key};
use playpen_app::sound::{Effect, Output, Speaker};
use playpen_app::{Kept, Request, Shell, Start};
use playpen_sim::level::{Behaviour, Bounds, Hinge, Prize, Shape, Slide, SlideControl};
use playpen_stand_in::sound::{ORGAN, PEAK, tone};
use playpen_stand_in::{Poke, Press, StandIn, at, middle};
use psx_math::{Heading, Vec3};

use super::songs::{height, pitch};
use crate::Retail;

/// The pitches of the lines of speech.
const LINES: [f64; 3] = [1000.0, 1300.0, 1700.0];

struct Listener {
    shell: Shell,
    speaker: Speaker,
    output: Output,
    /// Each step's sound.
    heard: Vec<Vec<[f32; 2]>>,
    built_in: Vec<Effect>,
    reports: Vec<String>,
}

impl Listener {
    fn new(retail: Retail, start: Start) -> Self {
        let mut kept = Kept::default();
        (kept.settings.music, kept.settings.sounds) = (100, 100);
        let (speaker, output) = Speaker::new();
        Self {
            shell: Shell::new(Arc::new(retail), start, kept, false).unwrap(),
            speaker,
            output,
            heard: Vec::new(),
            built_in: Vec::new(),
            reports: Vec::new(),
        }
    }

    /// In a disc's first level, with any card put away.
    fn playing(retail: Retail) -> Self {
        let name = playpen_content::Library::levels(&retail)[0].name.clone();
        let mut listener = Self::new(retail, Start::Level(name));
        listener.wait(12);
        if listener.shell.page().is_some() {
            listener.hold(Key::Enter, 1);
        }
        listener
    }

    fn wait(&mut self, steps: usize) {
        for _ in 0..steps {
            self.shell.advance(Duration::from_nanos(33_333_334));
            for request in self.shell.take_requests() {
                match request {
                    Request::Play(effect, _) => self.built_in.push(effect),
                    Request::Report(error) => self.reports.push(error.cause().into()),
                    other => self.speaker.play(&other),
                }
            }
            self.speaker.follow(&self.shell);
            let mut frames = vec![[0.0; 2]; 1470];
            self.output.fill(&mut frames);
            self.heard.push(frames);
        }
    }

    fn hold(&mut self, key: Key, steps: usize) {
        self.shell.input(Input::Press(key.into()));
        self.wait(steps);
        self.shell.input(Input::Release(key.into()));
    }

    /// Runs along the row of rooms as far as `x`.
    fn run_past(&mut self, x: i32) {
        let limit = self.heard.len() + 600;
        self.shell.input(Input::Press(Key::ArrowUp.into()));
        while self.shell.run().game().player().position().x < x {
            assert!(self.heard.len() < limit, "something is in the way");
            self.wait(1);
        }
        self.shell.input(Input::Release(Key::ArrowUp.into()));
    }

    /// The level of a frequency in the last four steps, in hundredths of a test wave's.
    fn level(&self, hertz: f64) -> [u32; 2] {
        let last = self.heard[self.heard.len() - 4..].concat();
        height(&last, hertz).map(|it| (100.0 * it * 32_768.0 / PEAK).round() as u32)
    }

    /// For how many steps each stretch of a frequency has lasted.
    fn stretches(&self, hertz: f64) -> Vec<usize> {
        let loud = |step: &Vec<[f32; 2]>| height(step, hertz).iter().sum::<f64>() > 0.2;
        let steps: Vec<_> = self.heard.iter().map(loud).collect();
        let runs = steps.split(|it| !it).map(<[bool]>::len);
        runs.filter(|it| *it > 0).collect()
    }
}

/// A level in which the player faces along the row of rooms.
fn row(number: u8) -> StandIn {
    let mut level = StandIn::new(number, 1);
    level.level.start.heading = Heading::new(1024);
    level
}

/// Songs 0 and 1 hold notes 48 and 55. Effect n is note 70 + n, and looping sound 0 is note 64. Line 5
/// is said once, line 6 may be repeated, and line 7 is refused.
fn with_sound(level: &StandIn) -> Press {
    let (mut press, number) = (level.press(), level.level.number.0);
    press.bank(109, &[vec![tone(1, [0, 127], ORGAN)]]);
    press.bank(151, &[vec![tone(2, [0, 0], ORGAN), tone(1, [0, 0], ORGAN)]]);
    let songs = [48, 55].map(|note| [0, 0x90, note, 127, 0xff, 0x7f, 0xff, 0x2f, 0]);
    press.sound_set(Some(number), &[&songs[0], &songs[1]], 1);
    press.sound_set(None, &[&songs[0], &songs[1]], 0);
    for effect in 1..10 {
        press
            .text
            .put(at(0x800b_84fc) + 3 * effect, &[0, 0, 70 + effect as u8]);
    }
    let table = at(0x800b_847c) + 4 * usize::from(number);
    press.text.words(table, &[0x8002_0000_u32 as i32]);
    press.text.shorts(at(0x8002_0000), &[0, 1, 64]);
    press.speech(
        number,
        &[(5, LINES[0]), (0x2006, LINES[1]), (0x1007, LINES[2])],
    );
    press
}

fn give_room(press: &mut Press, room: i32, sound: i32) {
    press.place(3, &[6, room, sound << 24]);
}

fn give_type(press: &mut Press, kind: usize, first: i32, second: i32) {
    let types = press.files.get_mut(&239).unwrap();
    types.shorts(56 * kind + 0x24, &[first]);
    types.shorts(56 * kind + 0x2e, &[second]);
}

fn listen(press: &Press) -> Listener {
    Listener::playing(super::open(press))
}

#[test]
fn a_room_changes_the_song_and_one_that_asks_for_the_same_lets_it_go_on() {
    let mut press = with_sound(&row(3));
    for (room, song) in [(0, 1), (1, 1), (2, 2)] {
        give_room(&mut press, room, song);
    }
    let mut listener = listen(&press);
    listener.wait(10);
    assert_eq!(listener.level(pitch(48)), [50, 50]);
    listener.run_past(middle(2).x);
    listener.wait(15);
    assert_eq!(
        [48, 55].map(|it| listener.level(pitch(it))),
        [[0, 0], [50, 50]]
    );
    assert_eq!(listener.stretches(pitch(48)).len(), 1);
    assert!(listener.reports.is_empty() && listener.built_in.contains(&Effect::Step));
}

#[test]
fn the_title_and_a_golf_hole_have_a_song_at_once_and_other_levels_none() {
    let mut title = Listener::new(super::open(&with_sound(&row(1))), Start::Title);
    let [mut golf, mut other] = [23, 3].map(|it| listen(&with_sound(&row(it))));
    for listener in [&mut title, &mut golf, &mut other] {
        listener.wait(20);
    }
    assert_eq!(
        [title.level(pitch(48)), golf.level(pitch(55))],
        [[50; 2]; 2]
    );
    assert!(other.heard.concat().iter().all(|it| *it == [0.0; 2]));
}

#[test]
fn a_collectible_and_a_proximity_sound_play_their_types_effects() {
    let mut level = row(3);
    // Objects that are never made, and copies, must not put the others' sounds out of step.
    level.add(382, Behaviour::Prop, 9);
    level.scattered(200, 20..23, true);
    level.add(201, Behaviour::Collectible(Prize::Token), 1);
    level.add(202, Behaviour::Beacon, 2).position.z += 1000;
    level.level.templates[3].trigger_radius = 2000;
    let mut press = with_sound(&level);
    give_type(&mut press, 201, 2, 0);
    give_type(&mut press, 202, 5, 0);
    let mut listener = listen(&press);
    listener.run_past(middle(1).x + 3000);
    // An octave up, the sample lasts 5600 frames.
    assert_eq!(
        [72, 75].map(|it| listener.stretches(pitch(it))),
        [vec![4], vec![]]
    );
    assert!(!listener.built_in.contains(&Effect::Token));
    listener.run_past(middle(3).x);
    assert_eq!(listener.stretches(pitch(75)), [3]);
}

#[test]
fn a_hinged_door_has_a_sound_for_each_end_of_its_swing_and_a_sliding_one_a_line() {
    let hinge = Hinge {
        rate: 512,
        open: 1024,
        two_way: true,
    };
    let slide = Slide {
        step: Vec3::new(40, 0, 0),
        shut: 0,
        open: -2048,
        control: SlideControl::Used,
    };
    let doors = [
        (Behaviour::HingedDoor(hinge), pitch(75), 3),
        (Behaviour::SlidingDoor(slide), LINES[0], 26),
    ];
    for (door, second, steps) in doors {
        let mut level = row(3);
        level.add(200, door, 0).position.x += 900;
        level.level.templates[0].shape = Shape::new(vec![Bounds::cube(200)]);
        let mut press = with_sound(&level);
        give_type(&mut press, 200, 2, 5);
        let mut listener = listen(&press);
        listener.wait(5);
        listener.hold(Key::KeyE, 2);
        listener.wait(120);
        assert_eq!(
            [pitch(72), second].map(|it| listener.stretches(it)),
            [[4], [steps]]
        );
    }
}

#[test]
fn a_looping_sound_fades_with_distance_and_waits_in_the_pause() {
    let mut press = with_sound(&row(3));
    // It is 4096 ahead, which counts as 1024: half way from near to far.
    let Vec3 { x, y, z } = middle(0);
    press.place(3, &[3, 0, x + 4096, y, z, 0, 48, 2000, 127]);
    let mut listener = listen(&press);
    listener.wait(60);
    assert_eq!(listener.level(pitch(64)), [50, 50]);
    listener.hold(Key::Escape, 20);
    assert_eq!(listener.level(pitch(64)), [0, 0]);
    listener.hold(Key::Escape, 20);
    assert_eq!(listener.level(pitch(64)), [50, 50]);
    listener.run_past(middle(2).x);
    listener.wait(20);
    assert_eq!(listener.level(pitch(64)), [0, 0]);
}

/// Eight mono sectors last 25.6 steps.
#[test]
fn a_rooms_line_is_said_once_again_or_never_by_its_flags() {
    let mut press = with_sound(&row(3));
    for (room, line) in [(1, 5), (2, 6), (3, 7), (4, 5), (5, 6)] {
        give_room(&mut press, room, line);
    }
    let mut listener = listen(&press);
    listener.run_past(middle(6).x);
    assert_eq!(
        LINES.map(|it| listener.stretches(it)),
        [vec![26], vec![26, 26], vec![]]
    );
}

#[test]
fn an_object_speaks_only_in_its_own_room_and_not_over_another_line() {
    let mut level = row(3);
    for kind in [200, 201] {
        level.add(kind, Behaviour::Spinner([0; 3]), 1).position.z += 2000;
    }
    let mut press = with_sound(&level);
    let file = press.files.get_mut(&405).unwrap();
    file.shorts(4 + 96 + 0x4c, &[5]);
    file.shorts(4 + 2 * 96 + 0x4c, &[6]);
    let mut listener = listen(&press);
    listener.run_past(7500);
    assert_eq!(listener.stretches(LINES[0]), [0; 0]);
    listener.run_past(middle(2).x);
    assert_eq!(
        [0, 1].map(|it| listener.stretches(LINES[it])),
        [vec![26], vec![]]
    );
}

#[test]
fn a_damaged_bank_is_reported_and_costs_only_its_own_sounds() {
    let mut level = row(3);
    level.add(201, Behaviour::Collectible(Prize::Token), 1);
    let mut press = with_sound(&level);
    give_type(&mut press, 201, 2, 0);
    give_room(&mut press, 0, 1);
    press.files.get_mut(&151).unwrap().truncate(300);
    let mut listener = listen(&press);
    listener.run_past(middle(2).x);
    let report = "file 151 (VB) at offset 0x100: 6400 bytes are needed, and 44 are there";
    assert_eq!(listener.reports, [report]);
    assert!(listener.built_in.contains(&Effect::Token) && listener.level(pitch(48)) == [50; 2]);
}

#[test]
fn a_2048_byte_image_has_its_songs_and_no_speech() {
    let mut press = with_sound(&row(3));
    give_room(&mut press, 0, 1);
    give_room(&mut press, 1, 5);
    let folder = tempfile::tempdir().unwrap();
    let retail = super::open_cooked(&press, folder.path());
    let skipped = retail
        .export(&folder.path().join("out"), false)
        .unwrap()
        .skipped;
    assert!(matches!(&skipped[..], [only] if only.cause().contains("cannot hold speech")));
    let mut listener = Listener::playing(retail);
    listener.run_past(middle(2).x);
    assert!(listener.stretches(LINES[0]).is_empty() && listener.reports.is_empty());
    assert_eq!(listener.level(pitch(48)), [50; 2]);
}
