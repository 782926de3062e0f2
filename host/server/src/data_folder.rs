//! The real disk.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use runhost_hosting::Disk;
use runhost_hosting::storage::Folder;
use runhost_service::files;

pub(crate) struct DataFolder {
    root: PathBuf,
    /// Kept for as long as anything may still write.
    _lock: Option<File>,
}

impl DataFolder {
    pub fn lock(root: &Path) -> anyhow::Result<Self> {
        files::prepare_folder(root)?;
        let lock = files::lock_folder(root, "host.lock")?;
        Folder::ALL.into_iter().try_for_each(|folder| files::prepare_folder(&root.join(folder.path())))?;
        Ok(Self { root: root.to_owned(), _lock: Some(lock) })
    }

    /// For use beside a server that may be running.
    pub fn borrow(root: &Path) -> Self {
        Self { root: root.to_owned(), _lock: None }
    }

    fn open(&self, path: &str, create: bool) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(create).truncate(false).open(self.root.join(path))
    }
}

fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Disk for DataFolder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.root.join(path))
    }

    fn read_range(&self, path: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.root.join(path))?, vec![0; (range.end - range.start) as usize]);
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn size(&self, path: &str) -> io::Result<Option<u64>> {
        unless_missing(fs::metadata(self.root.join(path)).map(|file| file.len()))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let paths = files::try_list(&self.root.join(folder))?;
        Ok(paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect())
    }

    fn replace(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        files::write_durably(&self.root.join(path), bytes)
    }

    fn write_at(&self, path: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.open(path, true)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }

    fn truncate(&self, path: &str, size: u64) -> io::Result<()> {
        self.open(path, false)?.set_len(size)
    }

    fn sync(&self, path: &str) -> io::Result<()> {
        self.open(path, false)?.sync_data()
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.root.join(from), self.root.join(to))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.root.join(path))).map(drop)
    }
}
