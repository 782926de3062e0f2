//! Gets a replay to any time quickly, from snapshots that a second replay takes as it runs ahead.

use std::sync::Arc;

use runhost_protocol::Millis;
use runhost_room::journal::{Bookmark, Divergence, Journal, Replay};
use runhost_room::{Halt, NotSaved, Package};

const FIRST_SPACING: Millis = Millis::from_secs(10);
/// Past this, every second bookmark goes.
const MOST_BYTES: usize = 32 * 1024 * 1024;
/// What happened on a longer way is not told.
const LONGEST_PLAYED: Millis = Millis::from_secs(4);

pub struct Seeker {
    package: Arc<Package>,
    journal: Arc<Journal>,
    halt: Halt,
    /// `None` once it has got to the end, or has found that the mission can't be saved.
    scout: Option<Replay>,
    /// In order of time.
    bookmarks: Vec<Bookmark>,
    spacing: Millis,
    next_at: Millis,
}

impl Seeker {
    pub fn new(package: Arc<Package>, journal: Arc<Journal>, halt: Halt) -> Self {
        let is_long = journal.end() > FIRST_SPACING;
        let scout = is_long.then(|| Replay::new(package.clone(), journal.clone(), halt.clone()).ok()).flatten();
        Self { package, journal, halt, scout, bookmarks: Vec::new(), spacing: FIRST_SPACING, next_at: FIRST_SPACING }
    }

    /// Plays one more second. False if there is nothing left to do.
    pub fn scout_on(&mut self) -> bool {
        let Some(mut scout) = self.scout.take().filter(|_| self.next_at < self.journal.end()) else { return false };
        // The viewer's own replay says what differs, when it gets there.
        if scout.fast_forward(self.next_at.min(scout.room.now() + Millis::from_secs(1))).is_err() {
            return false;
        }
        if scout.room.now() >= self.next_at {
            match scout.bookmark() {
                Ok(bookmark) => self.keep(bookmark),
                Err(NotSaved::GivenUp) => {}
                Err(_) => return false,
            }
            self.next_at += self.spacing;
        }
        self.scout = Some(scout);
        true
    }

    fn keep(&mut self, bookmark: Bookmark) {
        self.bookmarks.push(bookmark);
        if self.bookmarks.iter().map(|bookmark| bookmark.packed.len()).sum::<usize>() > MOST_BYTES {
            self.bookmarks = self.bookmarks.drain(..).skip(1).step_by(2).collect();
            self.spacing += self.spacing;
        }
    }

    pub fn seek(&mut self, replay: &mut Replay, at: Millis) -> Result<(), Divergence> {
        let now = replay.room.now();
        if at < now || at.since(now) > self.spacing {
            while self.next_at <= at && self.scout_on() {}
            let nearest = self.bookmarks.iter().rfind(|bookmark| bookmark.at <= at);
            let (package, journal, halt) = (&self.package, &self.journal, &self.halt);
            let restore =
                |bookmark| Replay::from_bookmark(package.clone(), journal.clone(), halt.clone(), bookmark).ok();
            match nearest.filter(|bookmark| at < now || bookmark.at > now).and_then(restore) {
                Some(restored) => *replay = restored,
                // A room can't run backwards.
                None if at < now => *replay = Replay::new(package.clone(), journal.clone(), halt.clone())?,
                None => {}
            }
            return replay.fast_forward(at);
        }
        if at.since(now) > LONGEST_PLAYED { replay.fast_forward(at) } else { replay.play_to(at) }
    }
}

#[cfg(test)]
mod tests {
    use runhost_author::sim::{Scenario, simulate};
    use runhost_protocol::Limits;

    use super::*;

    #[test]
    fn a_seek_starts_from_the_nearest_bookmark_and_gets_to_the_same_room() {
        let (limits, file) = (Limits::default(), runhost_bundled::mission("hold-out").unwrap());
        let package = Arc::new(Package::compile(file.into(), &limits).unwrap());
        let mut scenario = Scenario::of_bots(&package.manifest.info, 2, 1);
        scenario.timing.max_run_s = Some(35.0);
        let journal = Arc::new(Journal::read(&simulate(&package, &scenario, &limits).unwrap().journal).unwrap());
        let from_the_start = || Replay::new(package.clone(), journal.clone(), Halt::default()).unwrap();
        let (mut seeker, mut replay) =
            (Seeker::new(package.clone(), journal.clone(), Halt::default()), from_the_start());
        for at in [31_500, 12_000, 3_000, 25_000].map(Millis) {
            let mut plain = from_the_start();
            plain.fast_forward(at).unwrap();
            seeker.seek(&mut replay, at).unwrap();
            assert_eq!((replay.room.now(), replay.room.state_hash()), (at, plain.room.state_hash()));
        }
        assert_eq!(seeker.bookmarks.iter().map(|it| it.at.0).collect::<Vec<_>>(), [10_000, 20_000, 30_000]);

        // With a journal that has lost its first inputs, only a seek that skips them can still agree with its checks.
        let mut spoiled = Journal::clone(&journal);
        let first_check =
            spoiled.entries.iter().find(|(_, entry)| matches!(entry, runhost_room::journal::Entry::Check(_)));
        let first_check = first_check.unwrap().1.clone();
        spoiled
            .entries
            .iter_mut()
            .filter(|(at, _)| (5000..6000).contains(&at.0))
            .for_each(|(_, it)| *it = first_check.clone());
        seeker.journal = Arc::new(spoiled);
        seeker.seek(&mut replay, Millis(21_000)).unwrap();
        assert!(seeker.seek(&mut replay, Millis(9_000)).is_err());
    }
}
