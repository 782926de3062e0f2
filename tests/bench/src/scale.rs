//! Whether a room's cost grows faster than its work. The rooms of a case are stepped in turn, as on a server.

use std::sync::Arc;
use std::time::{Duration, Instant};

use runhost_artifact::map::blockout_to_glb;
use runhost_artifact::{Artifact, assemble};
use runhost_protocol::{Limits, TICKS_PER_SECOND};
use runhost_room::Package;

use crate::reference::{self, Driver, PLAYERS, WARM_UP_TICKS};

const SECONDS: u32 = 10;

#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    rooms: u32,
    /// Times the reference room's boxes, and times its crates and people.
    map: u32,
    entities: u32,
    players: u32,
}

pub fn run() -> anyhow::Result<()> {
    let base = Case { name: "the reference", rooms: 10, map: 1, entities: 1, players: PLAYERS };
    let cases = [
        base,
        Case { name: "10 times the rooms", rooms: 100, ..base },
        Case { name: "10 times the map", map: 10, ..base },
        Case { name: "10 times the crates and people", entities: 10, ..base },
        Case { name: "64 players and their cars", players: 64, ..base },
    ];
    let mut all = cases.iter().map(Case::open).collect::<anyhow::Result<Vec<_>>>()?;
    let mut took = cases.map(|_| Duration::ZERO);
    // The cases take turns second by second, so that a busy machine slows all alike.
    for _ in 0..SECONDS {
        for (rooms, took) in all.iter_mut().zip(&mut took) {
            let started = Instant::now();
            (0..TICKS_PER_SECOND).for_each(|_| rooms.iter_mut().for_each(Driver::play_tick));
            *took += started.elapsed() / rooms.len() as u32;
        }
    }
    println!("{:<32}{:>18}{:>8}{:>23}", "", "ms a room-second", "ratio", "bytes a player-second");
    for ((case, rooms), each) in cases.iter().zip(&all).zip(took) {
        rooms.iter().try_for_each(Driver::check_live)?;
        let (ms, ratio) = (each.as_secs_f64() * 1000.0 / f64::from(SECONDS), each.div_duration_f64(took[0]));
        let bytes = rooms[0].sent_bytes / (case.players * SECONDS) as usize;
        println!("{:<32}{ms:>18.2}{ratio:>8.1}{bytes:>23}", case.name);
    }
    Ok(())
}

impl Case {
    fn open(&self) -> anyhow::Result<Vec<Driver>> {
        let (limits, artifact) = (Limits::default(), Artifact::read(reference::ARTIFACT.into(), &Limits::default())?);
        let maps = [("slab".to_owned(), blockout_to_glb("slab", self.blockout().as_bytes())?.into())].into();
        let file = assemble(
            artifact.code.to_vec(),
            &artifact.manifest,
            &runhost_artifact::Files { maps, ..Default::default() },
        );
        let package = Arc::new(Package::compile(file.into(), &limits)?);
        let open = |_| {
            let mut room = Driver::new(&package, self.players, |_, _| {});
            room.play(WARM_UP_TICKS);
            room.sent_bytes = 0;
            room
        };
        Ok((0..self.rooms).map(open).collect())
    }

    /// Each kind of thing has its own ground, so that more of it makes no more collisions.
    fn blockout(&self) -> String {
        let (box_rows, rows, car_rows) = (10 * self.map, self.entities, self.players / 8);
        format!(
            "box at 0 -1 0 size 1800 1 1800
             box at 120 0 -76 size 3 3 3 repeat 20 step 0 0 8 repeat {box_rows} step 8 0 0
             marker crate at -62 0 20 repeat 32 step 4 0 0 repeat {rows} step 0 0 4
             marker walker at -60 0 70 repeat 16 step 8 0 0 repeat {rows} step 0 0 8
             spawn at -77 0 0 repeat 8 step 20 0 0 repeat {car_rows} step 0 0 -20"
        )
    }
}
