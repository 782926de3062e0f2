//! A disk that does all that [`Disk`] allows one to.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use runhost_hosting::Disk;

use crate::dice::Fate;

type Names = BTreeMap<String, Rc<RefCell<File>>>;

#[derive(Default)]
struct File {
    bytes: Vec<u8>,
    /// This much of it survives a power cut.
    synced: usize,
    /// What was cut off behind `synced` since, and may come back.
    unsynced_cut: Vec<u8>,
}

pub struct SimulatedDisk {
    fate: Rc<Fate>,
    names: RefCell<Names>,
    /// What `names` has been since the last sync, the oldest first.
    earlier_names: RefCell<Vec<Names>>,
    /// The chance that a call fails, in percent.
    pub failure_rate: Cell<u64>,
    /// `None` while there is plenty.
    pub free_bytes: Cell<Option<usize>>,
    /// The process dies in the middle of the call after this many.
    pub calls_until_death: Cell<Option<u64>>,
    pub has_killed: Cell<bool>,
}

impl SimulatedDisk {
    pub fn new(fate: Rc<Fate>) -> Self {
        Self {
            fate,
            names: RefCell::default(),
            earlier_names: RefCell::default(),
            failure_rate: Cell::new(0),
            free_bytes: Cell::new(None),
            calls_until_death: Cell::new(None),
            has_killed: Cell::new(false),
        }
    }

    pub fn paths(&self) -> Vec<String> {
        self.names.borrow().keys().cloned().collect()
    }

    /// Without any chance of failing.
    pub fn peek(&self, path: &str) -> Option<Vec<u8>> {
        self.file(path).ok().map(|file| file.borrow().bytes.clone())
    }

    pub fn wipe(&self) {
        self.names.take();
        self.earlier_names.take();
    }

    pub fn cut_power(&self) {
        let (dice, mut earlier) = (&self.fate.dice, self.earlier_names.take());
        let kept = dice.within(0..earlier.len() as u64 + 1) as usize;
        if kept < earlier.len() {
            self.names.replace(earlier.swap_remove(kept));
        }
        for file in self.names.borrow().values() {
            let mut file = file.borrow_mut();
            let (size, cut) = (file.bytes.len(), std::mem::take(&mut file.unsynced_cut));
            let whole = dice.within(file.synced as u64..size as u64 + 1) as usize;
            let behind = cut.get(whole - file.synced..).unwrap_or_default();
            file.bytes.truncate(whole);
            match dice.within(0..3) {
                0 => file.bytes.resize(size, 0),
                1 => file.bytes.extend_from_slice(behind),
                _ => {}
            }
            file.synced = file.bytes.len();
        }
    }

    /// Flips a bit of a file, or cuts it short.
    pub fn damage(&self, path: &str) {
        let (dice, file) = (&self.fate.dice, self.file(path).expect("it was listed"));
        let mut file = file.borrow_mut();
        let at = dice.within(0..file.bytes.len() as u64) as usize;
        if dice.percent(70) {
            file.bytes[at] ^= 1 << dice.within(0..8);
        } else {
            file.bytes.truncate(at);
            file.synced = at;
        }
    }

    pub fn empty(&self, path: &str) {
        self.file(path).into_iter().for_each(|file| drop(file.take()));
    }

    fn file(&self, path: &str) -> io::Result<Rc<RefCell<File>>> {
        self.names.borrow().get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }

    /// Runs `work`, or fails with it done or not. `work` is told whether the call is going to fail.
    fn call<T>(&self, path: &str, work: impl FnOnce(bool) -> io::Result<T>) -> io::Result<T> {
        if self.has_killed.get() {
            return Err(io::Error::other("the process is dead"));
        }
        let left = self.calls_until_death.get();
        self.calls_until_death.set(left.and_then(|calls| calls.checked_sub(1)));
        self.has_killed.set(left == Some(0));
        if !self.has_killed.get() && !self.fate.dice.percent(self.failure_rate.get()) {
            return work(false);
        }
        self.fate.note(if self.has_killed.get() { "crash in a write" } else { "failed disk call" }, path);
        // One that fails every time, as a read-only one does, changes nothing.
        if self.failure_rate.get() < 100 && self.fate.dice.percent(50) {
            let _ = work(true);
        }
        Err(io::Error::other("the disk failed"))
    }

