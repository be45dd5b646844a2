//! Finding the `puppet` program, and telling which puppets are alive.
//!
//! Each puppet locks a file in `alive/`, under its current folder. Unlike a process id, a lock
//! cannot be mistaken for another process's, and works the same on every system.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn puppet() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let mut places =
        test.ancestors().map(|folder| folder.join(format!("puppet{}", std::env::consts::EXE_SUFFIX)));
    places.find(|program| program.is_file()).expect("run `cargo build` first: `puppet` is missing")
}

/// The process ids of the living puppets in a role.
pub fn living(folder: &Path, role: &str) -> Vec<u32> {
    let files = fs::read_dir(folder.join("alive")).into_iter().flatten().flatten();
    let held = files.filter(|file| File::open(file.path()).is_ok_and(|file| file.try_lock_shared().is_err()));
    held.filter_map(|file| file.file_name().to_str()?.strip_prefix(role)?.strip_prefix('-')?.parse().ok())
        .collect()
}

pub fn show_life(role: &str) {
    fs::create_dir_all("alive").unwrap();
    let file = File::create(format!("alive/{role}-{}", std::process::id())).unwrap();
    file.lock().unwrap();
    std::mem::forget(file);
}

/// Starts a puppet that leaves its parent's process group, as a daemon would.
#[expect(clippy::zombie_processes, reason = "the product has to clear it away")]
pub fn start_grandchild() {
    let mut command = Command::new(std::env::current_exe().unwrap());
    #[cfg(target_os = "linux")]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.arg("grandchild").stdin(Stdio::null()).spawn().unwrap();
}

/// Waits for something that announces itself with no event.
pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
