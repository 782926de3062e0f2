//! The TypeScript view of the types that clients and pages meet.

use ts_rs::{Config, TS};

use crate::{api, kinds, lobby, platform, progress, queues, rooms, scene, show, socket, statement, widgets};

const HEAD: &str = "// Generated from host/model and host/protocol by `UPDATE=1 cargo test --workspace generated`.\n";

macro_rules! declarations {
    ($($type:ty),* $(,)?) => { [$(declaration::<$type>()),*].concat() };
}

fn declaration<T: TS>() -> String {
    let text =
        format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::new().with_large_int("number")));
    text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn one_of(name: &str, words: &[&str]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| format!("{word:?}")).collect();
    format!("\nexport type {name} = {};\n", quoted.join(" | "))
}

/// Each generated module's path under the web sources, and its text.
pub fn typescript_modules() -> [(&'static str, String); 2] {
    let client = [
        declarations!(
            serde_json::Value,
            crate::SeatIndex,
            crate::TeamIndex,
            crate::EntityId,
            crate::Tick,
            crate::Digest
        ),
        declarations!(crate::ErrorBody, crate::ErrorCode, crate::RunResult, crate::Outcome, crate::SeatResult),
        declarations!(crate::TimingOverrides),
        declarations!(
            crate::InputMessage,
            crate::State,
            crate::OwnMotion,
            crate::Entity,
            crate::Shot,
            crate::PartState
        ),
        declarations!(kinds::Kinds, kinds::PersonKind, kinds::CarKind, kinds::PropKind, kinds::Weapon, kinds::Movement),
        declarations!(
            scene::Scene,
            scene::MissionInfo,
            scene::Mode,
            scene::JoinInProgress,
            scene::Team,
            scene::MapAssets
        ),
        declarations!(scene::Asset, scene::MapGeometry, scene::Collider, scene::OrientedBox, scene::Part, scene::Zone),
        declarations!(socket::ClientMessage, socket::ServerMessage, socket::Welcome, socket::PhaseInfo, socket::Phase),
        declarations!(
            socket::GameState,
            socket::Gate,
            socket::SeatState,
            socket::Roster,
            socket::RosterSeat,
            socket::Hud
        ),
        declarations!(
            socket::Objective,
            socket::Marker,
            crate::Verb,
            socket::Clock,
            socket::VoteInfo,
            socket::VoteStatus
        ),
        declarations!(crate::Usable, crate::Slide, crate::Simulation),
        declarations!(crate::Property, kinds::Shape, crate::Ability, crate::GamepadButton),
        declarations!(crate::Gear, crate::CarriedWeapon, crate::AbilityState, crate::Blast, crate::PartTurn),
        declarations!(crate::Mover, crate::Motion, crate::Keyframe, crate::MotionChange),
        declarations!(widgets::Widget, widgets::WidgetContent, widgets::WidgetItem, socket::Advice, socket::Gait),
        declarations!(lobby::Lobby, lobby::OpenParty, lobby::NewParty, lobby::Membership, lobby::PartyView),
        declarations!(lobby::StartParty, lobby::LobbyLevel, lobby::JoinParty, lobby::MissionVote),
        declarations!(lobby::LobbyResult, lobby::LobbyReplay, scene::ScoreLabel, scene::Scorer, socket::Playback),
        declarations!(lobby::NewLobbyTicket, lobby::LobbyTicket, queues::MadeTicket, queues::TicketStatus),
        declarations!(show::Lasting, show::LastingContent, show::Moment, show::Spot, show::Sound, show::Effect),
        declarations!(show::Sky, show::Camera, show::Waypoint),
        one_of("BuiltInSound", show::BUILT_IN_SOUNDS),
        one_of("EffectName", show::EFFECTS),
        one_of("Stance", show::STANCES),
        one_of("Gesture", show::GESTURES),
    ];
    let operator = [
        "import type { Digest, Outcome, Phase, RunResult, SeatIndex, SeatState, TeamIndex, TimingOverrides } from '../../client/wire.js';\n"
            .to_owned(),
        declarations!(api::ServerList, api::ServerEntry, rooms::RoomList, rooms::RoomStatus, rooms::SeatStatus),
        declarations!(api::RunPage, api::RunRecord, api::RosterEntry, api::RunStatus),
        declarations!(platform::LevelFailurePage, platform::LevelFailure, platform::Caller, platform::Scope),
        declarations!(platform::VersionPage, platform::VersionEntry, platform::VersionState, progress::SaveFate),
        declarations!(statement::Trial, statement::TrialGame, statement::MissionLog, statement::LogLine),
        declarations!(platform::KeyPage, platform::KeyEntry, platform::MadeKey, platform::AuditPage, platform::AuditEntry),
        declarations!(platform::UsagePage, platform::UsageEntry, platform::FailedWebhookPage, platform::FailedWebhook),
        declarations!(api::RunEvent, queues::QueuePage, queues::QueueEntry, progress::Watching),
    ];
    [
        ("client/wire.ts", HEAD.to_owned() + &client.concat()),
        ("pages/ops/wire.ts", HEAD.to_owned() + &operator.concat()),
    ]
}
