//! A blockout, and the map that is made of it.

use runhost_artifact::Map;
use runhost_artifact::map::blockout_to_glb;
use runhost_protocol::Limits;
use runhost_world::Terrain;

/// A short line can rightly ask for a huge map, which only takes long.
const LARGEST_BUILT: usize = 64 * 1024;

pub fn run(input: &[u8]) -> bool {
    let Ok(glb) = blockout_to_glb("fuzz.blockout", input) else { return false };
    glb.len() > LARGEST_BUILT || Map::read(&glb, &Limits::default()).and_then(Terrain::new).is_ok()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        include_str!("../../missions/probe/busy.blockout"),
        include_str!("../../missions/probe/flat.blockout"),
        include_str!("../../../host/bundled/templates/common/yard.blockout"),
        SEED,
    ];
    texts.into_iter().map(Vec::from).collect()
}

/// With every word of the language.
pub const SEED: &str = "\
box at 0 -1 0 size 60 1 60 color #6f8f57 # the ground
ramp at 20 0 0 size 4 2 8 yaw 90
stairs at -20 0 0 size 3 0.4 4
part door at 0 0 -20 size 4 3 0.3
decor at 0 0 25 size 10 0.02 8
collider at 5 0 5 size 1 1 1 repeat 2 step 2 0 0
spawn at -3 0 20 team 0
marker loot at 0 0 -25 yaw 180
route patrol at -15 0 -15 repeat 2 step 30 0 0
zone exit at 0 0 25 size 10 4 8
";
