//! The line protocol: requests to Playpen's own port, and the reply that holds a picture.

#![no_main]

use std::cell::RefCell;

use libfuzzer_sys::fuzz_target;
use lockstep_port::{Request, serve};
use playpen_compare::Engine;
use playpen_content::{Detail, Library, Run, all_fields};
use playpen_fuzz::{GAME, text};

playpen_fuzz::text_mutator!();

const STEPS: &str = "step 16 127 127 127 127 10\nstep 16384 0 255 127 127 40\nstep 0 9 9 9 9 5\n";

fn seed() {
    let level = GAME.load("proving-ground", Detail::Rules).unwrap();
    let mut names: Vec<String> = all_fields(&level).map(|it| it.name(&level)).collect();
    // One field of each name, whichever object has it.
    let last_part = |name: &String| name.split_once('.').map_or(&**name, |it| it.1).to_owned();
    names.sort_by_key(last_part);
    names.dedup_by_key(|name| last_part(name));
    let setting = |names: &[String]| {
        let sets: String = names.iter().map(|it| format!("set {it}=1\n")).collect();
        format!("{sets}{STEPS}get {}\n", names.join(" "))
    };
    let mut samples: Vec<String> = names.chunks(4).map(setting).collect();
    samples.push(format!(
        "call put 5000 0 5000 0\ncall reset_camera 1024\n{STEPS}"
    ));
    samples.push("hello 1\nsave 1\nreset level=no%20such seed=1 character=6\nrestore 1".into());
    samples.push("1 1 ff00ff".into());
    text::sow("protocol", &samples, &["docs/lockstep-protocol.md"]);
}

thread_local! {
    /// The port, and the start of a level, since going back to that is far quicker than a `reset`.
    static PORT: RefCell<(Engine, Run)> = {
        let mut port = Engine::new(GAME.clone());
        serve(&mut port, &b"reset level=proving-ground"[..], std::io::sink()).unwrap();
        let start = port.run().unwrap().clone();
        RefCell::new((port, start))
    };
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    for line in String::from_utf8_lossy(bytes).lines() {
        lockstep_port::read_picture_reply(line);
        if let Ok(request) = line.parse::<Request>() {
            assert_eq!(request.to_string().parse().ok(), Some(request));
        }
    }
    let requests = [bytes, b"\n", STEPS.as_bytes()].concat();
    PORT.with_borrow_mut(|(port, start)| {
        *port.run().unwrap() = start.clone();
        serve(port, &requests[..], std::io::sink()).unwrap();
    });
});
