//! The secrets. They come only from the environment or a file: a flag would show in the list of processes.

use std::path::Path;

use anyhow::{Context, ensure};
use runhost_protocol::token::Secret;
use runhost_service::{files, random_token};

pub struct SecretSource {
    variable: &'static str,
    file: &'static str,
}

pub const API_KEY: SecretSource = SecretSource { variable: "RUNHOST_API_KEY", file: "api-key" };
pub const ROOM_SECRET: SecretSource = SecretSource { variable: "RUNHOST_ROOM_SECRET", file: "room-secret" };

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Each with its variable's name. A webhook is signed with both, so that its receiver can move from one to the other.
pub fn for_webhooks() -> Vec<(&'static str, String)> {
    let [own, also] = ["RUNHOST_WEBHOOK_SECRET", "RUNHOST_WEBHOOK_SECRET_ALSO"];
    [(own, variable(own).unwrap_or_default())].into_iter().chain(variable(also).map(|value| (also, value))).collect()
}

impl SecretSource {
    pub fn required(&self) -> anyhow::Result<Secret> {
        let name = self.variable;
        self.secret(variable(name).with_context(|| format!("{name} is not set; make one with `openssl rand -hex 32`"))?)
    }

    pub fn or_kept_in(&self, data: &Path) -> anyhow::Result<Secret> {
        self.secret(
            variable(self.variable).map_or_else(
                || files::read_or_create(&data.join(self.file), || random_token() + &random_token()),
                Ok,
            )?,
        )
    }

    /// `NAME_ALSO` is accepted too, and signs nothing: that is how to rotate one without dropping anybody.
    fn secret(&self, value: String) -> anyhow::Result<Secret> {
        let name = self.variable;
        ensure!(
            value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' '),
            "{name} must be printable ASCII, since it is sent in a header"
        );
        if value.len() < 16 {
            tracing::warn!("{name} is short enough to be guessed");
        }
        Ok(Secret::new(value).also_accepting(variable(&format!("{name}_ALSO"))))
    }
}
