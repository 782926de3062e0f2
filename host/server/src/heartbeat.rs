//! Tells an API that this server is there, and what has become of its rooms.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use runhost_protocol::Millis;
use runhost_protocol::rooms::{Heartbeat, RoomNews, Wishes};
use runhost_service::{BaseUrl, files, own_url_towards, random_seed, random_token, request_failure};

use crate::news::News;
use crate::state::State;

const EVERY: Millis = Millis::from_secs(2);

pub struct Registration {
    pub api: BaseUrl,
    pub listening: SocketAddr,
    /// Where the API reaches this server, if not at its public URL.
    pub private_url: Option<BaseUrl>,
}

/// The server's id is kept in its data folder, and so lasts as its runs do.
pub(crate) fn heartbeats(server: Arc<State>, registration: Registration) -> anyhow::Result<impl Future<Output = ()>> {
    server.has_api.store(true, Ordering::Relaxed);
    let id =
        files::read_or_create(&server.config.data.join("server-id"), || format!("host-{}", &random_token()[..12]))?;
    Ok(async move {
        let (config, Registration { api, listening, private_url }) = (&server.config, registration);
        let (mut last_outcome, mut news) = (None, News::new(server.instance.clone(), (random_seed() as u16).into()));
        loop {
            // In a cluster the API reaches the pod itself, and not the node's port or an ingress.
            let shared_url = config.public_url.clone().filter(|_| config.agones.is_none());
            let url = match private_url.clone().or(shared_url) {
                Some(url) => url,
                None => own_url_towards(listening, &api).await,
            };
            let removed = server.registry.take_removed();
            let rooms = server.registry.all().into_iter().filter(|room| room.is_listed());
            let rooms = rooms.map(|room| RoomNews::from(&room.status())).collect();
            let beat = Heartbeat {
                url: url.to_string(),
                public_url: config.public_url.as_ref().map(BaseUrl::to_string),
                health: server.health(),
                changes: Some(news.changes(rooms, removed, server.is_draining())),
            };
            let request = server
                .machine
                .client
                .put(api.join(&format!("/api/v1/servers/{id}")))
                .bearer_auth(config.secret.expose());
            let outcome = match request.json(&beat).timeout(Duration::from_secs(3)).send().await {
                // An API of release 0.1 asks for the rooms itself.
                Ok(response) if response.status() == 204 => Ok(Wishes::default()),
                Ok(response) if response.status().is_success() => response.json().await.map_err(request_failure),
                Ok(response) if response.status() == 401 => Err("the API has another RUNHOST_ROOM_SECRET".to_owned()),
                Ok(response) => Err(format!("status {}", response.status())),
                Err(error) => Err(request_failure(error)),
            };
            let is_wanted_at_once = outcome.as_ref().is_ok_and(|wishes: &Wishes| wishes.wants_all);
            news.heed(outcome.as_ref().ok().cloned());
            let outcome = outcome.map(drop);
            match &outcome {
                _ if last_outcome.as_ref() == Some(&outcome) => {}
                Ok(()) => tracing::info!(%api, id, %url, "registered"),
                Err(why) => tracing::warn!(%api, why, "the API doesn't take this server's heartbeats"),
            }
            last_outcome = Some(outcome);
            if is_wanted_at_once && beat.changes.is_some_and(|changes| !changes.is_whole) {
                continue;
            }
            tokio::select! {
                () = config.clock.sleep(EVERY) => {}
                () = server.news.notified() => {}
            }
        }
    })
}
