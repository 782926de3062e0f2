//! What was last sent on a link, for the room to be given what it had not played when it moved.

use std::collections::VecDeque;

use runhost_protocol::PlayerInput;

/// The inputs of a move's longest pause. A server takes that many at once, as the backlog of a stalled link.
const KEPT: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outgoing {
    Text(String),
    Input(PlayerInput),
}

#[derive(Default)]
pub(super) struct Outbox {
    /// Each with how many texts, and how many messages of both sorts, came before it.
    kept: VecDeque<(Outgoing, u32, u32)>,
    texts: u32,
    all: u32,
}

impl Outbox {
    pub fn add(&mut self, message: Outgoing) {
        let is_text = matches!(message, Outgoing::Text(_));
        self.kept.push_back((message, self.texts, self.all));
        self.kept.drain(..self.kept.len().saturating_sub(KEPT));
        (self.texts, self.all) = (self.texts + u32::from(is_text), self.all + 1);
    }

    /// As `moved` has them.
    pub fn forget_played(&mut self, heard: u32, taken: Option<u32>) {
        self.kept.retain(|(message, texts_before, all_before)| match (message, taken) {
            (_, None) => *all_before >= heard,
            (Outgoing::Text(_), Some(_)) => *texts_before >= heard,
            (Outgoing::Input(input), Some(_)) => input.seq > taken,
        });
    }

    /// Empties it, for a new link.
    pub fn take(&mut self) -> Vec<Outgoing> {
        std::mem::take(self).kept.into_iter().map(|(message, ..)| message).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_old_room_did_not_play_is_left_over_either_transport() {
        let input = |seq| Outgoing::Input(PlayerInput { seq: Some(seq), ..PlayerInput::default() });
        let sent = [input(7), Outgoing::Text("a".into()), input(8), Outgoing::Text("b".into()), input(9)];
        let left = |heard, taken| {
            let mut outbox = Outbox::default();
            sent.iter().for_each(|message| outbox.add(message.clone()));
            outbox.forget_played(heard, taken);
            outbox.take()
        };
        assert_eq!(left(2, None), sent[2..]);
        assert_eq!(left(2, Some(7)), [input(8), input(9)]);
        assert_eq!(left(1, Some(9)), sent[3..4]);
    }
}
