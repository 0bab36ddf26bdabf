//! Expected values are worked out from the formulas in psx-spx.

use psx_media::spu::{FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};

use super::*;
use crate::irq::Interrupts;

/// The fastest attack, and then full level for ever.
const HOLD: [u16; 2] = [0x000f, 0x1fc0];
const LOOP: u8 = FLAG_LOOP_START | FLAG_END | FLAG_REPEAT;
/// 0x4000 through the interpolator and the envelope.
const STEADY: i16 = 16_317;

#[derive(Clone, Default)]
struct Bench {
    spu: Spu,
    interrupts: Interrupts,
    now: Cycles,
}

impl Bench {
    fn listening() -> Self {
        let mut bench = Self::default();
        bench.spu.set_capture(true);
        bench
    }

    fn write(&mut self, offset: u32, values: &[u16]) {
        for (offset, &value) in (offset..).step_by(2).zip(values) {
            self.spu.write(
                offset,
                value,
                &mut Wires::new(self.now, &mut self.interrupts),
            );
        }
    }

    fn read(&mut self, offset: u32) -> u16 {
        self.spu
            .read(offset, &mut Wires::new(self.now, &mut self.interrupts))
    }

    fn control(&mut self, bits: u16) {
        self.write(SPUCNT, &[ENABLED | UNMUTED | bits]);
    }

    fn wait(&mut self, samples: u64) {
        self.now += Cycles(samples * SAMPLE);
        while self.spu.next_event() <= self.now {
            self.spu
                .run_event(&mut Wires::new(self.spu.next_event(), &mut self.interrupts));
        }
    }

    fn listen(&mut self, samples: u64) -> Vec<[i16; 2]> {
        self.wait(samples);
        self.read(ENDX);
        self.spu.take_samples()
    }

    fn samples_to_interrupt(&mut self) -> u64 {
        self.interrupts.status = 0;
        (1..2000)
            .find(|_| {
                self.wait(1);
                self.interrupts.is_raised(Irq::Spu)
            })
            .unwrap()
    }

    fn upload(&mut self, address: u16, words: &[u32]) {
        self.write(TRANSFER_ADDRESS, &[address]);
        self.spu
            .dma_write(words, &mut Wires::new(self.now, &mut self.interrupts));
    }

    fn download(&mut self, address: u16, halfwords: usize) -> Vec<i16> {
        let mut words = vec![0; halfwords / 2];
        self.write(TRANSFER_ADDRESS, &[address]);
        self.spu
            .dma_read(&mut words, &mut Wires::new(self.now, &mut self.interrupts));
        words
            .into_iter()
            .flat_map(|word| [word as i16, (word >> 16) as i16])
            .collect()
    }

    /// Keys a voice on, at 44,100 Hz, to blocks with these flags whose every sample is 0x4000.
    fn play(&mut self, voice: u32, flags: &[u8], adsr: [u16; 2]) {
        let start = 0x200 + 0x20 * voice as u16;
        let blocks = flags.iter().flat_map(|&flags| {
            [
                0x4444_0000 | u32::from(flags) << 8,
                0x4444_4444,
                0x4444_4444,
                0x4444_4444,
            ]
        });
        self.upload(start, &blocks.collect::<Vec<_>>());
        self.write(
            16 * voice,
            &[0x2000, 0x7000, 0x1000, start, adsr[0], adsr[1]],
        );
        self.write(KON + voice / 16 * 2, &[1 << (voice % 16)]);
    }

    fn levels(&mut self, samples: &[u64]) -> Vec<u16> {
        let level_after = |&samples| {
            self.wait(samples);
            self.read(VOICE_ADSR_VOLUME)
        };
        samples.iter().map(level_after).collect()
    }
}

#[test]
fn a_voice_sounds_at_its_two_volumes() {
    let mut bench = Bench::listening();
    bench.play(20, &[LOOP], HOLD);
    // A half on the left and minus a quarter on the right, and then the main volume of 0x7FFE.
    assert!(
        bench.listen(2000)[10..]
            .iter()
            .all(|&frame| frame == [STEADY / 2 - 1, -STEADY / 4 - 1])
    );
    bench.write(SPUCNT, &[ENABLED]);
    assert_eq!(bench.listen(5), [[0; 2]; 5]);
}

