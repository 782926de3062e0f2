//! Reaches one room from any thread, whichever lane it is on or between.

use std::sync::Arc;

use mio::Token;
use parking_lot::Mutex;
use runhost_protocol::{CloseCode, SeatIndex};

use super::tenant::Tenant;
use super::{Command, Lane};
use crate::hosted::{Hosted, Order};

const SEAT_BITS: u32 = 16;

#[derive(Clone)]
pub(crate) struct Mailbox(Arc<Inner>);

struct Inner {
    key: usize,
    home: Arc<Lane>,
    /// `None` once the room has closed.
    waiting: Mutex<Option<Waiting>>,
}

struct Waiting {
    orders: Vec<Order>,
    /// The lane that took the room in last. The next one looks for orders when it does.
    lane: Arc<Lane>,
}

impl Mailbox {
    pub(super) fn new(key: usize, home: Arc<Lane>) -> Self {
        let waiting = Mutex::new(Some(Waiting { orders: Vec::new(), lane: home.clone() }));
        Self(Arc::new(Inner { key, home, waiting }))
    }

    pub fn send(&self, order: Order) {
        match &mut *self.0.waiting.lock() {
            Some(waiting) => {
                waiting.orders.push(order);
                waiting.lane.send(Command::Ring(self.0.key));
            }
            None => self.refuse(order),
        }
    }

    /// Answers for a room that has closed. Dropping an order tells whoever else waits on it.
    pub fn refuse(&self, order: Order) {
        if let Order::Join(joining) | Order::Welcome(joining, _) = order {
            let why = "the room has closed".to_owned();
            self.0.home.send(Command::Close(Box::new(joining.socket), CloseCode::RoomClosed, why));
        }
    }

    pub fn host(&self, room: Hosted) {
        self.0.home.host(Tenant::new(room));
    }

    pub fn token(&self, seat: SeatIndex) -> Token {
        Token(self.0.key << SEAT_BITS | seat.index())
    }

    /// The room's key and the seat.
    pub(super) fn read_token(token: Token) -> (usize, SeatIndex) {
        (token.0 >> SEAT_BITS, SeatIndex((token.0 & ((1 << SEAT_BITS) - 1)) as u32))
    }

    pub(super) fn key(&self) -> usize {
        self.0.key
    }

    pub(super) fn home(&self) -> Arc<Lane> {
        self.0.home.clone()
    }

    pub(super) fn move_to(&self, lane: &Arc<Lane>) {
        if let Some(waiting) = &mut *self.0.waiting.lock() {
            waiting.lane = lane.clone();
            lane.send(Command::Ring(self.0.key));
        }
    }

    pub(super) fn take_orders(&self) -> Vec<Order> {
        self.0.waiting.lock().as_mut().map(|waiting| std::mem::take(&mut waiting.orders)).unwrap_or_default()
    }

    pub(super) fn close(&self) {
        let waiting = self.0.waiting.lock().take();
        waiting.into_iter().flat_map(|waiting| waiting.orders).for_each(|order| self.refuse(order));
    }
}
