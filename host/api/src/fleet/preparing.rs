//! Which servers have yet to compile an artifact that no room of theirs has played.

use runhost_protocol::{Digest, Millis};
use runhost_service::BaseUrl;

use super::{Fleet, Need, Server};

const TRY_AGAIN_AFTER: Millis = Millis::from_secs(600);

impl Fleet {
    pub fn lacking(&self, need: &Need) -> Vec<BaseUrl> {
        let now = self.clock.now();
        let lacks = |server: &Server| {
            let is_due = server.unprepared.get(&need.digest).is_none_or(|due| *due <= now);
            is_due && !server.compiled.contains(&need.digest) && !server.health.draining && server.is_eligible(need)
        };
        self.servers.lock().iter().filter(|(_, server)| lacks(server)).map(|(url, _)| url.clone()).collect()
    }

    pub fn note_prepared(&self, url: &BaseUrl, digest: Digest, is_compiled: bool) {
        let (mut servers, now) = (self.servers.lock(), self.clock.now());
        let Some(server) = servers.get_mut(url) else { return };
        server.unprepared.retain(|_, due| *due > now);
        if is_compiled {
            server.compiled.insert(digest);
        } else {
            server.unprepared.insert(digest, now + TRY_AGAIN_AFTER);
        }
    }
}
