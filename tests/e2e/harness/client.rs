//! A player on a real WebSocket.

use futures_util::{SinkExt, StreamExt};
use runhost_protocol::binary::StateDecoder;
use runhost_protocol::socket::ServerMessage;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::PATIENCE;

pub struct Client {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    decoder: StateDecoder,
    pub welcome: Value,
    /// Every message so far. A binary state is here as its JSON.
    pub messages: Vec<Value>,
    close_code: Option<u16>,
    pub close_reason: String,
}

impl Client {
    /// The error is the close code; 0 if nothing listens.
    pub async fn join(url: &str) -> Result<Self, u16> {
        Self::join_with(url, None).await
    }

    pub async fn join_with(url: &str, subprotocol: Option<&str>) -> Result<Self, u16> {
        Self::knock(url, subprotocol).await?.welcomed().await
    }

    /// Connects, and doesn't wait for the room.
    pub async fn knock(url: &str, subprotocol: Option<&str>) -> Result<Self, u16> {
        let mut request = url.into_client_request().unwrap();
        request.headers_mut().extend(subprotocol.map(|name| {
            ("sec-websocket-protocol".parse::<reqwest::header::HeaderName>().unwrap(), name.parse().unwrap())
        }));
        let (socket, _) = connect_async_with_config(request, None, true).await.map_err(|_| 0u16)?;
        Ok(Self {
            socket,
            decoder: StateDecoder::default(),
            welcome: Value::Null,
            messages: vec![],
            close_code: None,
            close_reason: String::new(),
        })
    }

    pub async fn welcomed(mut self) -> Result<Self, u16> {
        self.next("state").await?;
        self.welcome = self.messages[0].clone();
        assert_eq!(self.welcome["type"], "welcome");
        Ok(self)
    }

    pub async fn send(&mut self, message: Value) {
        self.send_frame(Message::text(message.to_string())).await;
    }

    pub async fn send_frame(&mut self, frame: Message) {
        let _ = self.socket.send(frame).await;
    }

    /// Sends these in one write, as a link does after a stall.
    pub async fn send_at_once(&mut self, messages: impl IntoIterator<Item = Value>) {
        for message in messages {
            let _ = self.socket.feed(Message::text(message.to_string())).await;
        }
        let _ = self.socket.flush().await;
    }

    async fn read(&mut self) -> Result<Message, u16> {
        if let Some(code) = self.close_code {
            return Err(code);
        }
        let frame = tokio::time::timeout(PATIENCE, self.socket.next()).await.expect("the server says something");
        match frame.and_then(Result::ok) {
            Some(Message::Close(Some(close))) => {
                self.close_reason = close.reason.to_string();
                Err(*self.close_code.insert(close.code.into()))
            }
            None | Some(Message::Close(None)) => Err(*self.close_code.insert(1006)),
            Some(frame) => {
                match &frame {
                    Message::Text(text) => self.messages.push(serde_json::from_str(text).unwrap()),
                    Message::Binary(bytes) => {
                        self.messages.push(json!(ServerMessage::State(self.decoder.decode(bytes).unwrap().clone())))
                    }
                    _ => {}
                }
                Ok(frame)
            }
        }
    }

    /// The next message of this type.
    pub async fn next(&mut self, kind: &str) -> Result<Value, u16> {
        loop {
            let known = self.messages.len();
            self.read().await?;
            if let Some(message) = self.messages.get(known).filter(|message| message["type"] == kind) {
                return Ok(message.clone());
            }
        }
    }

    /// A message that fits, whether it has come already or is still to.
    pub async fn find(&mut self, fits: impl Fn(&Value) -> bool) -> Result<Value, u16> {
        let mut known = 0;
        loop {
            if let Some(found) = self.messages[known..].iter().find(|message| fits(message)) {
                return Ok(found.clone());
            }
            known = self.messages.len();
            self.read().await?;
        }
    }

    /// Returns once the server has dealt with all that was sent before, and with the present time.
    pub async fn sync(&mut self) -> Result<(), u16> {
        // The first pong leaves as the ping is read; the second, only after the rest of that turn.
        for _ in 0..2 {
            self.send_frame(Message::Ping(Default::default())).await;
            while !self.read().await?.is_pong() {}
        }
        Ok(())
    }

    /// Sends nothing but the pong that the library owes the server's next ping.
    pub async fn answer_ping(&mut self) {
        while !self.read().await.unwrap().is_ping() {}
        self.socket.flush().await.unwrap();
    }

    pub async fn closed(&mut self) -> u16 {
        self.next("no such type").await.unwrap_err()
    }

    pub fn last(&self, kind: &str) -> &Value {
        self.messages.iter().rfind(|message| message["type"] == kind).unwrap_or(&Value::Null)
    }

    /// A seat's pawn in the last state.
    pub fn pawn(&self, seat: u32) -> &Value {
        self.last("state")["entities"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entity| entity["seat"] == seat)
            .unwrap_or(&Value::Null)
    }
}

/// A result as players are told it.
pub fn for_players(result: Value) -> Value {
    json!(serde_json::from_value::<runhost_protocol::RunResult>(result).unwrap().for_players())
}
