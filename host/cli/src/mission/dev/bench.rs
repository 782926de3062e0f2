//! The latest good build, the author's settings, and the room that is played on them.

use std::sync::Arc;

use runhost_artifact::Problems;
use runhost_protocol::token::Secret;
use runhost_protocol::{ErrorBody, ErrorCode, Limits};
use runhost_room::{Checkpoint, Package};
use runhost_service::BaseUrl;
use serde_json::{Value, json};

use super::playtest::Playtest;
use super::settings::Settings;
use crate::output::say;

pub struct Bench {
    base: BaseUrl,
    token: Secret,
    limits: Limits,
    settings: Settings,
    package: Option<Arc<Package>>,
    /// The last that an earlier room saved.
    checkpoint: Option<Checkpoint>,
    from_checkpoint: bool,
    rooms: u32,
    /// Why the last save didn't build.
    problems: Option<String>,
    /// Why the build can't be played with the settings.
    refusal: Option<String>,
    pub building: bool,
    pub warnings: Vec<String>,
    pub playtest: Option<Playtest>,
}

impl Bench {
    pub fn new(base: BaseUrl, token: Secret, limits: Limits, settings: Settings) -> Self {
        Self {
            base,
            token,
            limits,
            settings,
            package: None,
            checkpoint: None,
            from_checkpoint: false,
            rooms: 0,
            problems: None,
            refusal: None,
            building: true,
            warnings: Vec::new(),
            playtest: None,
        }
    }

    pub fn keep_last_build(&mut self, problems: String) {
        say(&problems);
        (self.building, self.problems) = (false, Some(problems));
    }

    pub fn take_build(&mut self, package: Arc<Package>) {
        (self.building, self.problems) = (false, None);
        let before = self.package.replace(package.clone());
        if before.is_some_and(|before| before.digest == package.digest) {
            return say("It builds, and is the same as the one in play");
        }
        self.warnings.clear();
        match self.open_room(self.settings.clone()) {
            Ok(()) => say("The run has started on the latest build; its clock runs while you are in it"),
            Err(problems) => {
                say(format_args!("It is built, but can't be played with these settings: {problems}"));
                self.refusal = Some(problems.to_string());
            }
        }
    }

    pub fn change_settings(&mut self, settings: Settings) -> Result<(), ErrorBody> {
        self.open_room(settings).map_err(|problems| ErrorCode::BadRun.because(problems.one_line()))
    }

    pub fn restart(&mut self, from_checkpoint: bool) -> Result<(), ErrorBody> {
        if from_checkpoint && self.last_checkpoint().is_none() {
            return Err(ErrorCode::NotLive.because("the mission has saved no checkpoint yet"));
        }
        self.from_checkpoint = from_checkpoint;
        self.change_settings(self.settings.clone())
    }

    fn last_checkpoint(&self) -> Option<Checkpoint> {
        self.playtest.as_ref().and_then(|playtest| playtest.room.checkpoint()).or_else(|| self.checkpoint.clone())
    }

    /// Settings that are refused change nothing.
    fn open_room(&mut self, settings: Settings) -> Result<(), Problems> {
        if let Some(package) = self.package.clone() {
            let id = format!("dev-{}", self.rooms + 1);
            let save = self.playtest.as_mut().and_then(Playtest::authors_save);
            let plan = settings.plan(&package, &self.limits, &id, save.clone())?;
            save.iter().for_each(|save| say(format_args!("You start with the save {}", save.as_str())));
            (self.checkpoint, self.rooms) = (self.last_checkpoint(), self.rooms + 1);
            let join_url = self.base.join_url(&id, self.token.expose());
            let checkpoint = self.checkpoint.as_ref().filter(|_| self.from_checkpoint);
            let old = self.playtest.replace(Playtest::open(id, join_url, package, plan, checkpoint));
            old.into_iter().for_each(Playtest::close);
        }
        (self.settings, self.refusal) = (settings, None);
        Ok(())
    }

    /// The answer of `GET /dev/status`.
    pub fn status(&self) -> Value {
        let (manifest, playtest) = (self.package.as_ref().map(|package| &package.manifest), self.playtest.as_ref());
        let info = manifest.map(|manifest| &manifest.info);
        json!({
            "mission": info.map(|info| format!("{}@{}", info.id, info.version)).unwrap_or_default(),
            "info": info,
            "params": manifest.map_or(json!({}), |manifest| json!(manifest.params)),
            "building": self.building,
            "problems": self.problems,
            "refusal": self.refusal,
            "warnings": self.warnings,
            "settings": self.settings,
            "hasCheckpoint": self.last_checkpoint().is_some(),
            "fromCheckpoint": self.from_checkpoint,
            "markers": playtest.map(Playtest::markers).unwrap_or_default(),
            "failure": playtest.and_then(|playtest| playtest.failure.as_ref()),
            "joinUrl": playtest.map(|playtest| &playtest.join_url),
            "log": playtest.map_or(json!([]), |playtest| json!(playtest.log)),
            "result": playtest.and_then(|playtest| playtest.room.rules().result()),
            "paused": playtest.is_some_and(Playtest::is_paused),
            "tick": playtest.map(Playtest::tick).unwrap_or_default(),
            "seed": playtest.map_or(0, |playtest| playtest.plan.opening.seed),
            "bots": playtest.map_or(0, |playtest| playtest.plan.seats.len() - 1),
        })
    }
}