#[test]
fn the_envelope_goes_through_its_four_phases() {
    let mut bench = Bench::default();
    // Attack by 7 << 10; decay by a half to 0x2000; sustain down by 8 every fourth sample; release by 8 << 9.
    bench.play(0, &[LOOP], [0x0403, 0x4d02]);
    assert_eq!(
        bench.levels(&[1, 3, 1, 1, 1, 3, 1, 400]),
        [
            0x1c00,
            0x7000,
            0x7fff,
            0x3fff,
            0x1fff,
            0x1fff,
            0x1ff7,
            0x1ff7 - 800
        ]
    );
    bench.write(KOFF, &[1]);
    assert_eq!(bench.levels(&[1, 1, 100]), [0x0ff7 - 800, 0, 0]);
}

#[test]
fn an_exponential_attack_slows_to_a_quarter_near_the_top() {
    let mut bench = Bench::default();
    bench.play(0, &[LOOP], [0x840f, HOLD[1]]);
    assert_eq!(bench.levels(&[4, 1, 1]), [0x7000, 0x7700, 0x7e00]);
}

#[test]
fn a_volume_sweeps_from_where_it_was() {
    let mut bench = Bench::default();
    bench.write(VOICE_VOLUME_RIGHT, &[0x1000]);
    bench.write(VOICE_VOLUME_RIGHT, &[0x8000 | 11 << 2]);
    bench.wait(100);
    assert_eq!(bench.read(VOICE_CURRENT_VOLUMES + 2), 0x2000 + 700);
}

#[test]
fn a_sample_that_does_not_repeat_is_silenced_at_its_end() {
    let mut bench = Bench::listening();
    bench.play(17, &[0, FLAG_END], HOLD);
    bench.wait(55);
    assert_eq!(bench.read(ENDX + 2), 0);
    assert_eq!(
        bench.listen(100).iter().rposition(|&frame| frame != [0; 2]),
        Some(55)
    );
    assert_eq!(
        (
            bench.read(ENDX + 2),
            bench.read(16 * 17 + VOICE_ADSR_VOLUME)
        ),
        (2, 0)
    );
}

#[test]
fn a_voice_interrupts_at_the_sample_that_reaches_the_address_until_acknowledged() {
    let mut bench = Bench::default();
    bench.play(0, &[0, FLAG_LOOP_START, 0, FLAG_END | FLAG_REPEAT], HOLD);
    bench.write(VOICE_PITCH, &[0x2000]);
    bench.write(IRQ_ADDRESS, &[0x204]);
    bench.control(IRQ_ON);
    assert_eq!(
        (
            bench.samples_to_interrupt(),
            bench.read(SPUSTAT) & 0x40,
            bench.read(VOICE_REPEAT)
        ),
        (28, 0x40, 0x202)
    );
    bench.control(0);
    assert_eq!(bench.read(SPUSTAT) & 0x40, 0);
    bench.wait(14);
    bench.control(IRQ_ON);
    assert_eq!(bench.samples_to_interrupt(), 2 * 14);
}

/// DuckStation f23bcc0fa and 917fa5dd0, for Thousand Arms and The Misadventures of Tron Bonne.
#[test]
fn a_repeat_address_written_after_the_first_block_outlasts_the_samples_flag_until_key_on() {
    for (written_after, expected) in [(5, 0x204), (30, 0x4000)] {
        let mut bench = Bench::default();
        bench.play(0, &[0, 0, FLAG_LOOP_START, 0, 0], HOLD);
        bench.wait(written_after);
        bench.write(VOICE_REPEAT, &[0x4000]);
        bench.wait(60);
        assert_eq!(bench.read(VOICE_REPEAT), expected);
        bench.write(KON, &[1]);
        bench.wait(60);
        assert_eq!(bench.read(VOICE_REPEAT), 0x204);
    }
}

/// DuckStation 9959440a3, for Valkyrie Profile.
#[test]
fn start_and_repeat_addresses_are_used_to_sixteen_bytes() {
    let [even, odd] = [0x200, 0x201].map(|address| {
        let mut bench = Bench::listening();
        bench.play(0, &[FLAG_END | FLAG_REPEAT], HOLD);
        bench.write(VOICE_START, &[address]);
        bench.write(VOICE_REPEAT, &[address]);
        bench.write(KON, &[1]);
        bench.listen(100)
    });
    assert!(even == odd && even[99] != [0; 2]);
}

/// DuckStation 73f652145, for NASCAR 2001.
#[test]
fn arming_the_interrupt_on_the_block_that_a_voice_is_in_raises_it() {
    let mut bench = Bench::default();
    bench.play(0, &[0, 0, 0], HOLD);
    bench.wait(30);
    bench.write(IRQ_ADDRESS, &[0x202]);
    assert!(!bench.interrupts.is_raised(Irq::Spu));
    bench.control(IRQ_ON);
    assert!(bench.interrupts.is_raised(Irq::Spu));
}

