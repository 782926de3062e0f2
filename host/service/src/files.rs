//! Files that are whole or absent after a crash.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

const TEMPORARY: &str = ".writing-";

/// Writes beside `path`, syncs, and renames. Only its owner can read the file.
pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Makes a folder, clears out what a crash left half written, and proves that it can be written to.
pub fn prepare_folder(folder: &Path) -> anyhow::Result<()> {
    let probed = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probed.with_context(|| {
        format!("the data folder {} can't be written to; choose another with --data", folder.display())
    })?;
    let is_leftover =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY));
    list(folder).into_iter().filter(is_leftover).for_each(|path| _ = fs::remove_file(path));
    Ok(())
}

/// Keeps a second process out of a folder for as long as the file is held.
pub fn lock_folder(folder: &Path, name: &str) -> anyhow::Result<File> {
    let file = File::create(folder.join(name))
        .with_context(|| format!("the data folder {} can't be written to", folder.display()))?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        bail!("the data folder {} is in use by another runhost; choose another with --data", folder.display());
    }
    Ok(file)
}

/// The text of a file, which is made on first use.
pub fn read_or_create(path: &Path, make: impl FnOnce() -> String) -> anyhow::Result<String> {
    match fs::read_to_string(path) {
        Ok(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).context(format!("{} can't be read", path.display()))
        }
        _ => {
            let text = make();
            write_durably(path, format!("{text}\n").as_bytes())
                .with_context(|| format!("{} can't be written", path.display()))?;
            Ok(text)
        }
    }
}

/// The files of a folder, oldest first; none if it can't be read.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    try_list(folder).unwrap_or_default()
}

pub fn try_list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        match path.symlink_metadata() {
            Ok(file) if file.is_file() => files.push((file.modified()?, path)),
            // One that has gone since it was listed is no error.
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    files.sort();
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

/// Removes the oldest files that `may_go` allows, until the folder is within `most_bytes`.
pub fn trim_folder(folder: &Path, most_bytes: u64, may_go: impl Fn(&Path) -> bool) {
    let sized: Vec<_> =
        list(folder).into_iter().map(|path| (path.metadata().map_or(0, |file| file.len()), path)).collect();
    let mut total: u64 = sized.iter().map(|(bytes, _)| bytes).sum();
    for (bytes, path) in sized {
        if total > most_bytes && may_go(&path) && fs::remove_file(&path).is_ok() {
            total -= bytes;
        }
    }
}

/// Raises this process's limit of open files as far as it may, and gives it. The usual 1,024 would be as many players.
pub fn allow_many_open() -> u64 {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
    }
    #[cfg(not(unix))]
    u64::MAX
}
