//! An artifact made ready to play: what all of its rooms share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest, Problem, Problems};
use runhost_protocol::kinds::{Kinds, MOVEMENT};
use runhost_protocol::scene::{Asset, MapAssets, Scene};
use runhost_protocol::show::{BUILT_IN_SOUNDS, GESTURES, STANCES};
use runhost_protocol::{Digest, Limits, Simulation};
use runhost_sandbox::{Code, Linked};
use runhost_world::{MeshBudget, Terrain};

use crate::game::Game;

pub struct Package {
    pub digest: Digest,
    pub manifest: Manifest,
    /// What players may fetch, by the hex of its digest. The mission's code is not among it.
    pub assets: BTreeMap<String, AssetFile>,
    pub(crate) linked: Linked<Game>,
    pub(crate) kinds: Arc<Kinds>,
    pub(crate) first_terrain: Arc<Terrain>,
    /// A later map that can't be built is kept as its error: a switch to it falls back.
    terrains: BTreeMap<String, Result<Arc<Terrain>, Problem>>,
    scene: Scene,
    /// The names that a mission may ask for: the built-in ones, and those of its files.
    pub(crate) sounds: BTreeSet<String>,
    pub(crate) clips: BTreeSet<String>,
    /// For the log of each of its rooms.
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone)]
pub struct AssetFile {
    pub media_type: &'static str,
    pub bytes: Bytes,
}

const NO_MESH: &str = "some or all people head straight for their goals; give detailed meshes simple colliders";
/// Browsers tell a sound's format from its bytes.
const SOUND: &str = "application/octet-stream";
const GLB: &str = "model/gltf-binary";

impl Package {
    /// Builds every map and its navigation meshes, so that no switch has to while rooms are ticking.
    pub fn new(artifact: Artifact, code: &Code, limits: &Limits) -> Result<Self, Problems> {
        let linked = code.link().map_err(|error| error.to_string())?;
        let mut assets = BTreeMap::new();
        let mut publish = |media_type, bytes: Bytes| {
            let name = Digest::of(&bytes).hex();
            let asset = Asset { url: format!("../../files/{name}"), bytes: bytes.len() as u64 };
            assets.insert(name, AssetFile { media_type, bytes });
            asset
        };
        let (mut terrains, mut maps) = (BTreeMap::new(), BTreeMap::new());
        let (mut budget, mut warnings) = (MeshBudget::default(), Vec::new());
        for (name, map) in artifact.read_maps(limits) {
            let terrain = map.map_err(|problems| Problem(problems.one_line())).and_then(|map| {
                let json = serde_json::to_vec(&map.geometry).map_err(|error| error.to_string())?;
                let mut terrain = Terrain::new(map)?;
                if !terrain.make_meshes(&artifact.manifest.kinds, &mut budget) {
                    warnings.push(format!("map `{name}` is over the limit for navigation meshes, so {NO_MESH}"));
                }
                let geometry = publish("application/json", json.into());
                maps.insert(
                    name.clone(),
                    MapAssets { model: publish(GLB, artifact.files.maps[name].clone()), geometry },
                );
                Ok(Arc::new(terrain))
            });
            terrains.insert(name.clone(), terrain);
        }
        // No mission can ask for a longer one, and a refusal would quote it.
        let clips =
            artifact.check_models()?.into_iter().filter(|name| name.len() <= runhost_protocol::bounds::KEY_BYTES);
        artifact.check_sounds()?;
        let [models, sounds] =
            [(GLB, &artifact.files.models), (SOUND, &artifact.files.sounds)].map(|(media_type, files)| {
                files.iter().map(|(name, file)| (name.clone(), publish(media_type, file.clone()))).collect()
            });
        let owned = |name: &&str| (*name).to_owned();
        let Artifact { digest, manifest, .. } = artifact;
        let (map, kinds) = (manifest.maps[0].clone(), manifest.kinds.clone());
        Ok(Self {
            first_terrain: terrains[&map].clone()?,
            kinds: Arc::new(kinds.clone()),
            scene: Scene {
                mission: manifest.info.clone(),
                map,
                maps,
                models,
                sounds,
                kinds,
                movement: MOVEMENT,
                simulation: Simulation::NEWEST,
            },
            sounds: BUILT_IN_SOUNDS.iter().map(owned).chain(manifest.sounds.iter().cloned()).collect(),
            clips: STANCES.iter().chain(GESTURES).map(owned).chain(clips).collect(),
            warnings,
            digest,
            manifest,
            assets,
            linked,
            terrains,
        })
    }

    /// Reads and compiles an artifact in this process, for one that the user chose to run.
    pub fn compile(file: Bytes, limits: &Limits) -> Result<Self, Problems> {
        let artifact = Artifact::read(file, limits)?;
        artifact.check_interface()?;
        let code = Code::compile(&artifact.code).map_err(|error| error.to_string())?;
        Self::new(artifact, &code, limits)
    }

    pub fn scene(&self, map: &str, simulation: Simulation) -> Scene {
        Scene { map: map.to_owned(), simulation, ..self.scene.clone() }
    }

    pub fn terrain(&self, map: &str) -> Result<Arc<Terrain>, Problem> {
        self.terrains.get(map).cloned().unwrap_or_else(|| Err(format!("there is no map `{map}`").into()))
    }
}
