//! The TypeScript view of the types that clients meet.

use ts_rs::{Config, TS};

use crate::{kinds, lobby, scene, socket};

/// The text of the client library's generated module.
pub fn typescript_declarations() -> String {
    let config = Config::new().with_large_int("number");
    let mut text = String::from("// Generated from host/protocol by `UPDATE=1 cargo test --workspace generated`.\n");
    macro_rules! declare {
        ($($type:ty),* $(,)?) => {$(
            text += &format!("\n{}export {}\n", <$type>::docs().unwrap_or_default(), <$type>::decl(&config));
        )*};
    }
    declare!(serde_json::Value, crate::SeatIndex, crate::TeamIndex, crate::EntityId, crate::Tick, crate::Digest);
    declare!(crate::ErrorBody, crate::ErrorCode, crate::RunResult, crate::Outcome, crate::SeatResult);
    declare!(crate::InputMessage, crate::State, crate::OwnMotion, crate::Entity, crate::Shot, crate::PartState);
    declare!(kinds::Kinds, kinds::PersonKind, kinds::CarKind, kinds::PropKind, kinds::Weapon, kinds::Movement);
    declare!(scene::Scene, scene::MissionInfo, scene::Mode, scene::JoinInProgress, scene::Team, scene::MapAssets);
    declare!(scene::Asset, scene::MapGeometry, scene::Collider, scene::OrientedBox, scene::Part, scene::Zone);
    declare!(socket::ClientMessage, socket::ServerMessage, socket::Welcome, socket::PhaseInfo, socket::Phase);
    declare!(socket::GameState, socket::Gate, socket::SeatState, socket::Roster, socket::RosterSeat, socket::Hud);
    declare!(socket::Objective, socket::Marker, socket::Verb, socket::Clock, socket::VoteInfo, socket::VoteStatus);
    declare!(lobby::Lobby, lobby::OpenParty, lobby::NewParty, lobby::Membership, lobby::PartyView);
    declare!(lobby::StartParty, lobby::LobbyLevel);
    text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}
