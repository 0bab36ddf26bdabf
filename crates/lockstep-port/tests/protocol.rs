//! Both ends of the line protocol.

use lockstep_port::{Error, Frame, Parameter, Picture, Port, Request, Result, Slot, Value, serve};

/// Counts ticks, and has no level to be reset to.
#[derive(Default)]
struct Clock {
    ticks: i64,
}

impl Port for Clock {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        Err(Error::Refused(format!(
            "no level\n`{}`",
            parameters[0].value
        )))
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        self.ticks += i64::from(frame.dt);
        Ok(())
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        Ok(fields
            .iter()
            .map(|name| Value((name == "ticks").then_some(self.ticks)))
            .collect())
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(Picture {
            width: 1,
            height: 1,
            rgb: vec![255, 0, 16],
        })
    }
}

#[test]
fn every_request_is_read_as_it_is_written() {
    let lines = [
        "hello 1",
        "reset level=caf%C3%A9%20100%25 seed=-1",
        "step 16400 0 255 127 127 15",
        "get x guard.x",
        "set x=-9223372036854775808 held=none",
        "call put 1 none",
        "save 0",
        "restore 15",
        "picture",
    ];
    for line in lines {
        assert_eq!(line.parse::<Request>().unwrap().to_string(), line);
    }
    assert_eq!(
        " RESTORE\t15\r".parse(),
        Ok(Request::Restore(Slot::new(15).unwrap()))
    );
    assert_eq!(
        lines[2].parse(),
        Ok(Request::Step(
            "stick=-127,128+up+cross+dt=15".parse().unwrap()
        ))
    );
}

#[test]
fn a_server_answers_each_request_with_one_line_and_outlives_bad_ones() {
    let talk = [
        ("\u{feff}hello 7", "ok 1"),
        ("# a remark\r\n\r\nstep 0 127 127 127 127 10", "ok"),
        (
            "step 0 127",
            "error `step 0 127` is not of the form step BUTTONS X Y RX RY DT",
        ),
        (
            "save 16",
            "error `save 16` is not of the form save SLOT, from 0 to 15",
        ),
        ("reset level=my%20room", "error no level `my room`"),
        ("save 0", "unsupported"),
        ("dance", "unsupported"),
        ("picture", "ok 1 1 ff0010"),
        ("get ticks ghost", "ok 10 none"),
    ];
    let mut output = Vec::new();
    serve(
        &mut Clock::default(),
        talk.map(|turn| turn.0).join("\r\n").as_bytes(),
        &mut output,
    )
    .unwrap();
    assert_eq!(
        String::from_utf8(output)
            .unwrap()
            .lines()
            .collect::<Vec<_>>(),
        talk.map(|turn| turn.1)
    );
}

#[test]
fn a_line_with_no_end_is_refused() {
    let endless = std::io::BufReader::new(std::io::repeat(b'x'));
    let error = serve(&mut Clock::default(), endless, Vec::new()).unwrap_err();
    assert_eq!(error.to_string(), "a line is longer than 16 MiB");
}

#[cfg(unix)]
mod programs {
    use std::process::Command;
    use std::time::Duration;

    use lockstep_port::{Launch, Process};

    use super::*;

    const PATIENT: Duration = Duration::from_secs(60);
    const GREETS: &str = "read line; echo ok 1; read line;";

