//! What a player makes of its states, and which keys it holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use runhost_bots::{Bot, Sight};
use runhost_protocol::scene::Scene;
use runhost_protocol::socket::{ClientMessage, Hud, ServerMessage};
use runhost_protocol::widgets::Widget;
use runhost_protocol::{Controls, Gear, SeatIndex, State, Usable};
use runhost_service::random_seed;
use runhost_world::{MeshBudget, Terrain};
use url::Url;

use crate::backend::answer;
use crate::{Load, Play};

/// With the default car, a circle at about 8 m/s.
const CIRCLING: [i8; 2] = [80, 37];

#[derive(Default)]
pub(crate) struct Hands {
    hud: Hud,
    widgets: Vec<Arc<Widget>>,
    gear: Gear,
    usable: Option<Usable>,
    /// To be sent.
    pub choice: Option<ClientMessage>,
    inputs: u32,
    /// Without one it goes in circles.
    brain: Option<(Bot, Scene)>,
    controls: Controls,
}

impl Hands {
    /// Gets a bot ready for the scene's map.
    pub async fn enter(&mut self, load: &Load, join_url: &str, seat: SeatIndex, scene: Scene) -> anyhow::Result<()> {
        if load.plan.play == Play::Bots {
            let terrain = load.terrains.of(load, join_url, &scene).await?;
            self.brain = Some((Bot::new(seat, random_seed(), terrain), scene));
        }
        Ok(())
    }

    pub fn hear(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Hud(hud) => self.hud = hud,
            ServerMessage::Gear(gear) => self.gear = gear,
            ServerMessage::Usable { usable } => self.usable = usable,
            ServerMessage::Widgets { set, removed } => {
                self.widgets.retain(|old| !removed.contains(&old.key) && set.iter().all(|new| new.key != old.key));
                self.widgets.extend(set.into_iter().map(Arc::new));
            }
            _ => {}
        }
    }

    pub fn see(&mut self, state: &State) {
        let Some((bot, scene)) = &mut self.brain else { return };
        let entities: Vec<_> = state.entities.iter().collect();
        let input = bot.think(&Sight {
            scene,
            hud: &self.hud,
            gear: &self.gear,
            usable: self.usable,
            state,
            entities: &entities,
        });
        self.choice = bot
            .choose(&self.widgets, state.tick)
            .map(|(key, id)| ClientMessage::Choose { key, id })
            .or(self.choice.take());
        self.controls = input.map_or(self.controls, |input| input.controls);
    }

    /// One that circles also looks round, so that no two inputs are the same.
    pub fn next_controls(&mut self) -> Controls {
        self.inputs += 1;
        let look = [self.inputs.wrapping_mul(194) as i16, (self.inputs % 450 * 2) as i16];
        if self.brain.is_some() { self.controls } else { Controls { movement: CIRCLING, look, ..Controls::default() } }
    }
}

/// Each map is fetched and built once, for all bots.
#[derive(Default)]
pub(crate) struct Terrains(tokio::sync::Mutex<BTreeMap<String, Arc<Terrain>>>);

impl Terrains {
    async fn of(&self, load: &Load, join_url: &str, scene: &Scene) -> anyhow::Result<Arc<Terrain>> {
        let file = &scene.maps.get(&scene.map).context("the scene lacks its map")?.geometry.url;
        let mut known = self.0.lock().await;
        // The meshes depend on the kinds too.
        let key = format!("{file} {}@{}", scene.mission.id, scene.mission.version);
        if let Some(terrain) = known.get(&key) {
            return Ok(terrain.clone());
        }
        let socket = Url::parse(&join_url.replacen("ws", "http", 1))?;
        let mut url = socket.join(file)?;
        url.set_query(socket.query());
        let geometry = answer(load.backend.client.get(url)).await.map_err(|error| anyhow!(error.message))?;
        let mut terrain = Terrain::from_geometry(geometry)?;
        terrain.make_meshes(&scene.kinds, &mut MeshBudget::default());
        Ok(known.entry(key).or_insert(Arc::new(terrain)).clone())
    }
}
