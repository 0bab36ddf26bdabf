//! Ending a port together with whatever it has started, such as the game behind a wrapper script.

use std::process::{Child, Command};

/// A process group that is killed when this is dropped, or when this process ends in any way.
///
/// Its leader is a shell that waits on a pipe from here, and kills its own group once that closes.
/// Where there is no such shell, as on Windows, only the port's own process is ended.
#[derive(Debug)]
pub(crate) struct Group(Option<Child>);

impl Group {
    /// A new group, which `command` will start in.
    #[cfg(unix)]
    pub fn around(command: &mut Command) -> Self {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let leader = Command::new("/bin/sh")
            .args(["-c", "read line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok();
        if let Some(leader) = &leader {
            command.process_group(leader.id().cast_signed());
        }
        Self(leader)
    }

    #[cfg(not(unix))]
    pub fn around(_: &mut Command) -> Self {
        Self(None)
    }

    pub fn kill(&mut self) {
        if let Some(mut leader) = self.0.take() {
            // Waiting closes its stdin first. It fails only if the leader has gone already.
            let _ = leader.wait();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}