    fn change_names<T>(&self, change: impl FnOnce(&mut Names) -> T) -> T {
        self.earlier_names.borrow_mut().push(self.names.borrow().clone());
        change(&mut self.names.borrow_mut())
    }

    /// How many of `wanted` bytes there is space for.
    fn take_space(&self, path: &str, wanted: usize) -> usize {
        let got = self.free_bytes.get().map_or(wanted, |free| free.min(wanted));
        self.free_bytes.set(self.free_bytes.get().map(|free| free - got));
        if got < wanted {
            self.fate.note("write to a full disk", path);
        }
        got
    }

    fn give_space(&self, bytes: usize) {
        self.free_bytes.set(self.free_bytes.get().map(|free| free + bytes));
    }

    fn release(&self, file: Option<Rc<RefCell<File>>>) {
        self.give_space(file.map_or(0, |file| file.borrow().bytes.len()));
    }
}

impl Disk for SimulatedDisk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.call(path, |_| Ok(self.file(path)?.borrow().bytes.clone()))
    }

    fn size(&self, path: &str) -> io::Result<Option<u64>> {
        self.call(path, |_| Ok(self.file(path).ok().map(|file| file.borrow().bytes.len() as u64)))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let name_in = |path: &String| Some(path.rsplit_once('/').filter(|(own, _)| *own == folder)?.1.to_owned());
        self.call(folder, |_| Ok(self.names.borrow().keys().filter_map(name_in).collect()))
    }

    fn replace(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.call(path, |is_failing| {
            let got = self.take_space(path, bytes.len());
            if got < bytes.len() {
                self.give_space(got);
                return Err(ErrorKind::StorageFull.into());
            }
            let file = File { bytes: bytes.to_vec(), synced: bytes.len(), unsynced_cut: Vec::new() };
            self.release(self.change_names(|names| names.insert(path.to_owned(), Rc::new(file.into()))));
            if !is_failing {
                self.earlier_names.take();
            }
            Ok(())
        })
    }

    fn write_at(&self, path: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.call(path, |is_failing| {
            let create = |_| self.change_names(|names| names.entry(path.to_owned()).or_default().clone());
            let file = self.file(path).unwrap_or_else(create);
            let mut file = file.borrow_mut();
            assert_eq!(offset, file.bytes.len() as u64, "{path} is written elsewhere than at its end");
            let torn = if is_failing { self.fate.dice.within(0..bytes.len() as u64 + 1) as usize } else { bytes.len() };
            let written = self.take_space(path, torn);
            file.bytes.extend_from_slice(&bytes[..written]);
            if written < bytes.len() { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
        })
    }

    fn truncate(&self, path: &str, size: u64) -> io::Result<()> {
        self.call(path, |_| {
            let (file, size) = (self.file(path)?, size as usize);
            let mut file = file.borrow_mut();
            let cut = file.bytes.split_off(size);
            self.give_space(cut.len());
            if size <= file.synced {
                (file.synced, file.unsynced_cut) = (size, cut);
            }
            Ok(())
        })
    }

    fn sync(&self, path: &str) -> io::Result<()> {
        self.call(path, |_| {
            let file = self.file(path)?;
            let mut file = file.borrow_mut();
            (file.synced, file.unsynced_cut) = (file.bytes.len(), Vec::new());
            Ok(())
        })
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.call(from, |_| {
            let file = self.file(from)?;
            self.release(self.change_names(|names| (names.remove(from), names.insert(to.to_owned(), file)).1));
            Ok(())
        })
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.call(path, |_| {
            if self.file(path).is_ok() {
                self.release(self.change_names(|names| names.remove(path)));
            }
            Ok(())
        })
    }
}
