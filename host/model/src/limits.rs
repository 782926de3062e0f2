//! Every bound, with its reason. A released limit may be raised but never lowered.

use serde::{Deserialize, Serialize};

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;

macro_rules! limits {
    ($(#[doc = $doc:literal] $field:ident: $default:expr,)*) => {
        /// The bounds that an operator can change. They are part of a room's opening, since they can change a result.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Limits {
            $(#[doc = $doc] pub $field: u64,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Limits {
            /// Each limit's name, meaning and value, so that the command line offers a flag for every one.
            pub fn fields_mut(&mut self) -> Vec<(&'static str, &'static str, &mut u64)> {
                vec![$((stringify!($field), $doc.trim_ascii(), &mut self.$field),)*]
            }
        }
    };
}

limits! {
    /// The size of an artifact, which is held in memory whole.
    artifact_bytes: 64 * MIB,
    /// The size of an artifact's code, which bounds the compiler's work.
    code_bytes: 16 * MIB,
    /// The processor time that compiling one artifact may take.
    compile_seconds: 60,
    /// The memory that compiling one artifact may take.
    compile_memory_bytes: 2048 * MIB,
    /// A mission's memory.
    mission_memory_bytes: 64 * MIB,
    /// The fuel that a mission can save up for a burst.
    fuel_bucket: 30_000_000,
    /// The fuel that a mission gets each tick.
    fuel_per_tick: 1_000_000,
    /// The fuel for a mission's start, which runs off the threads that tick rooms.
    fuel_to_start: 1_000_000_000,
    /// What a mission may log in one tick; the rest is cut.
    log_bytes_per_tick: 4 * KIB,
    /// The seats of a room, gone ones included.
    seats: 64,
    /// The people, cars and props in a room.
    entities: 2048,
    /// The triangles in one map's colliders.
    map_triangles: 1_000_000,
    /// One message from a player.
    message_bytes: 4 * KIB,
    /// A player's messages a second, with room for a backlog of ten seconds.
    messages_per_second: 120,
    /// A run's params, as JSON.
    params_bytes: 64 * KIB,
    /// A mission's checkpoint.
    checkpoint_bytes: 256 * KIB,
}

/// The bounds that are the same everywhere.
pub mod bounds {
    use crate::Millis;

    /// An account, party or display name: each is copied into results and messages.
    pub const NAME_BYTES: usize = 256;
    /// A seat's `data`, as JSON.
    pub const SEAT_DATA_BYTES: usize = 16 * 1024;
    /// The key of a score, objective, marker, action or data message.
    pub const KEY_BYTES: usize = 64;
    /// A text that a mission shows to players.
    pub const TEXT_BYTES: usize = 256;
    /// The scores of a run, of a team or of a seat, which keeps results small.
    pub const SCORES: usize = 32;
    /// The objectives, and the markers, that one audience has at once.
    pub const HUD_ITEMS: usize = 32;
    /// One data message from a mission to clients.
    pub const DATA_BYTES: usize = 4 * 1024;
    /// The players' actions that wait for a mission's next poll, for each seat.
    pub const ACTIONS_PER_TICK: usize = 8;
    /// The bytes of a seat's actions in a second, and the seconds that it can save up. A journal keeps every one.
    pub const ACTION_BYTES_PER_SECOND: u64 = 4 * 1024;
    pub const ACTION_BURST_SECONDS: u64 = 16;
    /// All of an artifact's maps are in memory at once. Together they may be this many times the limit for one.
    pub const MAPS_AT_THE_LIMIT: u64 = 4;
    /// Parsed JSON can take a hundred times its size. These bound a manifest's, and that of a map or model.
    pub const MANIFEST_BYTES: usize = 1024 * 1024;
    pub const GLTF_OBJECTS: usize = 400_000;
    pub const GLTF_VALUES: usize = 4_000_000;
    /// What one compressed view, or one accessor, may grow to as a mission is built. An artifact is smaller.
    pub const DECODED_BYTES: usize = 256 * 1024 * 1024;
    /// The cause of an error, backtrace included.
    pub const CAUSE_BYTES: usize = 4 * 1024;
    /// How far from the origin anything may be; an `f32` still resolves 2 mm there.
    pub const WORLD_EXTENT_M: f32 = 16_000.0;
    /// The pairs of cars and props whose boxes overlap in one tick. A dense stack of 2,048 crates has about 26,000.
    pub const BODY_OVERLAPS: usize = 32_768;
    /// The map's boxes and triangles that moving cars and props overlap in one tick.
    pub const MAP_OVERLAPS: usize = 131_072;
    /// The pairs of a map's colliders that overlap each other, which the physics lists in memory.
    pub const COLLIDER_OVERLAPS: usize = 16_000_000;
    /// The work that one stage of a tick may do, such as walking the mission's people, in about nanoseconds.
    pub const STAGE_WORK: u64 = 8_000_000;
    /// The boxes and triangles within arm's length of a person. Nobody can walk where the map is denser.
    pub const PIECES_NEAR_A_PERSON: usize = 32_768;
    /// The work of making all of an artifact's navigation meshes, in about nanoseconds, and their polygons, which
    /// take some 300 bytes each. Without a mesh people head straight for their goals.
    pub const MESH_WORK: u64 = 30_000_000_000;
    pub const MESH_POLYGONS: usize = 1_200_000;
    /// The sizes of person, and of car, that get a mesh. The larger ones share the last.
    pub const MESH_SIZES: usize = 6;
    /// The work that a room's searches for paths earn in a tick, in about nanoseconds.
    pub const SEARCH_WORK_PER_TICK: u64 = 300_000;
    /// The polygons that one search visits. A longer way is found in stretches.
    pub const SEARCH_POLYGONS: usize = 65_536;
    /// How long one of the mission's people gets nowhere before it gives its order up: twenty seconds.
    pub const PATIENCE_TICKS: u32 = 1200;
    /// How far a shot is rewound: 250 ms. More would let a slow link hit people who are long behind cover.
    pub const REWIND_TICKS: u32 = 15;
    /// The work, in about nanoseconds, that each seat adds to deciding what its team can see of one state. Past it,
    /// opponents are sent, so a crowd on an intricate map costs secrecy and never sight or pace.
    pub const SIGHT_WORK_PER_SEAT: u64 = 60_000;
    /// Beyond this a player is sent only teammates and what the HUD points at.
    pub const VIEW_DISTANCE_M: f32 = 160.0;
    /// What is this near to a player is sent exactly, since its prediction may meet it.
    pub const EXACT_WITHIN_M: f32 = 8.0;
    /// What moves beyond that may be off by this share of the rest of its distance, which is about a pixel.
    pub const USUAL_ERROR_SHARE: f32 = 0.001;
    /// While movement takes more of a state than this, that share grows for all but players, up to the most.
    pub const MOVEMENT_BYTES: usize = 640;
    pub const MOST_ERROR_SHARE: f32 = 0.02;
    /// How long a listener may stay unfinished before it ends the run as an error: ten seconds.
    pub const LISTENER_TICKS: u32 = 600;
    /// The fixed settle after cleanup and after the respawn wave.
    pub const SETTLE_TICKS: u32 = 10;
    /// The longest wait for the world to stop changing.
    pub const QUIET_TICKS: u32 = 120;
    /// What a compile may take on top of its processor time. It yields to rooms, so on a busy server it mostly waits.
    pub const COMPILE_WAIT: Millis = Millis::from_secs(180);
    /// A link that has been silent this long steers with the held input.
    pub const SILENT_HOLD: Millis = Millis::from_secs(2);
    /// A link that has been silent this long is dropped.
    pub const SILENT_DROP: Millis = Millis::from_secs(10);
    /// How long a round's commit waits for clients to load a new map.
    pub const MAP_LOAD_WAIT: Millis = Millis::from_secs(15);
    /// How long a vote stays open.
    pub const VOTE_OPEN: Millis = Millis::from_secs(30);
    /// How long the opener of a failed vote waits to open another.
    pub const VOTE_COOLDOWN: Millis = Millis::from_secs(60);

    // What a mission can make.

    /// Each is a bit of an input.
    pub const ABILITIES: usize = 16;
    /// The changes of a player's abilities that wait for their tick: one is taken in each, so that none is lost.
    pub const WAITING_PRESSES: usize = 16;
    /// A person's weapons, each with a number key.
    pub const WEAPONS_CARRIED: usize = 8;
    /// Each is traced against every entity in each tick. While so many fly, no weapon fires another.
    pub const PROJECTILES: usize = 256;
    pub const BLAST_RADIUS_M: f32 = 100.0;
    /// The corners of a model's hull, which the manifest holds and every client is sent.
    pub const HULL_CORNERS: usize = 64;
    /// The parts and props that have a motion at once, and the keyframes of one. Every client is sent them all.
    pub const MOVERS: usize = 512;
    pub const KEYFRAMES: usize = 64;
    /// Those of all its motions. A new connection gets them in one message, of about half a megabyte at most.
    pub const ROOM_KEYFRAMES: usize = 4096;
    /// Radians a second. More would turn a thing most of the way round between two states.
    pub const SPIN: f32 = 50.0;
    /// The areas of the zones that a mission has made. Each is tested against every entity.
    pub const MADE_AREAS: usize = 256;
    pub const PATROL_PLACES: usize = 64;
    /// The work of measuring one path, in about nanoseconds: a sixth of a full bucket of fuel.
    pub const PATH_LENGTH_WORK: u64 = 5_000_000;
    /// The people that one entity sees at once, the nearest first. Each takes a ray.
    pub const SEEN_AT_ONCE: usize = 16;
    /// The noises of one tick, and the things that one entity is known to touch.
    pub const NOISES_PER_TICK: usize = 256;
    pub const TOUCHES_AT_ONCE: usize = 32;
    /// How far from a thing a mission can let it be used.
    pub const USE_REACH_M: f32 = 20.0;
    /// What fits a phone's screen: a table's columns and rows, a menu's items, and an inventory's slots.
    pub const TABLE_COLUMNS: usize = 6;
    pub const TABLE_ROWS: usize = 16;
    pub const MENU_ITEMS: usize = 16;
    pub const SLOTS: usize = 10;
    /// The widgets that one audience has at once.
    pub const WIDGETS: usize = 16;
    /// The looks, loops, effects and cameras that last, for all audiences together. A new connection gets its own in
    /// one message, of about half a megabyte at most.
    pub const LASTING: usize = 2048;
    /// The sounds and effects that one audience is sent with a state. More can't be told apart, and are dropped.
    pub const MOMENTS: usize = 64;
    pub const WAYPOINTS: usize = 32;
    /// All of an artifact's sounds, each channel counted. A browser holds them decoded, at about 200 kB a second.
    pub const SOUND_SECONDS: u64 = 1200;

    // Missions and maps.

    /// A component from wit-bindgen has about three core instances; other toolchains make a few more.
    pub const MISSION_INSTANCES: usize = 32;
    /// Each memory reserves 4 GiB of address space, whatever its size.
    pub const MISSION_MEMORIES: usize = 4;
    /// The events of each kind between two polls. Outside a live round nothing empties the lists.
    pub const EVENTS_OF_A_KIND: usize = 4096;
    /// A room that nobody watches never has its shots taken.
    pub const SHOTS_IN_A_STATE: usize = 512;
    /// A manifest's teams, maps, params and each sort of kind: all are sent to every client.
    pub const MANIFEST_ENTRIES: usize = 256;
    /// Repeats multiply, so a short blockout could otherwise make a huge map.
    pub const BLOCKOUT_COPIES: usize = 50_000;
    /// Zones are tested against every entity, and parts are sent to every client.
    pub const ZONES_OR_PARTS: usize = 256;
    /// The visits to a map's nodes. One that has several parents is visited for each.
    pub const MAP_NODES: usize = 200_000;
    /// The lines of a mission's log that `sim` holds in memory.
    pub const SIM_LOG_LINES: usize = 10_000;
    /// Longer than any run with its gathering and its report. It bounds a rejoin URL, and a forged journal's replay.
    pub const RUN_LIFE: Millis = Millis::from_secs(2 * 86_400);

    // Players' links.

    /// A seat's connections a second. Each is answered with the whole scene, and is journalled.
    pub const JOINS_PER_SECOND: u64 = 8;
    /// From one of a seat's pings to the next.
    pub const PING_PAUSE: Millis = Millis(400);
    /// What is read from one link between two turns of its room.
    pub const UNREAD_BYTES: usize = 64 * 1024;
    /// The events that wait for a room before its links are left unread: a second of 64 players at their limit.
    pub const QUEUED_EVENTS: usize = 8192;
    /// What a client may leave unread before it is dropped. States don't add to it: they are skipped instead.
    pub const UNSENT_BYTES: usize = 2 * 1024 * 1024;
    /// Of a state's datagram. With QUIC's own headers it fits the 1,200 bytes that every path must carry.
    pub const DATAGRAM_BYTES: usize = 1100;
    /// The inputs in one datagram: over half a second of the quickest aiming, in under `DATAGRAM_BYTES`.
    pub const DATAGRAM_INPUTS: usize = 48;
    /// The datagrams that a seat may send for each message that it may. It also repeats inputs, and answers states.
    pub const DATAGRAMS_PER_MESSAGE: u64 = 4;
    /// The connections that one public address may hold without having shown a token or key. A browser opens six.
    pub const UNPROVEN_CONNECTIONS: usize = 256;
    /// What a new connection costs its address, and how much of that it can save up: 100 a second, and 1,000 at once.
    pub const HANDSHAKE_RATE: (Millis, Millis) = (Millis(10), Millis::from_secs(10));
    /// The same for a wrong key: one in two seconds, and 30 at once.
    pub const WRONG_KEY_RATE: (Millis, Millis) = (Millis::from_secs(2), Millis::from_secs(60));
    /// The addresses that one limit keeps in memory. Past this it forgets those that owe least.
    pub const LIMITED_ADDRESSES: usize = 65_536;
    /// How long a closed link is read dry, so that its close code arrives.
    pub const LINGER: Millis = Millis::from_secs(5);
    /// How long a room's clock waits for its players after a restart or a stall. A client tries every two seconds.
    pub const RETURN_WAIT: Millis = Millis::from_secs(3);

    // Journals, and a game server's disk.

    /// The largest journal that the API takes: an hour of 64 seats at the two bounds below, and a fifth to spare.
    pub const JOURNAL_BYTES: u64 = 512 * 1024 * 1024;
    /// A room that takes more, before it is compressed, has no snapshots. It would hardly be saved between two states.
    pub const SNAPSHOT_BYTES: usize = 32 * 1024 * 1024;
    /// What a seat can always add to a journal: about twice what a client does.
    pub const SEAT_JOURNAL_BYTES_PER_SECOND: u64 = 1280;
    /// What a run's seats can add beyond that, in equal shares.
    pub const JOURNAL_EXCESS_BYTES: u64 = 128 * 1024 * 1024;
    /// The end of its share, in which a seat's actions are dropped so that its steering and votes aren't.
    pub const SHARE_KEPT_FOR_STEERING: u64 = 64 * 1024;
    /// What a run holds in memory for a disk that fails or lags: about half an hour of eight players. Each run has one
    /// write under way at most, so this bounds the disk's queue too.
    pub const JOURNAL_BACKLOG_BYTES: usize = 8 * 1024 * 1024;
    /// How often a result, an added seat or a passed vote is written to a failing disk before it is told of unstored,
    /// and the pause after each try: half a minute. They are tries and not time, so that a stall uses none up.
    pub const WRITE_TRIES: u32 = 60;
    pub const WRITE_PAUSE: Millis = Millis(500);
    /// The space that is held back for those on a full disk: enough for about a hundred results.
    pub const RESERVE_BYTES: u64 = 2 * 1024 * 1024;
    /// The space besides, without which a server takes no run.
    pub const FREE_BYTES_FOR_A_RUN: usize = 64 * 1024;
    /// The recordings that couldn't be uploaded. The oldest go first.
    pub const KEPT_JOURNAL_BYTES: u64 = 1024 * 1024 * 1024;
    /// The artifacts and compiled code on disk, and the artifacts in memory that no room is using.
    pub const ARTIFACT_CACHE_BYTES: u64 = 2 * 1024 * 1024 * 1024;
    pub const SPARE_PACKAGES: usize = 16;
    /// The rebuilds of a run that the server may die in, so that one run can't crash every start.
    pub const REBUILDS: u32 = 5;
    /// How long a run waits for its machine to be able to rebuild it.
    pub const REBUILD_WAIT: Millis = Millis::from_secs(3600);
    /// The API's confirmation of a run, which must fit in a header.
    pub const CONFIRMATION_BYTES: usize = 8000;
    /// A run's metadata, and the labels of its placement, are in that.
    pub const METADATA_BYTES: usize = 4096;
    pub const PLACEMENT_LABELS: usize = 8;
    /// With its name and the `=`.
    pub const LABEL_BYTES: usize = 63;
    /// A player's data for a level, which is in its join URL.
    pub const LEVEL_DATA_BYTES: usize = 2048;
    /// What a mission keeps for an account, as JSON, and how deeply that nests.
    pub const SAVE_BYTES: usize = 4096;
    pub const SAVE_DEPTH: usize = 32;
    /// The end of a mission's log that is kept with its run.
    pub const KEPT_LOG_BYTES: usize = 64 * 1024;
    /// The accounts that a level room keeps out. The first to be removed may come back first.
    pub const BARRED_ACCOUNTS: usize = 256;
    /// The longest pause between two sends of a result.
    pub const REPORT_PAUSE: Millis = Millis::from_secs(30);
    /// The results that are sent at once, and the journals. Each takes a descriptor, and a journal is in memory.
    pub const REPORTS_AT_ONCE: usize = 32;
    pub const UPLOADS_AT_ONCE: usize = 8;
    /// The descriptors that connections leave for files, the database and outgoing requests; or half, if that is less.
    pub const RESERVED_DESCRIPTORS: u64 = 512;

    // The API.

    /// A JSON body: room for a full roster with its data, and the params.
    pub const JSON_BYTES: u64 = 4 * 1024 * 1024;
    /// A large body is read again at each level that it is nested. This bounds all of that reading.
    pub const JSON_SCAN_BYTES: usize = 32 * 1024 * 1024;
    /// The objects and the other values in a body's params, which are parsed. No 64 KiB of JSON has more.
    pub const PARAM_OBJECTS: usize = 16_384;
    pub const PARAM_VALUES: usize = 131_072;
    /// What a whole placement may take beyond the longest wait for one server, in which others can be tried.
    pub const PLACING_EXTRA: Millis = Millis::from_secs(30);
    /// The rooms that one request for a level opens. Another process's players may fill each before it gets its place.
    pub const LEVEL_OPENINGS: u32 = 3;
    /// The parties that the lobby keeps in memory.
    pub const LOBBY_PARTIES: usize = 2000;
    /// Those who have gone from a party, and whose names it keeps for their return.
    pub const PARTY_MEMBERS_AWAY: usize = 32;
    /// A member's requests that wait for its party to change.
    pub const MEMBER_WATCHES: u32 = 4;
    /// The recordings that the lobby plays at once. Each has a thread and a room.
    pub const LOBBY_REPLAYS: usize = 8;
    /// So that strangers can't fill the server that a backend's runs need.
    pub const GUEST_RUNS: u32 = 64;
    /// The tries of a webhook, and the longest pause between two: about three days in all.
    pub const WEBHOOK_TRIES: u32 = 24;
    pub const WEBHOOK_PAUSE_S: u64 = 6 * 3600;
}
