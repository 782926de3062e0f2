//! Checks that a file is a sound which browsers play. Nothing here decodes one.

use std::io::Cursor;
use std::time::Duration;

use lofty::config::{ParseOptions, ParsingMode};
use lofty::file::{AudioFile, FileType};
use lofty::probe::Probe;

use crate::Problem;
use crate::problems::without_panic;

const ADVICE: &str = "export it as Ogg (Vorbis or Opus), MP3 or WAV";
const MOST_CHANNELS: u8 = 2;

/// Its length, times its channels.
pub(crate) fn check_sound(file: &[u8]) -> Result<Duration, Problem> {
    without_panic(|| {
        let options = ParseOptions::new().read_tags(false).parsing_mode(ParsingMode::BestAttempt);
        let probe = Probe::new(Cursor::new(file)).options(options).guess_file_type();
        let probe = probe.map_err(|error| format!("it can't be read: {error}"))?;
        match probe.file_type() {
            Some(FileType::Vorbis | FileType::Opus | FileType::Mpeg | FileType::Wav) => {}
            Some(other) => return Err(format!("it is {}; {ADVICE}", format!("{other:?}").to_uppercase()).into()),
            None => return Err(format!("it is no sound file; {ADVICE}").into()),
        }
        let sound = probe.read().map_err(|error| format!("it is cut short or damaged: {error}"))?;
        match (sound.properties().channels(), sound.properties().duration()) {
            (_, Duration::ZERO) | (None | Some(0), _) => Err("it is empty, or cut short".into()),
            (Some(channels @ ..=MOST_CHANNELS), length) => Ok(length.saturating_mul(channels.into())),
            (Some(channels), _) => Err(format!("it has {channels} channels; export it as mono or stereo").into()),
        }
    })
}
