//! Tests of runhost as a whole: real missions, real sockets, and the real binary.
//!
//! They are one program, since each would otherwise link wasmtime and rapier again.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod access;
mod agones;
mod api;
mod api_outages;
mod authoring;
mod bodies;
mod budget;
mod commands;
mod compiling;
mod conformance;
mod creators;
mod dev;
mod engines;
mod expectations;
mod faults;
mod fuzzed;
mod game_server;
mod generated;
mod harm;
mod harness;
mod heartbeats;
mod hostile;
mod interface;
mod internet;
mod layers;
mod limits;
mod load;
mod manual;
mod missions;
mod moderation;
mod moves;
mod objects;
mod operations;
mod outages;
mod parties;
mod placement;
mod processes;
mod progress;
mod queues;
mod refusals;
mod replays;
mod reports;
mod reviews;
mod rounds;
mod scenarios;
mod sdks;
mod second_release;
mod senses;
mod shipping;
#[cfg(target_os = "linux")]
mod shortages;
mod show;
mod sight;
mod slow_openings;
mod snapshots;
mod sockets;
mod upgrades;
mod verbs;
mod webtransport;
mod widgets;
mod world;
