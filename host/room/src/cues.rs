//! What a client is told besides its states, so that it needn't guess: what it can use, where parts are sliding to,
//! and which way it has been turned. Nothing here changes the run.

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{SeatIndex, Slide, Tick};

use crate::Audience;
use crate::game::Game;

impl Game {
    /// Before each state.
    pub fn announce_cues(&mut self) {
        let slide = |(name, to, steps): (&str, glam::Vec3, u32)| Slide {
            name: name.to_owned(),
            to: to.to_array(),
            ends_tick: Tick(self.tick.0 + steps),
        };
        let slides: Vec<Slide> = self.world.slides().map(slide).collect();
        if slides != self.told_slides {
            self.told_slides.clone_from(&slides);
            self.send(Audience::Everyone, ServerMessage::Slides { slides });
        }
        for seat in self.seat_indexes() {
            let usable = self.pawn_of(seat).and_then(|pawn| pawn.usable()).filter(|_| !self.is_held(seat));
            let player = &mut self.players[seat.index()];
            let (is_news, turn) = (std::mem::replace(&mut player.usable, usable) != usable, player.untold_turn.take());
            if is_news {
                self.send(Audience::Seat(seat), ServerMessage::Usable { usable });
            }
            if let Some(yaw) = turn {
                self.send(Audience::Seat(seat), ServerMessage::Turn { yaw });
            }
        }
    }

    /// For a new connection.
    pub fn cues_for(&self, seat: SeatIndex) -> impl Iterator<Item = ServerMessage> {
        let usable = self.players[seat.index()].usable.map(|usable| ServerMessage::Usable { usable: Some(usable) });
        let slides = (!self.told_slides.is_empty()).then(|| ServerMessage::Slides { slides: self.told_slides.clone() });
        usable.into_iter().chain(slides)
    }
}
