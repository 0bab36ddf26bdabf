//! The expected bytes are those that psx-spx lists for each exchange.

use psx_pad::{Buttons, Stick};

use super::*;
use crate::irq::Interrupts;

#[derive(Default)]
struct Bench {
    sio: Sio,
    interrupts: Interrupts,
    now: Cycles,
}

impl Bench {
    fn with(controller: Controller, pad: Pad) -> Self {
        let mut bench = Self::default();
        bench.sio.plug(0, controller);
        bench.sio.set_pad(0, pad);
        bench.sio.insert_card(0, Some(MemoryCard::formatted()));
        bench.write(MODE, 0x0d);
        bench.write(BAUD, 0x88);
        bench
    }

    fn write(&mut self, offset: u32, value: u16) {
        self.sio.write(
            offset,
            value,
            &mut Wires::new(self.now, &mut self.interrupts),
        );
    }

    fn read(&mut self, offset: u32) -> u32 {
        self.sio
            .read(offset, &mut Wires::new(self.now, &mut self.interrupts))
    }

    fn wait(&mut self, cycles: u64) {
        self.now += Cycles(cycles);
        while self.sio.next_event() <= self.now {
            self.sio
                .run_event(&mut Wires::new(self.sio.next_event(), &mut self.interrupts));
        }
    }

    /// Sends `bytes`, and zeros after them, for as long as each is acknowledged.
    fn exchange_on(&mut self, port: u16, bytes: &[u8]) -> Vec<u8> {
        let mut replies = Vec::new();
        loop {
            self.interrupts.status = 0;
            self.write(CONTROL, TRANSMIT | SELECT | IRQ_ON_ACK | ACKNOWLEDGE | port);
            self.write(DATA, bytes.get(replies.len()).copied().unwrap_or(0).into());
            self.wait(40_000);
            replies.push(self.read(DATA) as u8);
            if !self.interrupts.is_raised(Irq::Controller) {
                self.write(CONTROL, 0);
                return replies;
            }
        }
    }

    fn exchange(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.exchange_on(0, bytes)
    }
}

fn held() -> Pad {
    Pad {
        buttons: Buttons::UP | Buttons::CROSS | Buttons::L3,
        stick: Stick { x: 1, y: 2 },
        right_stick: Stick { x: 3, y: 4 },
    }
}

#[test]
fn a_digital_pad_gives_two_bytes_of_buttons_and_refuses_other_commands() {
    let mut bench = Bench::with(Controller::Digital, held());
    assert_eq!(bench.exchange(&[1, 0x42]), [0xff, 0x41, 0x5a, 0xef, 0xbf]);
    assert_eq!(bench.exchange(&[1, 0x43, 0, 1]), [0xff, 0x41]);
    assert_eq!(
        (bench.sio.poll(0, &[]), bench.sio.poll(1, &[])),
        (Some(vec![0x41, 0xef, 0xbf]), None)
    );
}

#[test]
fn an_empty_port_never_acknowledges() {
    let mut bench = Bench::with(Controller::Digital, held());
    assert_eq!(bench.exchange_on(SECOND_PORT, &[1, 0x42]), [0xff]);
    assert_eq!(bench.exchange_on(SECOND_PORT, &[0x81, b'R']), [0xff]);
}

#[test]
fn the_acknowledgement_comes_after_the_driver_has_read_the_byte_and_cleared_the_interrupt() {
    let mut bench = Bench::with(Controller::Digital, held());
    bench.write(CONTROL, TRANSMIT | SELECT | IRQ_ON_ACK);
    bench.write(DATA, 1);
    bench.wait(8 * 0x88 - 1);
    assert_eq!(bench.read(STATUS), 0b001);
    bench.wait(1);
    assert_eq!((bench.read(STATUS), bench.read(DATA)), (0b111, 0xff));
    bench.wait(399);
    assert!(!bench.interrupts.is_raised(Irq::Controller));
    bench.wait(1);
    assert!(bench.interrupts.is_raised(Irq::Controller));
    assert_eq!(bench.read(STATUS), 0x285);
    bench.wait((bench.sio.steady_until(STATUS, bench.now) - bench.now).0);
    assert_eq!(bench.read(STATUS), 0x205);
}

#[test]
fn a_dualshock_gives_its_sticks_right_first() {
    let mut bench = Bench::with(Controller::DualShock, held());
    assert_eq!(
        bench.exchange(&[1, 0x42]),
        [0xff, 0x73, 0x5a, 0xed, 0xbf, 3, 4, 1, 2]
    );
}

#[test]
fn a_dualshock_describes_itself_and_changes_mode_only_while_configured() {
    let mut bench = Bench::with(Controller::Analog, Pad::IDLE);
    assert_eq!(bench.exchange(&[1, 0x44, 0, 0]), [0xff, 0x73]);
    assert_eq!(bench.exchange(&[1, 0x43, 0, 1])[1..4], [0x73, 0x5a, 0xff]);
    let mut ask = |command: u8, parameters: &[u8]| {
        let reply = bench.exchange(&[&[1, command, 0], parameters].concat());
        assert_eq!(reply[..3], [0xff, 0xf3, 0x5a]);
        reply[3..].to_vec()
    };
    assert_eq!(ask(0x45, &[]), [1, 2, 1, 2, 1, 0]);
    assert_eq!(ask(0x46, &[1]), [0, 0, 1, 1, 1, 0x14]);
    assert_eq!(ask(0x47, &[]), [0, 0, 2, 0, 1, 0]);
    assert_eq!(ask(0x4c, &[1]), [0, 0, 0, 7, 0, 0]);
    assert_eq!(ask(0x4d, &[0, 1, 0xff, 0xff, 0xff, 0xff]), [0xff; 6]);
    assert_eq!(ask(0x4d, &[]), [0, 1, 0xff, 0xff, 0xff, 0xff]);
    assert_eq!(ask(0x44, &[0, 3]), [0; 6]);
    assert_eq!(ask(0x43, &[0]), [0; 6]);
    assert_eq!(bench.exchange(&[1, 0x42]), [0xff, 0x41, 0x5a, 0xff, 0xff]);
}

