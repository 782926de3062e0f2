//! Passes what a session's player sends to its room, until one of them lets go.

use std::time::Duration;

use runhost_hosting::{Event, Incoming, LinkId};
use runhost_protocol::bounds;
use runhost_service::Connection;
use web_transport_quinn::{SendStream, Session};

use crate::mailbox::{Mail, Mailbox};
use crate::outlet::Outlet;
use crate::players::Arrival;
use crate::session::{self, Records};
use crate::socket::Ending;
use crate::state::State;

/// What even an empty message counts as, since each takes a place in the room's queue.
const LEAST_MESSAGE_BYTES: usize = 16;
const WAIT_FOR_THE_ROOM: Duration = Duration::from_millis(4);

pub(super) async fn play(
    state: &State,
    (session, connection): (&Session, &Connection),
    arrival: Arrival,
    (out, records): (SendStream, Records),
    on_seated: impl FnOnce(),
) {
    // Before any wait, since connections that wait for a rebuild reach their room in any order.
    let (link, (writer, pump)) = (state.next_link(), session::writer(session));
    // Before the files that are being fetched.
    let _ = out.set_priority(1);
    let (join, mailbox) = match arrival.check(state, connection).await {
        Ok((join, entry, _)) => (join, entry.mailbox.clone()),
        Err(closing) => {
            writer.close(closing);
            return pump.run(out, connection).await;
        }
    };
    connection.prove();
    on_seated();
    let _open = state.open_sessions.subscribe();
    mailbox.post(state.config.clock.now(), Mail::Join(link, join, Outlet::WebTransport(Box::new(writer))));
    mailbox.ring();
    let _farewell = Farewell { state, mailbox: &mailbox, link };
    let mut pumping = std::pin::pin!(pump.run(out, connection));
    tokio::select! {
        () = &mut pumping => {}
        ending = listen(state, session, records, &mailbox, link) => {
            mailbox.send(state.config.clock.now(), ending.of(link));
            pumping.await;
        }
    }
}

/// Tells the room if the session goes while it still holds the link.
struct Farewell<'a> {
    state: &'a State,
    mailbox: &'a Mailbox,
    link: LinkId,
}

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        self.mailbox.send(self.state.config.clock.now(), Ending::Lost.of(self.link));
    }
}

async fn listen(state: &State, session: &Session, mut records: Records, mailbox: &Mailbox, link: LinkId) -> Ending {
    let (mut emptyings, mut unread_bytes) = (mailbox.emptyings(), 0);
    loop {
        let (incoming, bytes) = tokio::select! {
            datagram = session.read_datagram() => match datagram {
                Ok(datagram) => (Incoming::from_datagram(&datagram), datagram.len()),
                Err(_) => return Ending::Lost,
            },
            record = records.next() => match record {
                Ok(text) => (Incoming::from_text(&text), text.len()),
                Err(ending) => return ending,
            },
        };
        let event = Event::Heard(link, incoming);
        let is_urgent = event.is_urgent();
        mailbox.post(state.config.clock.now(), Mail::Event(event));
        is_urgent.then(|| mailbox.ring());
        unread_bytes += bytes.max(LEAST_MESSAGE_BYTES);
        while unread_bytes > bounds::UNREAD_BYTES && emptyings == mailbox.emptyings() {
            mailbox.ring();
            tokio::time::sleep(WAIT_FOR_THE_ROOM).await;
        }
        if std::mem::replace(&mut emptyings, mailbox.emptyings()) != emptyings {
            unread_bytes = 0;
        }
    }
}
