//! The gdb stub, spoken to in gdb's own protocol and by the real `gdb-multiarch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use psx_oracle::gdb::{Ending, Listener, Verdict};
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
    let listener = Listener::bind(0).unwrap();
    let stream = TcpStream::connect(listener.address()).unwrap();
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
        listener.serve(psx, judge).unwrap()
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
            (after - 4, "34120000".into())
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

#[test]
fn a_packet_that_cannot_be_read_is_refused_and_the_session_goes_on() {
    let mut psx = Oracle::boot(&image("", ""));
    let ending = debug(&mut psx, |gdb| {
        // gdb 13.1 sends this before its first write.
        assert_eq!(gdb.ask("Xffffffff801fff38,0:"), "OK");
        for packet in ["m1ffffffff80100000,4", "Mzz", "G00"] {
            assert!(gdb.ask(packet).starts_with('E'), "{packet}");
        }
        assert_eq!(gdb.ask("m80100000,1"), "00");
        gdb.ask("D");
    });
    assert_eq!(ending, Ending::Detached);
}

#[test]
fn the_real_gdb_writes_calls_breaks_and_stops_at_the_right_store() {
    if Command::new("gdb-multiarch")
        .arg("--version")
        .output()
        .is_err()
    {
        assert!(std::env::var_os("PLAYPEN_REQUIRE_GDB").is_none());
        return eprintln!("NOT RUN: there is no gdb-multiarch");
    }
    let main = "li s0, BUFFER; li t0, 7; hard: nop; mirrored: nop
        jal other; store: sw t0, 4(s0)
        move a0, s0; li t1, 0x1b; kernel: jal A; nop; last: nop";
    let mut psx = Oracle::boot(&image(
        main,
        "other: jr ra; nop; twice: jr ra; sll v0, a0, 1",
    ));
    let [hard, mirrored, store, other, twice, kernel, last] = [
        "hard", "mirrored", "store", "other", "twice", "kernel", "last",
    ]
    .map(|label| psx.at(label));
    let show = |what: &str| format!(r#"printf "=%x\n", {what}"#);
    let call = show(&format!("((int (*)(int)) {twice:#x})(21)"));
    let script = [
        "set {int}0x80100000=5".into(),
        show("*(int *)0x80100000"),
        format!("hbreak *{hard:#x}"),
        "continue".into(),
        show("$pc"),
        call.clone(),
        format!("break *{:#x}", mirrored & 0x1f_ffff),
        "continue".into(),
        show("$pc"),
        "watch *(int *)0x80100004".into(),
        "continue".into(),
        show("$pc"),
        call,
        show("$pc"),
        "stepi".into(),
        show("$pc"),
        "set $epc=0x1234".into(),
        "set $cause=0x100".into(),
        "set $ofx=0x50000".into(),
        "maintenance flush register-cache".into(),
        show("$epc + $cause + $ofx"),
        format!("break *{kernel:#x}"),
        "continue".into(),
        format!(r#"while (unsigned)$pc != {last:#x}\nstepi\nend"#).replace("\\n", "\n"),
        show("$pc"),
        "monitor time".into(),
        "kill".into(),
    ];
    let listener = Listener::bind(0).unwrap();
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("session.gdb");
    let text = format!(
        "target remote {}\n{}\n",
        listener.address(),
        script.join("\n")
    );
    std::fs::write(&file, text).unwrap();
    let gdb = std::thread::spawn(|| {
        Command::new("gdb-multiarch")
            .args(["-nx", "-batch", "-x"])
            .arg(file)
            .output()
    });
    let ending = listener.serve(&mut psx, |psx, _| {
        if psx.blanks() < 3 {
            Verdict::RunOn
        } else {
            Verdict::End
        }
    });
    let output = gdb.join().unwrap().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let shown = said
        .lines()
        .filter_map(|line| u32::from_str_radix(line.strip_prefix('=')?, 16).ok());
    let expected = [
        5, hard, 42, mirrored, store, 42, store, other, 0x5_1334, last,
    ];
    assert_eq!(shown.collect::<Vec<_>>(), expected, "{said}");
    assert!(
        output.status.success()
            && said.contains("New value = 7")
            && said.contains("blank 0, cycle"),
        "{said}"
    );
    assert_eq!(ending.unwrap(), Ending::Killed);
}
