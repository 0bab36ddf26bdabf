//! Checks that do more than run one program: calls into the SDK's own code, and the memory card.

use miette::{Result, ensure};
use psx_disc::MemoryCard;
use psx_math::Vec3;
use psx_oracle::{Config, Cpu, Image, Oracle, Reg};
use psx_pad::Script;

use super::Verdict;
use super::sheet::Pair;
use super::trial::play;

/// A check, and the names of the programs that it is given.
pub struct Scene {
    pub name: &'static str,
    pub programs: &'static [&'static str],
    pub run: fn(&[Image], &Config, &mut Verdict) -> Result<()>,
}

pub const SUITE: &str = "sdk";

pub const SCENES: [Scene; 3] = [
    Scene {
        name: "rsin",
        programs: &["PSYQ_cplusplus/tuto12.bin"],
        run: rsin,
    },
    Scene {
        name: "VectorNormal",
        programs: &["PS1Dev/Camera/main.exe"],
        run: vector_normal,
    },
    Scene {
        name: "memory card",
        programs: &[
            "PSYQ_Examples/memcardWrite.exe",
            "PSYQ_Examples/memcardRead.exe",
        ],
        run: card,
    },
];

impl Scene {
    /// Runs the check on the recompiler and, unless `quick`, on the interpreter.
    pub fn check(&self, images: &[Image], quick: bool, verdict: &mut Verdict) -> Result<()> {
        let mut config = Config::default();
        (self.run)(images, &config, verdict)?;
        if quick {
            return Ok(());
        }
        let mut second = Verdict::default();
        config.cpu = Cpu::Interpreter;
        (self.run)(images, &config, &mut second)?;
        for failure in second.failures {
            verdict.fail(format!("interpreted: {failure}"));
        }
        Ok(())
    }
}

fn started(image: &Image, config: &Config) -> Result<Oracle> {
    play(image, config, &Script::default(), 120, |_| {})
}

fn rsin(images: &[Image], config: &Config, verdict: &mut Verdict) -> Result<()> {
    const RSIN: u32 = 0x8001_2174;
    let mut psx = started(&images[0], config)?;
    let angles = -2 * 4096..=2 * 4096;
    for angle in angles.clone() {
        let theirs = psx.call(RSIN, &[angle as u32])? as i32;
        let ours = psx_math::sin(angle);
        ensure!(
            theirs == ours,
            "rsin({angle}) is {theirs}, but psx-math gives {ours}"
        );
    }
    verdict.pass(format!("equals psx-math on the angles {angles:?}"));
    Ok(())
}

fn vector_normal(images: &[Image], config: &Config, verdict: &mut Verdict) -> Result<()> {
    const VECTOR_NORMAL: u32 = 0x8001_0f68;
    const VECTORS: usize = 100_000;
    /// Memory that the program does not use.
    const INPUT: u32 = 0x8018_0000;
    const OUTPUT: u32 = INPUT + 16;
    /// Three squares of this still fit in 31 bits. The SDK traps on a sum that does not.
    const LARGEST: i32 = 26_754;

    let mut psx = started(&images[0], config)?;
    let mut random = fastrand::Rng::with_seed(1998);
    for _ in 0..VECTORS {
        let limit = LARGEST >> random.u32(..15);
        let [x, y, z] = [(); 3].map(|()| random.i32(-limit..=limit));
        psx.write(INPUT, [x, y, z])?;
        psx.call(VECTOR_NORMAL, &[INPUT, OUTPUT])?;
        let theirs: [i32; 3] = psx.read(OUTPUT)?;
        let ours = Vec3::new(x, y, z).normalized().to_array();
        ensure!(
            theirs == ours,
            "({x}, {y}, {z}) gives {theirs:?}, but psx-math gives {ours:?}"
        );
    }
    verdict.pass(format!("equals psx-math on {VECTORS} random vectors"));
    Ok(())
}

/// The writer has two faults of its own, which are made good here: it opens the file `test`
/// without making it, and asks to write 28 bytes, where the SDK takes only multiples of 128.
fn card(images: &[Image], config: &Config, verdict: &mut Verdict) -> Result<()> {
    const MEM_CARD_WRITE_DATA: u32 = 0x8001_f468;
    const BLANKS: u64 = 240;
    const PHRASE: &[u8] = b"I LOVE YOU SO MUCH LONG TIME";
    let holds_phrase = |bytes: &[u8]| memchr::memmem::find(bytes, PHRASE).is_some();
    let boot = |image: &Image, card: Option<&MemoryCard>| {
        let mut config = config.clone();
        config.cards[0] = card.cloned();
        Oracle::boot_with(image, &config)
    };
    let run = |image: &Image, card: Option<&MemoryCard>| {
        let mut psx = boot(image, card);
        psx.run_blanks(BLANKS).map(|_| psx)
    };

    let mut empty = MemoryCard::formatted();
    empty.create("test", 1)?;
    let mut writer = boot(&images[0], Some(&empty));
    writer.run_to(MEM_CARD_WRITE_DATA, BLANKS)?;
    writer.set_reg(Reg::A2, 128);
    writer.run_blanks(BLANKS)?;
    let file = writer.card(0).and_then(|card| card.read_file("test"));
    let is_written = file.is_some_and(|file| file.starts_with(PHRASE));
    verdict.check(
        is_written,
        "one example writes it",
        "the phrase is not on the card",
    );

    let reader = run(&images[1], writer.card(0))?;
    let control = run(&images[1], Some(&empty))?;
    let has_read = |psx: &Oracle| {
        psx.read_bytes(0x8001_0000, 0x1f_0000)
            .is_ok_and(holds_phrase)
    };
    let is_read = has_read(&reader) && !has_read(&control);
    verdict.check(is_read, "the other reads it", "the phrase is not read back");
    verdict.pairs.push(Pair {
        caption: "the card written (left) and read (right)".into(),
        ours: writer.screenshot(),
        theirs: Some(reader.screenshot()),
    });
    Ok(())
}
