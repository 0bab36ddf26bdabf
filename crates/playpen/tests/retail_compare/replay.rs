//! Discs whose executable is the stand-in program, with a table that the port itself has played.

use playpen_content::{Detail, Library};
use playpen_retail::Retail;
use playpen_sim::level::Place;
use playpen_sim::{Game, Level, Progress, Ticks};
use playpen_stand_in::{Poke, Press, StandIn, at};
use psx_disc::Disc;
use psx_math::{Heading, Vec3};
use psx_pad::{Pad, Script};

use crate::memory::{self, Memory};

pub const PROGRAM: &str = include_str!("stand_in.s");
const FIRST_ROUTINE: u32 = 0x8001_7c0c;
const TABLE: std::ops::Range<u32> = 0x8005_0000..0x8007_4000;
const GP: u32 = 0x800c_3e80;

#[derive(Clone)]
pub struct Replay {
    press: Press,
    pub level: Level,
    pub game: Game,
    /// The pad that the next frame acts on, which was given during the last.
    sampled: Pad,
    written: Memory,
    table: Vec<i32>,
}

impl Replay {
    /// A level as it is loaded, with a random state that is not the port's own.
    pub fn new(stand_in: &StandIn) -> Self {
        let mut press = stand_in.press();
        // Rules may name the hub, so it has to be on the list.
        press.files.entry(435).or_insert(vec![0]);
        let retail = Retail::new(press.disc()).unwrap();
        let level = retail
            .load_numbered(stand_in.level.number, Detail::Rules)
            .unwrap();
        let mut replay = Self {
            game: Game::new(&level, Progress::seeded(7)),
            press,
            level,
            sampled: Pad::IDLE,
            written: Memory::new(),
            table: Vec::new(),
        };
        replay.add_row();
        replay
    }

    /// The same once the boot's frames have passed.
    pub fn booted(stand_in: &StandIn) -> Self {
        let mut replay = Self::new(stand_in);
        replay.play("30 none");
        replay
    }

    pub fn play(&mut self, script: &str) -> &mut Self {
        let script: Script = script.replace(';', "\n").parse().unwrap();
        for frame in script.frames() {
            self.game.step(&self.level, self.sampled, Ticks::FRAME);
            self.add_row();
            self.sampled = frame.pad;
        }
        self
    }

    /// A put, and the frames that follow most. The table has no part in it: the profile must make its writes.
    pub fn put(&mut self, position: Vec3, heading: i32) -> &mut Self {
        let heading = Heading::new(heading);
        self.game.put(&self.level, Place { position, heading });
        self.written = memory::of(&self.level, &self.game);
        self.play("6 none; 1 r1; 4 none")
    }

    /// Adds a write to the last row.
    pub fn poke(&mut self, address: u32, size: u32, value: i64) -> &mut Self {
        self.table.pop();
        self.table
            .extend([size as i32, address as i32, value as i32, 0]);
        self
    }

    fn add_row(&mut self) {
        self.table.extend([self.sampled.buttons.0.into(), 0]);
        for (address, (size, value)) in memory::of(&self.level, &self.game) {
            if self.written.insert(address, (size, value)) != Some((size, value)) {
                self.poke(address, size, value);
            }
        }
    }

    pub fn disc(&self, program: &str) -> Disc {
        let program = psx_oracle::asm::assemble(FIRST_ROUTINE, program).unwrap();
        let (mut press, table) = (self.press.clone(), [&self.table[..], &[-1]].concat());
        assert!(4 * table.len() <= TABLE.len());
        press.text.put(at(FIRST_ROUTINE), program.bytes());
        press.text.words(at(TABLE.start), &table);
        press.text.words(at(GP), &[1024]);
        press.disc()
    }
}
