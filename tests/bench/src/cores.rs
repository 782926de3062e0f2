//! What a second core adds. It has no sockets, since their players would need a core too.

use std::time::Duration;

use parking_lot::Mutex;
use runhost_bench::reference::{self, Driver, PLAYERS, WARM_UP_TICKS};
use runhost_protocol::{TICKS_PER_SECOND, TICKS_PER_STATE};

use crate::in_parallel;

const ROOMS_FOR_A_CORE: usize = 150;
const SECONDS: u32 = 10;

pub fn run() -> anyhow::Result<()> {
    let package = reference::package()?;
    let open = |_| {
        let mut room = Driver::new(&package, PLAYERS, |_, _| {});
        room.play(WARM_UP_TICKS);
        Mutex::new(room)
    };
    let rooms: Vec<_> = (0..2 * ROOMS_FOR_A_CORE).map(open).collect();
    let mut took = [Duration::ZERO; 2];
    // They take turns second by second. As on a server, any thread takes any room's turn.
    for threads in (0..SECONDS).flat_map(|_| [1, 2]) {
        let rooms = &rooms[..threads * ROOMS_FOR_A_CORE];
        let turns = rooms.len() as u64 * u64::from(TICKS_PER_SECOND / TICKS_PER_STATE);
        took[threads - 1] += in_parallel(turns, threads, |turn| {
            rooms[turn as usize % rooms.len()].lock().take_turn(TICKS_PER_STATE);
            Ok(())
        })?;
    }
    rooms.iter().try_for_each(|room| room.lock().check_live())?;
    println!("{}", serde_json::json!({"twoCoresOverOne": 2.0 * took[0].div_duration_f64(took[1])}));
    Ok(())
}
