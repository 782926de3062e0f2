//! The names of what every client can show and play without a file of the mission's.

/// Clients synthesise these. The last four are music.
pub const BUILT_IN_SOUNDS: &[&str] = &[
    "shot",
    "swing",
    "launch",
    "reload",
    "hit",
    "hurt",
    "death",
    "explosion",
    "impact",
    "step",
    "jump",
    "land",
    "engine",
    "skid",
    "boost",
    "horn",
    "door",
    "click",
    "beep",
    "go",
    "notice",
    "ping",
    "pickup",
    "coin",
    "success",
    "failure",
    "fanfare",
    "whistle",
    "cheer",
    "crowd",
    "alarm",
    "siren",
    "drill",
    "bounce",
    "splash",
    "whoosh",
    "pop",
    "wind",
    "calm",
    "tense",
    "driving",
    "playful",
];

pub const EFFECTS: &[&str] = &["explosion", "smoke", "fire", "sparks", "confetti", "splash", "glow", "beam", "trail"];

/// What a person's movement chooses between.
pub const STANCES: &[&str] = &["idle", "walk", "run", "jump", "aim", "crouch", "die", "sit"];

/// What the built-in figure can do besides, when a mission asks.
pub const GESTURES: &[&str] = &["wave", "cheer", "dance", "work", "surrender"];