    fn start(script: &str, timeout: Duration) -> Result<Process> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        Process::start(command, timeout)
    }

    fn get(script: &str) -> Result<Vec<Value>> {
        start(&format!("{GREETS} {script}"), PATIENT)?.get(&["x".into(), "y".into()])
    }

    #[track_caller]
    fn assert_lost<T: std::fmt::Debug>(result: Result<T>, part: &str) {
        let error = result.unwrap_err();
        assert!(
            matches!(error, Error::Lost { .. }) && error.to_string().contains(part),
            "{error:?}"
        );
    }

    #[test]
    fn replies_are_read_past_comments_and_windows_line_ends() {
        assert_eq!(
            get(r"printf '# thinking\r\nok  -5 none\r\n'"),
            Ok(vec![Value::from(-5), Value::NONE])
        );
        assert_eq!(
            get("echo error no such field"),
            Err(Error::Refused("no such field".into()))
        );
        assert_eq!(
            get("echo unsupported"),
            Err(Error::Unsupported("get x y".into()))
        );
    }

    #[test]
    fn a_picture_must_have_all_its_pixels() {
        let picture = |reply| start(&format!("{GREETS} echo ok {reply}"), PATIENT)?.picture();
        assert_eq!(picture("1 1 FF0010"), Clock::default().picture());
        assert_lost(
            picture("4294967295 4294967295 ff0010"),
            "answered `picture`",
        );
    }

    #[test]
    fn a_port_that_dies_is_reported_with_its_status_and_its_stderr() {
        let result = get("echo out of cheese >&2; exit 3");
        assert_lost(
            result.clone(),
            "(exit status: 3) without answering `get x y`",
        );
        assert_lost(result, "out of cheese");
        assert_lost(
            Process::start(Command::new("/no/such/port"), PATIENT),
            "cannot start",
        );
    }

    #[test]
    fn a_port_that_breaks_the_protocol_is_given_up() {
        assert_lost(
            get("echo Loading..."),
            "answered `get x y` with \"Loading...\"",
        );
        assert_lost(get("echo ok 1"), "with \"ok 1\"");
        assert_lost(get("echo ok 1.5 2"), "with \"ok 1.5 2\"");
        assert_lost(start("read line; echo ok 2", PATIENT), "speaks version 2");
        assert_lost(
            start("read line; echo unsupported", PATIENT),
            "refused `hello 1`",
        );
    }

    #[test]
    fn a_port_must_end_well_and_its_stderr_is_passed_on() {
        let finish =
            |script: &str, timeout| start(&format!("{GREETS} {script}"), timeout)?.finish();
        assert_eq!(finish("true", PATIENT), Ok(Vec::new()));
        assert!(finish("echo runtime error >&2", PATIENT).unwrap()[0].ends_with("runtime error"));
        assert_lost(
            finish("echo leak >&2; exit 23", PATIENT),
            "(exit status: 23)\nthe end of its stderr:\nleak",
        );
        assert_lost(finish("echo ok", PATIENT), "after its last answer");
        assert_lost(finish("sleep 600", Duration::from_secs(2)), "within 2s");
    }

    #[test]
    fn what_a_port_has_started_ends_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let script = format!(
            "read line; echo ok 1; sleep 600 > '{}'; true",
            pipe.display()
        );
        let port = start(&script, PATIENT).unwrap();
        let mut held_by_sleep = std::fs::File::open(pipe).unwrap();
        let dropped = std::time::Instant::now();
        drop(port);
        std::io::copy(&mut held_by_sleep, &mut std::io::sink()).unwrap();
        assert!(
            dropped.elapsed() < Duration::from_secs(500),
            "the sleep ran to its end"
        );
    }

    #[test]
    fn the_requests_are_kept_only_if_the_port_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("requests.txt");
        let launch = Launch {
            timeout: PATIENT,
            requests: Some(path.clone()),
            log: None,
        };
        let get = |script: &str| {
            let mut command = Command::new("sh");
            command.args(["-c", &format!("{GREETS} {script}")]);
            launch.start(command)?.get(&["x".into()])
        };
        assert!(get("echo ok 1").is_ok() && !path.exists());
        assert_lost(get("exit 3"), "its requests are in");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "hello 1\nget x\n");
    }

    #[test]
    fn a_port_that_hangs_or_only_chatters_is_stopped() {
        for script in ["exec sleep 600", "while :; do echo '# busy'; done"] {
            assert_lost(
                start(script, Duration::from_millis(100)),
                "did not answer `hello 1` within 100ms",
            );
        }
    }
}

#[test]
fn a_request_is_limited_in_its_words() {
    let get = |fields| format!("get{}", " x".repeat(fields)).parse::<lockstep_port::Request>();
    assert!(get(100_000).is_ok());
    let refusal = get(100_001).unwrap_err().to_string();
    assert!(refusal.contains("over 100000 words"), "{refusal}");
}
