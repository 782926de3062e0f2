//! Whether a room's cost grows faster than its work. The rooms of a case take turns.

use std::sync::Arc;
use std::time::{Duration, Instant};

use runhost_artifact::map::blockout_to_glb;
use runhost_artifact::{Artifact, assemble};
use runhost_bench::reference::{self, Driver, PLAYERS, WARM_UP_TICKS};
use runhost_protocol::{Limits, TICKS_PER_SECOND, TICKS_PER_STATE};
use runhost_room::Package;
use serde_json::{Map, json};

const SECONDS: u32 = 10;

#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    rooms: u32,
    /// A server plays a whole state. With less, a room is fetched into the cache more often.
    ticks_in_a_turn: u32,
    /// Times the reference room's boxes.
    map: u32,
    entities: Entities,
    players: u32,
    speaks_the_first_version: bool,
}

#[derive(Clone, Copy)]
enum Entities {
    /// Times the reference room's crates and people.
    Times(u32),
    /// As many as a room may have, on both sides of the cars. All move but two.
    Crowd,
}

pub fn run(only: &[String]) -> anyhow::Result<()> {
    let base = Case {
        name: "reference",
        rooms: 10,
        ticks_in_a_turn: 1,
        map: 1,
        entities: Entities::Times(1),
        players: PLAYERS,
        speaks_the_first_version: false,
    };
    let crowd = Case { name: "crowd", rooms: 1, entities: Entities::Crowd, ..base };
    let mut cases = vec![
        base,
        Case { name: "tenTimesTheRooms", rooms: 100, ..base },
        Case { name: "referenceInWholeStates", ticks_in_a_turn: TICKS_PER_STATE, ..base },
        Case { name: "tenTimesTheRoomsInWholeStates", rooms: 100, ticks_in_a_turn: TICKS_PER_STATE, ..base },
        Case { name: "tenTimesTheMap", map: 10, ..base },
        Case { name: "tenTimesTheCratesAndPeople", entities: Entities::Times(10), ..base },
        Case { name: "sixtyFourPlayers", players: 64, ..base },
        crowd,
        Case { name: "crowdInTheFirstVersion", speaks_the_first_version: true, ..crowd },
    ];
    cases.retain(|case| only.is_empty() || only.iter().any(|name| name == case.name));
    anyhow::ensure!(only.is_empty() || cases.len() == only.len(), "not all of {only:?} are cases");
    let mut all = cases.iter().map(Case::open).collect::<anyhow::Result<Vec<_>>>()?;
    let mut took = vec![Duration::ZERO; cases.len()];
    // The cases take turns second by second, so that a busy machine slows all alike.
    for _ in 0..SECONDS {
        for ((case, rooms), took) in cases.iter().zip(&mut all).zip(&mut took) {
            let started = Instant::now();
            for _ in 0..TICKS_PER_SECOND / case.ticks_in_a_turn {
                rooms.iter_mut().for_each(|room| room.take_turn(case.ticks_in_a_turn));
            }
            *took += started.elapsed() / case.rooms;
        }
    }
    let mut figures = Map::new();
    for ((case, rooms), each) in cases.iter().zip(&all).zip(&took) {
        rooms.iter().try_for_each(Driver::check_live)?;
        let row = json!({
            "entities": rooms[0].room.frame().entities.len(),
            "cpuMsPerRoomS": each.as_secs_f64() * 1000.0 / f64::from(SECONDS),
            "ratio": each.div_duration_f64(took[0]),
            "bytesPerPlayerS": rooms[0].sent_bytes / (case.players * SECONDS) as usize,
        });
        figures.insert(case.name.to_owned(), row);
    }
    println!("{}", json!(figures));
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
            self.speaks_the_first_version.then(|| room.speak_the_first_version());
            room.play(WARM_UP_TICKS);
            room.sent_bytes = 0;
            room
        };
        Ok((0..self.rooms).map(open).collect())
    }

    /// Each kind of thing has its own ground, so that more of it makes no more collisions.
    fn blockout(&self) -> String {
        let (box_rows, car_rows) = (10 * self.map, self.players / 8);
        let entities = match self.entities {
            Entities::Times(rows) => format!(
                "marker crate at -62 0 20 repeat 32 step 4 0 0 repeat {rows} step 0 0 4
                 marker walker at -60 0 70 repeat 16 step 8 0 0 repeat {rows} step 0 0 8"
            ),
            Entities::Crowd => "marker crate at -110 0 0 repeat 2 step 4 0 0
                 marker walker at -90 0 25 repeat 35 step 5 0 0 repeat 29 step 0 0 4
                 marker walker at -90 0 -25 repeat 35 step 5 0 0 repeat 29 step 0 0 -4"
                .to_owned(),
        };
        format!(
            "box at 0 -1 0 size 1800 1 1800
             box at 120 0 -76 size 3 3 3 repeat 20 step 0 0 8 repeat {box_rows} step 8 0 0
             {entities}
             spawn at -77 0 0 repeat 8 step 20 0 0 repeat {car_rows} step 0 0 -20"
        )
    }
}
