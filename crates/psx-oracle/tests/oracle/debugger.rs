//! The gdb stub, spoken to in gdb's own protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use psx_oracle::gdb::{Ending, Verdict, serve};
use psx_oracle::{Oracle, Reg};

use crate::rig::{BUFFER, Rig, image};

struct Client(BufReader<TcpStream>);

impl Client {
    fn ask(&mut self, packet: &str) -> String {
        let sum = packet.bytes().fold(0_u8, u8::wrapping_add);
        self.0
            .get_mut()
            .write_all(format!("+${packet}#{sum:02x}").as_bytes())
            .unwrap();
        let mut reply = Vec::new();
        self.0.skip_until(b'$').unwrap();
        self.0.read_until(b'#', &mut reply).unwrap();
        self.0.read_exact(&mut [0; 2]).unwrap();
        // `c*n` is a run of `c`.
        let (mut bytes, mut text) = (reply[..reply.len() - 1].iter(), String::new());
        while let Some(&byte) = bytes.next() {
            match byte {
                b'*' => {
                    text += &text[text.len() - 1..].repeat(usize::from(bytes.next().unwrap() - 29))
                }
                _ => text.push(byte.into()),
            }
        }
        text
    }

    fn pc(&mut self) -> u32 {
        u32::from_str_radix(&self.ask("g")[37 * 8..38 * 8], 16)
            .unwrap()
            .swap_bytes()
    }
}

/// Serves `client`, ending the program at its third blank.
fn debug(psx: &mut Oracle, client: impl FnOnce(&mut Client) + Send) -> Ending {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| client(&mut Client(BufReader::new(stream))));
        let judge = |psx: &mut Oracle, _: &_| {
            if psx.blanks() < 3 {
                Verdict::RunOn
            } else {
                Verdict::End
            }
        };
        serve(psx, &listener, judge).unwrap()
    })
}

#[test]
fn a_debugger_breaks_steps_watches_and_reads_and_writes_memory() {
    let main = "li t0, BUFFER; here: b there; nop; nop; there: lw v0, 0(t0); nop; sw v0, 4(t0); after: nop";
    let mut psx = Oracle::boot(&image(main, ""));
    let [here, there, after] = ["here", "there", "after"].map(|label| psx.at(label));
    let ending = debug(&mut psx, |gdb| {
        assert_eq!(gdb.ask(&format!("Z0,{here:x},4")), "OK");
        assert!(gdb.ask("c").starts_with("T05"));
        assert_eq!(gdb.pc(), here);
        gdb.ask("s");
        assert_eq!(gdb.pc(), there);
        assert_eq!(gdb.ask(&format!("M{BUFFER:x},2:3412")), "OK");
        assert_eq!(gdb.ask(&format!("Z2,{:x},4", BUFFER + 4)), "OK");
        assert!(gdb.ask("c").contains("watch:80100004"));
        assert_eq!(
            (gdb.pc(), gdb.ask("m80100004,4")),
            (after, "34120000".into())
        );
        assert!(gdb.ask("m1f801814,4").starts_with('E'));
        assert_eq!(gdb.ask("c"), "W00");
    });
    assert_eq!(
        (ending, psx.blanks(), psx.reg(Reg::V0)),
        (Ending::Ended, 3, 0x1234)
    );
}

#[test]
fn a_crash_reaches_the_debugger_as_a_signal_at_the_instruction() {
    let mut psx = Oracle::boot(&image("culprit: lw v0, 1(zero)", ""));
    let culprit = psx.at("culprit");
    let ending = debug(&mut psx, |gdb| {
        assert_eq!((gdb.ask("c"), gdb.pc()), ("S0a".into(), culprit));
        gdb.ask("D");
    });
    assert_eq!(ending, Ending::Detached);
}
