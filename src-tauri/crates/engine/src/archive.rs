//! Folders that travel: copying them, and packing them into zip files and out again. Links are left out,
//! since they would carry other files along or lead outside.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use deskhand_documents::text::decode;
use deskhand_protocol::Fault;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{Result, disk};

/// A bundle brings its own libraries, and may be large.
const MOST_MEGABYTES: u64 = 2000;
const MOST_FILES: usize = 200_000;

/// The files in a folder, as paths from it with forward slashes. Hidden ones and caches are left out.
pub fn files(folder: &Path, depth: usize) -> Vec<String> {
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let shown =
        walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy()));
    let files = shown.flatten().filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| Some(path.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/"));
    files.filter_map(|entry| relative(entry.path())).take(MOST_FILES).collect()
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name == "__pycache__" || name == "__MACOSX"
}

/// A path in `folder`, unless `relative` could lead out of it on any system.
pub fn within(folder: &Path, relative: &str) -> Result<PathBuf> {
    let mut parts = relative.split(['/', '\\']).filter(|part| *part != ".");
    let path = parts.try_fold(folder.to_owned(), |path, part| {
        (!part.trim_end_matches(['.', ' ']).is_empty() && !part.contains(':')).then(|| path.join(part))
    });
    path.ok_or_else(|| Fault::bad_file_name(relative))
}

pub fn copy(from: &Path, files: &[String], to: &Path) -> Result<()> {
    check_size(
        from,
        files.iter().filter_map(|file| from.join(file).metadata().ok()).map(|file| file.len()).sum(),
    )?;
    for file in files {
        let target = within(to, file)?;
        target.parent().map(disk::create_folder).transpose()?;
        fs::copy(from.join(file), &target).map_err(|error| disk::fault(target.display(), error))?;
    }
    Ok(())
}

/// The files go into a folder called `top`.
pub fn zip(from: &Path, files: &[String], top: &str) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let mut add = || {
            let mut source = File::open(from.join(file))?;
            let options = SimpleFileOptions::default();
            #[cfg(unix)]
            let options = options.unix_permissions(std::os::unix::fs::MetadataExt::mode(&source.metadata()?));
            archive.start_file(format!("{top}/{file}"), options)?;
            io::copy(&mut source, &mut archive)
        };
        add().map_err(|error| disk::fault(file, error))?;
    }
    Ok(archive.finish().map_err(|error| Fault::internal().because(error))?.into_inner())
}

pub fn unzip(file: &Path, to: &Path) -> Result<()> {
    let mut archive = open(file)?;
    // Windows writes names in its own code page, and one name alone is too short to tell which.
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(file, error))?;
        names.extend(entry.name_raw().iter().filter(|byte| **byte != b'\n').chain(b"\n"));
    }
    for (index, name) in decode(&names).split_terminator('\n').enumerate() {
        let entry = archive.by_index(index).map_err(|error| damaged(file, error))?;
        if name.ends_with(['/', '\\']) || entry.is_symlink() {
            continue;
        }
        let target =
            within(to, name).map_err(|_| damaged(file, format!("{name} leads out of its folder")))?;
        target.parent().map(disk::create_folder).transpose()?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o644 | entry.unix_mode().unwrap_or(0) & 0o111);
        let unwritable = |error| disk::fault(target.display(), error);
        let mut copy = options.write(true).create(true).truncate(true).open(&target).map_err(unwritable)?;
        let size = entry.size();
        io::copy(&mut entry.take(size + 1), &mut copy).map_err(|error| {
            if error.kind() == io::ErrorKind::StorageFull { unwritable(error) } else { damaged(file, error) }
        })?;
        if copy.metadata().is_ok_and(|copy| copy.len() != size) {
            return Err(damaged(file, format!("{name} is not of the size that it declares")));
        }
    }
    Ok(())
}

/// A small text file out of a zip file.
pub fn peek(file: &Path, name: &str) -> Result<Option<String>> {
    let (mut archive, mut bytes) = (open(file)?, Vec::new());
    let Ok(entry) = archive.by_name(name) else { return Ok(None) };
    entry.take(4 << 20).read_to_end(&mut bytes).map_err(|error| damaged(file, error))?;
    Ok(Some(decode(&bytes)))
}

fn open(file: &Path) -> Result<ZipArchive<io::BufReader<File>>> {
    let source = File::open(file).map_err(|error| disk::fault(file.display(), error))?;
    let mut archive = ZipArchive::new(io::BufReader::new(source)).map_err(|error| damaged(file, error))?;
    let size = match archive.len() {
        count @ ..=MOST_FILES => (0..count)
            .map(|index| archive.by_index_raw(index).map_or(0, |entry| entry.size()))
            .fold(0, u64::saturating_add),
        _ => u64::MAX,
    };
    check_size(file, size).map(|()| archive)
}

fn check_size(path: &Path, bytes: u64) -> Result<()> {
    if bytes > MOST_MEGABYTES << 20 {
        Err(Fault::file_too_large(path.display(), MOST_MEGABYTES))
    } else {
        Ok(())
    }
}

fn damaged(file: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::damaged(file.display()).because(cause)
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_name_leads_out_of_the_folder(name in r"(a|甲|\.\.|\.|/|\\|C:| ){0,8}") {
            if let Ok(path) = within(Path::new("top"), &name) {
                prop_assert!(path.starts_with("top"));
                prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
            }
        }
    }
}