/// DuckStation f9f944701, for Motor Toon Grand Prix.
#[test]
fn the_end_of_a_sample_does_not_silence_a_noise_voice() {
    for mut bench in [Bench::default(), Bench::listening()] {
        bench.write(NON, &[1]);
        bench.play(0, &[FLAG_END], HOLD);
        assert_eq!(bench.levels(&[100]), [0x7fff]);
    }
}

#[test]
fn a_voice_bends_the_pitch_of_the_next() {
    let mut bench = Bench::default();
    bench.play(4, &[LOOP], HOLD);
    bench.wait(10);
    bench.write(PMON, &[1 << 5]);
    bench.play(5, &[0, 0, 0, LOOP], HOLD);
    bench.write(IRQ_ADDRESS, &[0x2a6]);
    bench.control(IRQ_ON);
    // 84 samples at just under one and a half times the speed.
    assert_eq!(bench.samples_to_interrupt(), 57);
}

#[test]
fn the_capture_buffers_hold_the_drive_and_two_voices_and_can_interrupt() {
    let mut bench = Bench::default();
    bench.play(3, &[LOOP], HOLD);
    bench.spu.play_cd(
        [[1, 2], [3, 4]],
        &mut Wires::new(bench.now, &mut bench.interrupts),
    );
    bench.write(IRQ_ADDRESS, &[0x80 + 75]);
    bench.control(IRQ_ON);
    assert_eq!(
        (bench.samples_to_interrupt(), bench.read(SPUSTAT) >> 11),
        (301, 1)
    );
    assert_eq!(
        [0, 0x80, 0x104, 0x184].map(|address| bench.download(address, 4)),
        [[1, 3, 0, 0], [2, 4, 0, 0], [0; 4], [STEADY; 4]]
    );
}

#[test]
fn noise_takes_the_place_of_a_voices_sample() {
    let mut bench = Bench::default();
    bench.play(1, &[LOOP], HOLD);
    bench.write(NON, &[2]);
    bench.control(15 << 10);
    bench.wait(16);
    // Ones are shifted in until bit 10 is set. The envelope takes one from each.
    assert_eq!(
        bench.download(0x102, 6),
        [0x1fe, 0x3fe, 0x7fe, 0xffd, 0x1ffc, 0x3ff9]
    );
}

#[test]
fn a_manual_write_waits_for_its_mode_and_the_status_follows_the_control() {
    let mut bench = Bench::default();
    bench.write(TRANSFER_ADDRESS, &[0x300, 7]);
    bench.write(TRANSFER_FIFO, &[8]);
    assert_eq!(bench.spu.mixer.ram.get(0xc00), 0);
    bench.control(MANUAL_WRITE | CD_ON);
    assert_eq!(
        (bench.read(SPUSTAT), bench.download(0x300, 2)),
        (0x11, vec![7, 8])
    );
}

#[test]
fn the_delay_setting_echoes_each_side_once() {
    let mut bench = Bench::listening();
    let mut delay = [0; 32];
    delay[..4].copy_from_slice(&[1, 1, 0x7fff, 0x7fff]);
    delay[10..18].copy_from_slice(&[0x1fff, 0x0fff, 0x1005, 5, 0, 0, 0x1005, 5]);
    delay[26..].copy_from_slice(&[0x1004, 0x1002, 4, 2, 0x8000, 0x8000]);
    bench.write(REVERB, &delay);
    bench.write(M_BASE, &[0xcff8]);
    bench.write(REVERB_VOLUME, &[0x4000, 0x2000]);
    bench.write(CD_VOLUME, &[0x7fff; 2]);
    bench.control(CD_ON | CD_REVERB | REVERB_ON);
    let pulse = (0..=40).map(|index: i16| [400 * (20 - (index - 20).abs()); 2]);
    bench
        .spu
        .play_cd(pulse, &mut Wires::new(bench.now, &mut bench.interrupts));
    let sound = bench.listen(70_000);
    for (side, size) in [(0, -4000), (1, -2000)] {
        let (at, least) = sound
            .iter()
            .map(|frame| frame[side])
            .enumerate()
            .min_by_key(|&(_, sample)| sample)
            .unwrap();
        // The delay line, a step of each all-pass filter, and 19 samples for each change of rate.
        assert_eq!(at, 20 + 8 * (0x1fff - 0x1005 + 2) + 38);
        assert!((size..size / 20 * 19).contains(&least), "{least}");
        assert!(sound[at + 60..].iter().all(|frame| frame[side].abs() < 3));
    }
}

