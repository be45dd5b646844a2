//! Child processes. Only this module starts them.
//!
//! A [`Child`] stands for a program and all its descendants. They end when it is dropped, and when
//! Deskhand itself ends in any way, a hard kill included. No other process is ever signalled.

mod locate;
mod supervisor;
mod tail;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use deskhand_protocol::Fault;
pub use locate::{command, find, search_path, shell};
pub use supervisor::{Life, Supervisor};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
pub use tail::Tail;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::Result;

/// How long a program gets to end by itself once it has been asked to.
const GRACE: Duration = Duration::from_millis(700);

const OUTPUT_MEGABYTES: u64 = 16;

pub struct Child {
    tree: tree::Tree,
    stderr: JoinHandle<()>,
}

type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);

/// Starts a program whose standard error goes to `tail`.
pub fn spawn(mut command: Command, tail: &Tail) -> Result<(Child, ChildStdin, ChildStdout)> {
    let program = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove("DESKHAND_API_KEY");
    match tree::Tree::spawn(command.into()) {
        Ok((tree, (Some(stdin), Some(stdout), Some(stderr)))) => {
            Ok((Child { tree, stderr: tail.follow(stderr) }, stdin, stdout))
        }
        Ok(_) => Err(Fault::program_unusable(program)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Fault::program_missing(program).because(error))
        }
        Err(error) => Err(Fault::program_unusable(program).because(error)),
    }
}

/// Runs a program to its end, and gives what it wrote to standard output.
pub async fn run(command: Command, input: String, stderr: &Tail) -> Result<(String, Option<ExitStatus>)> {
    let (mut child, mut stdin, stdout) = spawn(command, stderr)?;
    // A program that needs no input may close it unread.
    tokio::spawn(async move { stdin.write_all(input.as_bytes()).await.ok() });
    let mut output = Vec::new();
    let read = async {
        stdout.take((OUTPUT_MEGABYTES << 20) + 1).read_to_end(&mut output).await.ok();
        let too_long = || Fault::tool_failed().because(format!("It wrote more than {OUTPUT_MEGABYTES} MB."));
        if output.len() as u64 > OUTPUT_MEGABYTES << 20 { Err(too_long()) } else { Ok(()) }
    };
    // Stopping what it left running also closes the output, which they may have inherited.
    let end = async {
        child.wait().await.ok();
        Ok(child.stop().await)
    };
    let ((), status) = tokio::try_join!(read, end)?;
    Ok((deskhand_documents::text::decode(&output), status))
}

impl Child {
    /// Returns if the program itself comes to use more memory than this.
    pub async fn outgrows(&self, bytes: u64) {
        let id = Pid::from_u32(self.tree.id().unwrap_or_default());
        loop {
            tokio::time::sleep(Duration::from_millis(500)).await;
            let Ok(mut system) = System::new() else { continue };
            system.refresh_processes_specifics(
                ProcessesToUpdate::Some(&[id]),
                false,
                ProcessRefreshKind::nothing().with_memory(),
            );
            if system.process(id).is_some_and(|process| process.memory() > bytes) {
                return;
            }
        }
    }

    /// Waits for the program itself, not for its descendants.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.tree.wait().await
    }

    /// Asks the tree to end, kills what is left, and lets its last words reach the tail.
    pub async fn stop(mut self) -> Option<ExitStatus> {
        if self.tree.ask_to_end().await {
            timeout(GRACE, self.tree.wait()).await.ok();
        }
        timeout(GRACE * 4, self.tree.kill()).await.ok();
        timeout(GRACE, self.stderr).await.ok();
        timeout(GRACE, self.tree.wait()).await.ok()?.ok()
    }
}
