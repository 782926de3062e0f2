//! A view as the header's structs, and the texts that they point at.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};

use runhost_client::View;
use runhost_client::wire::{EntityId, Traits};

use crate::c_text;

#[repr(C)]
pub struct RunhostView {
    tick: f64,
    you: u32,
    pawn: u32,
    watching: u32,
    use_progress: f32,
    entity_count: usize,
    entities: *const RunhostEntity,
    part_count: usize,
    parts: *const RunhostPart,
}

#[repr(C)]
struct RunhostEntity {
    id: u32,
    position: [f32; 3],
    rotation: [f32; 3],
    velocity: [f32; 3],
    kind: *const c_char,
    traits: *const c_char,
}

#[repr(C)]
struct RunhostPart {
    name: *const c_char,
    offset: [f32; 3],
    rotation: [f32; 4],
    pivot: [f32; 3],
    visible: bool,
    solid: bool,
}

/// The last view that was lent.
#[derive(Default)]
pub(crate) struct Views {
    view: Option<RunhostView>,
    entities: Vec<RunhostEntity>,
    parts: Vec<RunhostPart>,
    /// They seldom change, so they are kept from one frame to the next.
    texts: BTreeMap<EntityId, Texts>,
    part_names: Vec<CString>,
}

struct Texts {
    of: Traits,
    kind: CString,
    traits: CString,
}

impl Texts {
    fn new(of: &Traits) -> Self {
        Self { of: of.clone(), kind: c_text(&of.kind), traits: c_text(&serde_json::json!(of).to_string()) }
    }
}

impl Views {
    pub fn lend(&mut self, view: View) -> &RunhostView {
        self.texts.retain(|id, texts| view.entity(*id).is_some_and(|shown| shown.entity.traits == texts.of));
        let entities = view.entities.iter().map(|shown| {
            let (entity, velocity) = (&shown.entity, shown.velocity);
            let texts = self.texts.entry(entity.id).or_insert_with(|| Texts::new(&entity.traits));
            let (kind, traits) = (texts.kind.as_ptr(), texts.traits.as_ptr());
            RunhostEntity {
                id: entity.id.0,
                position: entity.position,
                rotation: entity.rotation,
                velocity,
                kind,
                traits,
            }
        });
        self.entities = entities.collect();
        self.part_names = view.parts.iter().map(|part| c_text(&part.name)).collect();
        let parts = view.parts.iter().zip(&self.part_names).map(|(part, name)| {
            let (rotation, pivot) =
                part.turn.map_or(([0.0, 0.0, 0.0, 1.0], [0.0; 3]), |turn| (turn.rotation, turn.pivot));
            RunhostPart {
                name: name.as_ptr(),
                offset: part.offset,
                rotation,
                pivot,
                visible: part.visible,
                solid: part.solid,
            }
        });
        self.parts = parts.collect();
        let [you, pawn, watching] = [view.you, view.pawn, view.watching].map(|id| id.map_or(0, |id| id.0));
        self.view.insert(RunhostView {
            tick: view.tick,
            you,
            pawn,
            watching,
            use_progress: view.own.use_progress,
            entity_count: self.entities.len(),
            entities: self.entities.as_ptr(),
            part_count: self.parts.len(),
            parts: self.parts.as_ptr(),
        })
    }
}
