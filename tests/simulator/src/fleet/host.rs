//! One machine of a fleet, with its server's process and the ways to it.

use std::collections::BTreeMap;
use std::rc::Rc;

use runhost_hosting::{LinkId, Machine};
use runhost_protocol::Millis;

use crate::machine::{NEVER, SimulatedMachine};
use crate::server::{Seen, Server};

type Request = Box<dyn FnOnce(&mut Server)>;

pub struct Host {
    pub machine: Rc<SimulatedMachine>,
    pub server: Option<Server>,
    restart_at: Millis,
    /// From the API. A server that is stalled gets to them late, when the API may have given up.
    requests: Vec<Request>,
    /// Each with its room.
    pub links: BTreeMap<LinkId, String>,
    pub cut_from_peers_until: Millis,
    pub cut_from_players_until: Millis,
}

impl Host {
    pub fn new(machine: SimulatedMachine) -> Self {
        Self {
            machine: Rc::new(machine),
            server: None,
            restart_at: Millis::ZERO,
            requests: Vec::new(),
            links: BTreeMap::new(),
            cut_from_peers_until: Millis::ZERO,
            cut_from_players_until: Millis::ZERO,
        }
    }

    pub fn is_responsive(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.stalled_until() <= self.machine.now())
    }

    pub fn lists(&self, room: &str) -> bool {
        self.server.as_ref().is_some_and(|server| server.listed().any(|listed| listed == room))
    }

    pub fn has_reports(&self) -> bool {
        self.machine.disk.paths().iter().any(|path| path.starts_with("outbox/") && path.ends_with(".json"))
    }

    pub fn reaches_players(&self) -> bool {
        self.machine.now() >= self.cut_from_players_until
    }

    pub fn receive(&mut self, request: impl FnOnce(&mut Server) + 'static) {
        if self.server.is_some() {
            self.requests.push(Box::new(request));
        }
    }

    pub fn due(&self) -> Millis {
        let due = |server: &Server| if self.requests.is_empty() { server.due() } else { server.stalled_until() };
        self.server.as_ref().map_or(self.restart_at, due).min(self.machine.strays_due())
    }

    pub fn step(&mut self) -> Vec<Seen> {
        let now = self.machine.now();
        self.machine.deliver_strays();
        if self.server.is_none() && now >= self.restart_at {
            self.server = Server::start(&self.machine);
        }
        let Some(server) = self.server.as_mut().filter(|server| server.stalled_until() <= now) else {
            return Vec::new();
        };
        self.requests.drain(..).for_each(|request| request(server));
        if server.due() <= now { server.step() } else { Vec::new() }
    }

    pub fn kill(&mut self, restart_at: Millis) {
        (self.server, self.restart_at) = (None, restart_at);
        self.requests.clear();
        self.links.clear();
        self.machine.wake_at.set(NEVER);
    }
}
