//! Events as the JSON that `docs/engines.md` lists. Each starts with its `type`.

use runhost_client::wire::{Blast, MapGeometry, Scene, Shot};
use runhost_client::{Event, Reason, Status, Transport};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Own<'a> {
    Load { map: &'a str, scene: &'a Scene, geometry: &'a MapGeometry },
    Effects { shots: &'a [Shot], blasts: &'a [Blast] },
    Status(Is<'a>),
}

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "camelCase")]
enum Is<'a> {
    Connected { transport: Transport },
    Reconnecting,
    Closed { reason: Reason, message: String, detail: &'a str },
}

pub(crate) fn json_of(event: &Event) -> Option<String> {
    let own = match event {
        Event::Message(message) => return serde_json::to_string(message).ok(),
        Event::Load(map) => Own::Load { map: &map.name, scene: &map.scene, geometry: &map.geometry },
        Event::Effects { shots, blasts } => Own::Effects { shots, blasts },
        Event::Status(Status::Connected(transport)) => Own::Status(Is::Connected { transport: *transport }),
        Event::Status(Status::Reconnecting(_)) => Own::Status(Is::Reconnecting),
        Event::Status(Status::Closed(refusal)) => {
            Own::Status(Is::Closed { reason: refusal.reason, message: refusal.to_string(), detail: &refusal.detail })
        }
        _ => return None,
    };
    serde_json::to_string(&own).ok()
}
