//! The skills that come with Deskhand. They are compiled in and unpacked into the cache, so an upgrade
//! never touches `skills/`, where the user's edits are.

use std::path::PathBuf;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use crate::tools::fingerprint;
use crate::{Config, Result, disk};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../skills");

pub fn unpacked(config: &Config) -> Result<PathBuf> {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        fingerprint(files().flat_map(|file| [file.path().as_os_str().as_encoded_bytes(), file.contents()]))
    });
    let folder = config.cache_folder().join("skills").join(&VERSION[..12]);
    if files().any(|file| !folder.join(file.path()).exists()) {
        for file in files() {
            let path = folder.join(file.path());
            path.parent().map(disk::create_folder).transpose()?;
            disk::write(&path, file.contents(), disk::Mode::Replace)?;
        }
    }
    Ok(folder)
}

fn files() -> impl Iterator<Item = &'static File<'static>> {
    SHIPPED.dirs().flat_map(Dir::files)
}
