//! A level to roam. It shows what a level is made of, each a piece of its own: day and night, street life that never
//! runs out, and a heist with a door, a carried prop and a marker for one seat.

mod days;
mod heist;
mod streets;

use runhost_sdk::prelude::*;

mission!(|run| {
    run.add(RespawnAfter(3.0));
    run.add(days::Days::default());
    run.add(streets::Streets::default());
    Ok(heist::Heist::Closed)
});
