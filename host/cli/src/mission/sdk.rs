//! `runhost mission upgrade` and `runhost mission docs`.

use std::path::Path;

use runhost_author::docs::write_reference;
use runhost_protocol::RELEASE;

use crate::output::{Done, say};

pub fn upgrade(folder: &Path) -> Done {
    let upgrade = runhost_author::sdk::upgrade(folder)?;
    let Some(kept_at) = upgrade.kept_at else {
        say(format_args!("Its SDK is already this runhost's, {RELEASE}"));
        return Ok(());
    };
    say(format_args!("Replaced its SDK, {}, with {RELEASE}. The old copy is in {}.", upgrade.from, kept_at.display()));
    if !upgrade.new_calls.is_empty() {
        say("New calls, by their names in mission.wit:");
        upgrade.new_calls.iter().for_each(|(group, calls)| say(format_args!("  {group}: {}", calls.join(", "))));
    }
    say("`runhost mission docs` opens its reference.");
    Ok(())
}

pub fn docs(folder: &Path, opens: bool) -> Done {
    let page = write_reference(folder)?;
    say(format_args!("The reference is at {}", page.display()));
    if opens && open::that_detached(&page).is_err() {
        say("No browser was found to open it with.");
    }
    Ok(())
}
