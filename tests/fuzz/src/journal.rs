//! A journal as it lies on disk, or as a forger would write it: its header, a line end and its entries, which are
//! then given the right checksums. Without that nothing would get past them.

use std::sync::Arc;

use runhost_protocol::{Millis, SeatIndex, SeatSpec, TeamIndex};
use runhost_room::journal::{Entry, Journal, Replay};
use runhost_room::{Input, Room, Target};

use crate::stage::{PACKAGE, SEATS, opening};

const START: &[u8] = b"runhostJ\x01\0\0\0";
const RECORD_HEAD_BYTES: usize = 12;
const PLAYED: Millis = Millis(1000);

fn record(body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    [&length, &crc32fast::hash(&length).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

pub fn run(input: &[u8]) -> bool {
    let file = match input.iter().position(|&byte| byte == b'\n').filter(|_| input.starts_with(b"{")) {
        Some(end) => [START, &record(&input[..end]), &record(&input[end + 1..])].concat(),
        None => input.to_vec(),
    };
    let Ok(journal) = Journal::read(&file) else { return false };
    let _ = (journal.result(), journal.notes().count());
    Replay::new(PACKAGE.clone(), Arc::new(journal), Default::default())
        .is_ok_and(|mut replay| replay.fast_forward(PLAYED).is_ok())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (opening, [first, second]) = (opening(), [0, 1].map(SeatIndex));
    let mut room = Room::open(PACKAGE.clone(), &opening);
    let start = room.start_journal(&opening);
    let connects = (0..SEATS).map(|seat| (0, Input::Connect { seat: SeatIndex(seat), loads: seat == 1 }));
    let later = [
        Input::Play { seat: first, input: Default::default() },
        Input::AddSeat(SeatSpec::new("late", TeamIndex(0))),
        Input::Vote { seat: first, target: second, yes: true },
        Input::Hit { seat: first, target: Target::Seat(second), damage: 5.0 },
        Input::Place { seat: first, position: [1.0, 0.0, 2.0], yaw: 0.5 },
        Input::Action { seat: first, name: "a".to_owned(), json: "[1]".to_owned() },
        Input::Silence { seat: second, silent: true },
        Input::SkipTicks { until: Millis(900) },
        Input::Drop(second),
        Input::Leave(first),
        Input::Restart,
    ];
    for (at, input) in connects.chain((600..).step_by(20).zip(later)) {
        let _ = room.handle(Millis(at), input);
    }
    let whole = [start.clone(), room.take_journal_record().unwrap_or_default()].concat();
    // A hash would stop every changed journal at once.
    let mut unchecked = Journal::read(&whole).expect("it was just written");
    unchecked.entries.retain(|(_, entry)| matches!(entry, Entry::Input(_)));
    let (header, entries) =
        (&start[START.len() + RECORD_HEAD_BYTES..], &unchecked.to_bytes()[start.len() + RECORD_HEAD_BYTES..]);
    vec![whole, [header, b"\n", entries].concat()]
}
