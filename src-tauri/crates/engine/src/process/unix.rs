//! A process tree on Linux and macOS.
//!
//! Nothing in a killed process can clean up, so a small shell does it. The shell leads the tree's
//! process group and reads from a pipe, which closes however Deskhand ends.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use super::Pipes;

/// A line asks the group to end, and the end of input kills it. Descendants that left the group
/// are found, where there is a /proc, by the variable that they inherited.
const WATCHDOG: &str = r#"
trap '' TERM INT HUP
while read -r _; do kill -TERM 0; done
for _ in 1 2 3; do
  marked=$(grep -lsF "$1" /proc/[0-9]*/environ)
  [ -n "$marked" ] || break
  for file in $marked; do file=${file#/proc/}; kill -KILL "${file%/environ}"; done
done
kill -KILL 0
"#;

pub struct Tree {
    program: Child,
    watchdog: Child,
}

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        let mark = format!("DESKHAND_TREE_{}", uuid::Uuid::new_v4().simple());
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "deskhand-watchdog", &mark])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = watchdog.id().and_then(|id| i32::try_from(id).ok()).ok_or(io::ErrorKind::Other)?;
        let mut program = command.process_group(group).env(mark, "1").spawn()?;
        let pipes = (program.stdin.take(), program.stdout.take(), program.stderr.take());
        Ok((Self { program, watchdog }, pipes))
    }

    pub fn id(&self) -> Option<u32> {
        self.program.id()
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.program.wait().await
    }

    /// Tells whether the request was delivered.
    pub async fn ask_to_end(&mut self) -> bool {
        match &mut self.watchdog.stdin {
            Some(lifeline) => lifeline.write_all(b"\n").await.is_ok(),
            None => false,
        }
    }

    pub async fn kill(&mut self) {
        drop(self.watchdog.stdin.take());
        self.watchdog.wait().await.ok();
        self.program.start_kill().ok();
    }
}