/// psx-spx, "Analog Mode Note".
#[test]
fn a_dualshock_starts_digital_and_its_analog_button_changes_that_unless_locked() {
    let mut bench = Bench::with(Controller::DualShock, Buttons::CROSS.into());
    let id_after_press = |bench: &mut Bench| {
        bench.sio.press_analog(0);
        bench.exchange(&[1, 0x42])[1]
    };
    assert_eq!(bench.exchange(&[1, 0x42]), [0xff, 0x41, 0x5a, 0xff, 0xbf]);
    assert_eq!([(); 2].map(|()| id_after_press(&mut bench)), [0x73, 0x41]);
    bench.sio.set_pad(0, held());
    assert_eq!(
        bench.exchange(&[1, 0x42])[1],
        0x41,
        "a mode has been chosen"
    );
    for bytes in [&[1, 0x43, 0, 1][..], &[1, 0x44, 0, 1, 3], &[1, 0x43, 0, 0]] {
        bench.exchange(bytes);
    }
    assert_eq!(id_after_press(&mut bench), 0x73);
}

#[test]
fn until_a_mode_is_chosen_a_dualshock_is_analog_only_while_a_stick_is_moved() {
    let mut bench = Bench::with(Controller::DualShock, held());
    assert_eq!(bench.exchange(&[1, 0x42])[1], 0x73);
    bench.sio.set_pad(0, Buttons::CROSS.into());
    assert_eq!(bench.exchange(&[1, 0x42])[1], 0x41);
}

/// psx-spx, "Vibration/Rumble Control".
#[test]
fn the_motors_follow_the_bytes_of_a_read() {
    let mut bench = Bench::with(Controller::Analog, Pad::IDLE);
    bench.exchange(&[1, 0x42, 0, 0x40, 1]);
    assert_eq!(bench.sio.rumble(0), [1, 0]);
    for bytes in [
        &[1, 0x43, 0, 1][..],
        &[1, 0x4d, 0, 0, 1, 0xff, 0xff, 0xff, 0xff],
        &[1, 0x43, 0, 0],
    ] {
        bench.exchange(bytes);
    }
    bench.sio.poll(0, &[0, 200]);
    assert_eq!(bench.sio.rumble(0), [0, 200]);
}

#[test]
fn a_frame_written_to_a_card_reads_back_and_clears_its_new_flag() {
    let mut bench = Bench::with(Controller::None, Pad::IDLE);
    let frame: Vec<u8> = (1..=128).collect();
    let sum = 0x01 ^ 0x23 ^ 128;
    let written = bench.exchange(&[&[0x81, b'W', 0, 0, 0x01, 0x23], &frame[..], &[sum]].concat());
    assert_eq!(
        (&written[..4], &written[135..]),
        (&[0xff, 0x08, 0x5a, 0x5d][..], &[0x5c, 0x5d, b'G'][..])
    );
    assert_eq!(bench.sio.card(0).unwrap().frame(0x123).unwrap()[..], frame);
    let expected = [
        &[0xff, 0, 0x5a, 0x5d, 0, 0x01, 0x5c, 0x5d, 0x01, 0x23],
        &frame[..],
        &[sum, b'G'],
    ]
    .concat();
    assert_eq!(bench.exchange(&[0x81, b'R', 0, 0, 0x01, 0x23]), expected);
}

#[test]
fn a_card_refuses_a_bad_checksum_or_frame_and_stays_as_it_was() {
    let mut bench = Bench::with(Controller::None, Pad::IDLE);
    assert_eq!(
        bench.exchange(&[0x81, b'W', 0, 0, 0, 0, 9]).last(),
        Some(&b'N')
    );
    assert_eq!(
        bench.exchange(&[0x81, b'W', 0, 0, 4, 4]).last(),
        Some(&0xff)
    );
    assert_eq!(bench.exchange(&[0x81, b'R', 0, 0, 4, 0])[8..], [0xff, 0xff]);
    assert_eq!(
        bench.exchange(&[0x81, b'S']),
        [0xff, 0x08, 0x5a, 0x5d, 0x5c, 0x5d, 4, 0, 0, 0x80]
    );
    assert_eq!(bench.sio.card(0), Some(&MemoryCard::formatted()));
}

#[test]
fn random_accesses_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bench = Bench::with(Controller::DualShock, held());
    for _ in 0..2000 {
        let start = [
            [1, 0x43],
            [1, 0x40 + random.u8(..16)],
            [0x81, b'R'],
            [0x81, b'W'],
        ][random.usize(..4)];
        let bytes: Vec<u8> = start
            .into_iter()
            .chain((0..6).map(|_| random.u8(..3)))
            .collect();
        bench.write(2 * random.u32(..8), random.u16(..0x200));
        assert!(bench.exchange(&bytes).len() <= 140);
    }
}
