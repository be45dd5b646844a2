//! Finds programs. An app started from the desktop often has a bare PATH, so the folders that
//! installers use are searched after it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use deskhand_protocol::Fault;

use crate::Result;

pub fn search_path() -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let mut folders: Vec<PathBuf> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    folders.extend([".local/bin", ".cargo/bin", ".volta/bin", ".bun/bin"].map(|folder| home.join(folder)));
    if cfg!(windows) {
        let known = [("ProgramFiles", "nodejs"), ("APPDATA", "npm"), ("LOCALAPPDATA", r"Programs\Ollama")];
        folders.extend(
            known.iter().filter_map(|(base, folder)| Some(Path::new(&env::var_os(base)?).join(folder))),
        );
    } else {
        let nvm = home.join(".nvm/versions/node").read_dir().into_iter().flatten().flatten();
        folders.extend(nvm.map(|version| version.path().join("bin")).max());
        let ollama_app = "/Applications/Ollama.app/Contents/Resources";
        folders.extend(
            ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin", ollama_app].map(PathBuf::from),
        );
    }
    folders.retain(|folder| folder.is_absolute() && folder.is_dir());
    folders
}

/// Resolves a name as a shell would, `npx` to `npx.cmd` included. A relative path starts at `folder`.
pub fn find(program: impl AsRef<OsStr>, search_path: &[PathBuf], folder: &Path) -> Option<PathBuf> {
    which::which_in(program, env::join_paths(search_path).ok(), folder).ok()
}

/// A command that runs in `folder`, and can in turn find what stands beside it: `npx` needs `node`.
pub fn command(program: &str, search_path: &[PathBuf], folder: &Path) -> Result<Command> {
    let found = find(program, search_path, folder).ok_or_else(|| match program {
        "node" | "npx" | "npm" => Fault::program_missing(format!("{program} (Node.js)")),
        "uvx" => Fault::program_missing("uvx (uv)"),
        _ => Fault::program_missing(program),
    })?;
    let mut command = Command::new(&found);
    if let Ok(path) = env::join_paths(search_path.iter().map(PathBuf::as_path).chain(found.parent())) {
        command.env("PATH", path);
    }
    command.current_dir(folder);
    Ok(command)
}

/// A command line for the system's shell, exactly as it was written.
pub fn shell(line: &str, folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command.current_dir(folder);
    command
}
