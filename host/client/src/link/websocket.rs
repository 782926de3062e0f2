//! A link over a WebSocket.

use std::collections::VecDeque;

use futures_util::{SinkExt, StreamExt};
use runhost_protocol::binary::{StateDecoder, encode_input};
use runhost_protocol::socket::{BINARY_SUBPROTOCOL, BINARY_SUBPROTOCOL_2};
use runhost_protocol::{PlayerInput, Verbs};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::{Lost, Received, Traffic, read_state};
use crate::join_url::JoinUrl;

/// The default of 128 KiB is zeroed before every read.
const READ_BUFFER_BYTES: usize = 512;
const MASK_BYTES: u64 = 4;

pub(crate) struct WebSocket {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// A server of release 0.1 calls an input with any malformed.
    takes_verbs: bool,
    unsent: VecDeque<Message>,
    is_flushed: bool,
    decoder: StateDecoder,
    pub traffic: Traffic,
}

fn framed(payload_bytes: usize) -> u64 {
    payload_bytes as u64
        + match payload_bytes {
            ..126 => 2,
            126..65_536 => 4,
            _ => 10,
        }
}

impl WebSocket {
    pub async fn open(url: &JoinUrl, loads: bool) -> Result<Self, Lost> {
        crate::files::crypto_provider();
        let url = format!("{}&follows=1{}", url.socket, if loads { "&loads=1" } else { "" });
        let request = ClientRequestBuilder::new(url.parse().map_err(Lost::because)?);
        let request = request.with_sub_protocol(BINARY_SUBPROTOCOL_2).with_sub_protocol(BINARY_SUBPROTOCOL);
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let (socket, answer) = connect_async_with_config(request, Some(config), true).await.map_err(Lost::because)?;
        let takes_verbs = answer.headers().get("sec-websocket-protocol").is_some_and(|it| it == BINARY_SUBPROTOCOL_2);
        let (unsent, decoder, traffic) = Default::default();
        Ok(Self { socket, takes_verbs, unsent, is_flushed: true, decoder, traffic })
    }

    pub fn send_text(&mut self, text: &str) {
        self.queue(Message::text(text));
    }

    pub fn send_input(&mut self, mut input: PlayerInput) {
        if !self.takes_verbs {
            input.controls.verbs = Verbs::default();
        }
        self.queue(Message::binary(encode_input(&input).to_vec()));
    }

    fn queue(&mut self, message: Message) {
        self.traffic.sent += framed(message.len()) + MASK_BYTES;
        self.unsent.push_back(message);
        self.is_flushed = false;
    }

    async fn flush(&mut self) -> Result<(), tokio_tungstenite::tungstenite::Error> {
        while let Some(message) = self.unsent.front() {
            self.socket.feed(message.clone()).await?;
            self.unsent.pop_front();
        }
        self.socket.flush().await
    }

    pub async fn receive(&mut self, skims: bool) -> Result<Received, Lost> {
        if !self.is_flushed {
            // After a failure there may still be a close code to read.
            let _ = self.flush().await;
            self.is_flushed = true;
        }
        let message = self.socket.next().await.ok_or_else(|| Lost::because("the server hung up"))?;
        let message = message.map_err(Lost::because)?;
        self.traffic.received += framed(message.len());
        match message {
            Message::Text(text) => Ok(Received::Text(text.to_string())),
            Message::Binary(frame) if StateDecoder::knows(&frame) => Ok(read_state(&mut self.decoder, &frame, skims)?),
            Message::Close(Some(close)) => Err(Lost { code: Some(close.code.into()), why: close.reason.to_string() }),
            _ => Ok(Received::SignOfLife),
        }
    }
}
