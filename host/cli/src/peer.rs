//! A game page's socket, for the tools that drive a room by themselves.

use runhost_protocol::State;
use runhost_protocol::binary::{Snapshot, StateEncoder};
use runhost_protocol::socket::ServerMessage;
use runhost_server::{Closing, Ending, Frame, Incoming, Reader, Socket, Writer};
use serde_json::json;

pub struct Peer {
    reader: Reader,
    writer: Writer,
    /// `None` for the JSON protocol.
    encoder: Option<StateEncoder>,
    snapshot: Snapshot,
}

impl Peer {
    pub fn new(socket: Socket) -> Self {
        let encoder = socket.binary.map(StateEncoder::new);
        let (reader, writer) = socket.split(&Default::default());
        Self { reader, writer, encoder, snapshot: Snapshot::default() }
    }

    /// What it has sent since the last call. Pings are answered here.
    pub fn hear(&mut self) -> Result<Vec<Incoming>, Ending> {
        self.reader.wake(false);
        self.reader.allow_more();
        let mut heard = Vec::new();
        while let Some(incoming) = self.reader.read()? {
            match incoming {
                Incoming::Ping(payload) => self.writer.queue(Frame::Pong(payload)),
                incoming => heard.push(incoming),
            }
        }
        Ok(heard)
    }

    pub fn tell(&mut self, message: &ServerMessage) {
        self.writer.queue(Frame::Text(json!(message).to_string().into()));
    }

    pub fn show(&mut self, state: &State) {
        let Some(encoder) = &mut self.encoder else { return self.tell(&ServerMessage::State(state.clone())) };
        let mut frame = Vec::new();
        self.snapshot.update(&state.entities);
        encoder.encode(state, &self.snapshot, &state.entities.iter().collect::<Vec<_>>(), &mut frame);
        self.writer.queue(Frame::Binary(frame));
    }

    pub fn flush(&mut self) -> Result<(), Ending> {
        self.writer.flush()
    }

    pub fn close(self, closing: Closing) {
        tokio::spawn(self.writer.close(closing));
    }
}
