//! Each player's choice between the usual camera and one that keeps the ball in view.

use std::collections::BTreeSet;

use runhost_sdk::prelude::*;

#[derive(Default)]
pub struct Cameras {
    on_the_ball: BTreeSet<Seat>,
    ball: Option<Prop>,
}

impl Cameras {
    pub fn update(&mut self, run: &Run, ball: Option<Prop>) -> Result {
        let presses = run.presses("ballCam");
        for press in &presses {
            if !self.on_the_ball.remove(&press.seat) {
                self.on_the_ball.insert(press.seat);
            }
        }
        if std::mem::replace(&mut self.ball, ball) == ball && presses.is_empty() {
            return Ok(());
        }
        run.seats().into_iter().try_for_each(|seat| {
            run.show(seat).camera(ball.filter(|_| self.on_the_ball.contains(&seat)).map(Camera::tracking))
        })
    }
}