/// Plays random samples under random registers. With `polls`, each wait is made in steps of one sample.
fn jam(mut bench: Bench, seed: u64, polls: bool) -> Bench {
    let mut random = fastrand::Rng::with_seed(seed);
    let block = |_| {
        [
            random.u32(..) & if random.u8(..8) == 0 { !0 } else { !0x700 },
            random.u32(..),
            random.u32(..),
            random.u32(..),
        ]
    };
    bench.upload(
        0x200,
        (0..2048).map(block).collect::<Vec<_>>().as_flattened(),
    );
    bench.write(M_BASE, &[0xf000]);
    for voice in 0..24 {
        bench.play(voice, &[LOOP], HOLD);
    }
    for _ in 0..300 {
        let voice = 16 * random.u32(..24);
        match random.u8(..8) {
            0..3 => bench.write(voice, &[0, 0, 0].map(|_| random.u16(..))),
            3 => bench.write(
                voice + VOICE_START,
                &[
                    random.u16(0x200..0x1000),
                    random.u16(..) & 0x9fff,
                    random.u16(..),
                ],
            ),
            4 => bench.write(random.u32(0..16) * 2 + MAIN_VOLUME, &[random.u16(..)]),
            5 => bench.write(REVERB, &[0; 32].map(|_| random.u16(..))),
            6 => bench.write(IRQ_ADDRESS, &[random.u16(..0x1000)]),
            _ => bench.control(random.u16(..)),
        }
        let samples = random.u64(..200);
        for step in if polls {
            vec![1; samples as usize]
        } else {
            vec![samples]
        } {
            bench.wait(step);
            bench.read(ENDX);
        }
    }
    bench
}

#[test]
fn the_state_is_the_same_whether_or_not_anybody_listens() {
    for seed in 0..6 {
        let [mut heard, unheard] =
            [Bench::listening(), Bench::default()].map(|bench| jam(bench, seed, false));
        assert!(
            heard
                .spu
                .take_samples()
                .iter()
                .filter(|&&frame| frame != [0; 2])
                .count()
                > 10_000
        );
        assert!(
            postcard::to_allocvec(&heard.spu).unwrap()
                == postcard::to_allocvec(&unheard.spu).unwrap(),
            "seed {seed}"
        );
    }
}

#[test]
fn batches_sound_the_same_as_single_samples() {
    for seed in 0..3 {
        let [batched, single] =
            [false, true].map(|polls| jam(Bench::listening(), seed, polls).spu.take_samples());
        assert_eq!(
            batched.iter().zip(&single).position(|(a, b)| a != b),
            None,
            "seed {seed}"
        );
    }
}

#[test]
fn random_accesses_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bench = jam(Bench::listening(), 1, false);
    for _ in 0..20_000 {
        let value = [random.u16(..), 0, 0x7fff, 0x8000, 0xffff][random.usize(..5)];
        bench.write(2 * random.u32(..0x200), &[value]);
        bench.read(2 * random.u32(..0x200));
        bench.wait(random.u64(..8));
        assert!(bench.spu.next_event() > bench.now);
    }
}

/// The checksum is our own. No recording of a console stands behind it, so it only shows a change.
#[test]
fn random_voices_through_a_random_reverb_give_the_recorded_sound() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bench = Bench::listening();
    let mut noise =
        |count, mask| -> Vec<u16> { (0..count).map(|_| random.u16(..) & mask).collect() };
    bench.write(REVERB, &noise(32, 0x87ff));
    bench.write(MAIN_VOLUME, &[0x1000; 4]);
    bench.write(M_BASE, &[0x8000]);
    bench.write(EON, &[0x5555, 0x55]);
    bench.write(PMON, &[0x1010, 0x10]);
    bench.control(REVERB_ON);
    let mut sound = Vec::new();
    for voice in (0..24).cycle().take(96) {
        bench.play(voice, &[FLAG_LOOP_START, FLAG_END | FLAG_REPEAT], HOLD);
        let halves = noise(8, !0);
        let samples: Vec<u32> = halves
            .chunks(2)
            .map(|two| u32::from(two[0]) | u32::from(two[1]) << 16)
            .collect();
        let header = samples[0] & 0xffff_003f | u32::from(FLAG_LOOP_START) << 8;
        bench.upload(
            0x200 + 0x20 * voice as u16,
            &[&[header], &samples[1..]].concat(),
        );
        bench.write(16 * voice, &noise(3, 0x9fff));
        bench.write(16 * voice + VOICE_ADSR_LOW, &noise(2, 0xbfff));
        bench.write(KOFF, &noise(1, 0x0841));
        sound.extend(bench.listen(500));
    }
    assert!(sound.iter().filter(|[left, _]| *left != 0).count() > 40_000);
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&sound)),
        0xf79e_601d_4a85_8657
    );
}
