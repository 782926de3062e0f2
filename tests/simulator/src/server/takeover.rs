//! A server's part when a run goes from one to another.

use runhost_custody::Kin;
use runhost_hosting::storage::{RunFiles, Write};
use runhost_hosting::{Event, Heir, Machine, ReadyRoom, Remains};
use runhost_protocol::moving::{Mark, NewHome, TakeOver};
use runhost_protocol::rooms::{OpenRoom, RoomStatus};
use runhost_protocol::{ErrorBody, ErrorCode, Millis};

use super::{News, Server, Slot};
use crate::PROBE;
use crate::machine::SimulatedMachine;
use crate::reply::{Awaited, Reply, channel};

const STANDS_BY_FOR: Millis = Millis::from_secs(30);

pub struct Succession {
    /// Until it is given.
    order: Option<Reply<TakeOver>>,
    opened: Option<Reply<Result<RoomStatus, ErrorBody>>>,
}

impl Slot {
    pub(super) fn answer_takeover(&mut self) {
        if let Some((opened, status)) = self.succession.take().and_then(|it| it.opened).zip(self.status.clone()) {
            opened.send(Ok(status));
        }
    }
}

fn no_such_room() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such room")
}

impl Server {
    /// `is_answered` is whether the old room answers at its public address, if that matters.
    pub fn stand_by(
        &mut self,
        room: String,
        request: OpenRoom,
        is_answered: bool,
        reply: Reply<Result<(), ErrorBody>>,
    ) {
        if is_answered {
            return reply.send(Err(ErrorCode::CannotMove.because("its server still answers its players")));
        }
        let ((order, ordered), files) = (channel(&self.machine), RunFiles::new(&room, "0"));
        let succession = Some(Succession { order: Some(order), opened: None });
        let slot = self.rooms.entry(room.clone()).or_insert(Slot {
            files: Some(files.clone()),
            succession,
            ..Slot::default()
        });
        let heir = Heir { id: room.clone(), request, files: files.clone(), halt: slot.halt.clone() };
        self.spawn(async move |machine, tell| {
            let mut reply = Some(reply);
            match succeed(machine, heir, &mut reply, ordered).await {
                Ok(ready) => tell(News::Ready(Box::new(ready))),
                Err(error) => {
                    machine.fate.note("not taken over", &error.message);
                    let _ = machine.with_disk(move |disk| files.write(disk, &Write::Discard)).await;
                    reply.into_iter().for_each(|reply| reply.send(Err(error.clone())));
                    tell(News::Gone(room));
                }
            }
        });
    }

    pub fn take_over(&mut self, room: &str, order: TakeOver, reply: Reply<Result<RoomStatus, ErrorBody>>) {
        let succession = self.rooms.get_mut(room).and_then(|slot| slot.succession.as_mut());
        match succession.and_then(|it| it.order.take().map(|ordering| (it, ordering))) {
            Some((succession, ordering)) => {
                succession.opened = Some(reply);
                ordering.send(order);
            }
            None => reply.send(Err(ErrorCode::Unavailable.because("the room doesn't stand by"))),
        }
    }

    pub fn freeze(&mut self, room: &str, reply: Reply<Result<Mark, ErrorBody>>) {
        let Some(slot) = self.rooms.get_mut(room).filter(|slot| !slot.is_closed) else {
            return reply.send(Err(no_such_room()));
        };
        slot.freeze_reply = Some(reply);
        self.post(room, Event::Freeze);
    }

    pub(super) fn answer_freeze(&mut self, room: &str, answer: Result<(), ErrorBody>) {
        let Some(slot) = self.rooms.get_mut(room) else { return };
        let (reply, whole) =
            (slot.freeze_reply.take(), slot.shipment.as_ref().and_then(|it| it.shipment.borrow().whole()));
        if answer.is_ok() && whole.is_none() {
            self.post(room, Event::Thaw);
        }
        let unshipped = || ErrorCode::CannotMove.because("the API doesn't have all of its journal");
        reply.into_iter().for_each(|reply| reply.send(answer.clone().and_then(|()| whole.ok_or_else(unshipped))));
    }

    pub fn send_on(&mut self, room: &str, home: &NewHome) {
        let join_url = format!("{} {}", home.url, home.room);
        self.post(room, Event::Moved(Box::new(move |_| join_url.clone())));
    }
}

async fn succeed(
    machine: &SimulatedMachine,
    heir: Heir,
    is_ready: &mut Option<Reply<Result<(), ErrorBody>>>,
    ordered: Awaited<TakeOver>,
) -> Result<ReadyRoom, ErrorBody> {
    let room = heir.id.clone();
    let fetch = async |from: u64| {
        let room = room.clone();
        let fetched = machine.ask(move |platform, now| {
            let run = platform.run_for(&room, Kin::Heir, now)?;
            Some((run.journal.get(from as usize..).unwrap_or_default().to_vec(), run.snapshot.clone().map(Vec::from)))
        });
        fetched.await.flatten().ok_or(ErrorCode::FetchFailed.because("its journal can't be fetched"))
    };
    let (journal, snapshot) = fetch(0).await?;
    if snapshot.is_some() {
        machine.fate.note("snapshot fetched", &room);
    }
    let remains = Remains { journal, snapshot, build: machine.build };
    let standby = runhost_hosting::stand_by(machine, machine, heir, PROBE.clone(), remains).await?;
    is_ready.take().into_iter().for_each(|reply| reply.send(Ok(())));
    machine.wait_until(machine.now() + STANDS_BY_FOR, || ordered.is_over()).await;
    let order = ordered.take().ok_or(ErrorCode::Unavailable.because("the move was called off"))?;
    let (rest, _) = fetch(standby.size()).await?;
    standby.take_over(machine, machine, &order, &rest).await
}
