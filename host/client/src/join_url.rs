//! A join URL, and the other addresses that follow from it.

use std::str::FromStr;

use runhost_protocol::token::JoinClaims;
use runhost_protocol::webtransport::Offer;
use url::{Position, Url};

use crate::refusal::{Reason, Refusal};

#[derive(Clone, PartialEq)]
pub(crate) struct JoinUrl {
    pub socket: Url,
    pub token: String,
}

impl FromStr for JoinUrl {
    type Err = Refusal;

    /// No error repeats the text, which may hold a token.
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let socket = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"));
        let socket = socket.ok_or_else(|| Reason::BadUrl.because("it must start with ws:// or wss://"))?;
        let token = socket.query_pairs().find(|(name, _)| name == "token").map(|(_, token)| token.into_owned());
        Ok(Self { token: token.ok_or_else(|| Reason::BadUrl.because("it has no token"))?, socket })
    }
}

impl JoinUrl {
    /// Over HTTP. `relative` is to the room's own path.
    pub fn of_file(&self, relative: &str) -> Option<Url> {
        let room = Url::parse(&self.socket.as_str().replacen("ws", "http", 1)).ok()?;
        // The token goes along, so it must not be to another server.
        room.join(relative).ok().filter(|url| url.origin() == room.origin())
    }

    /// Where its session is opened, if its server takes WebTransport.
    pub fn webtransport(&self) -> Option<(Url, Offer)> {
        let JoinClaims { webtransport, room, .. } = JoinClaims::unverified(&self.token)?;
        let (offer, host) = (webtransport?, &self.socket[Position::BeforeHost..Position::AfterHost]);
        let address =
            offer.address.clone().or_else(|| Some(format!("{host}:{}", self.socket.port_or_known_default()?)))?;
        Some((Url::parse(&format!("https://{address}/rooms/{room}/wt?token={}", self.token)).ok()?, offer))
    }
}
