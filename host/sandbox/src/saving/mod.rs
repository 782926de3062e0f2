//! Saves a mission between two calls, and makes another instance of it the same.

pub(crate) mod accessor;
mod survey;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wasmtime::component::{Component, ComponentNamedList, Instance, Lift, Linker, Lower, WasmList};
use wasmtime::{Store, StoreContextMut};

use crate::metering::Progress;
use crate::{Data, Host, Linked, Metering, Mission, Usage};
use accessor::{AIM, COUNT_GLOBALS, GET_GLOBAL, SET_GLOBAL, TAKE, of_memory};

const PAGE_BYTES: usize = 64 * 1024;
/// A block of nothing but zeros is left out. Most of a mission's stack is such, and takes no memory while it is.
const BLOCK_BYTES: usize = 4096;
static ZEROS: [u8; BLOCK_BYTES] = [0; BLOCK_BYTES];

/// All of a mission but the bytes of its blocks, which go beside it.
#[derive(Serialize, Deserialize)]
pub struct SavedMission {
    memories: Vec<SavedMemory>,
    globals: Vec<u64>,
    fuel: u64,
    fuel_at_refill: u64,
    was_live: bool,
    progress: Progress,
    usage: Usage,
}

#[derive(Serialize, Deserialize)]
struct SavedMemory {
    pages: u32,
    blocks: Vec<u32>,
}

/// A memory that is being read.
#[derive(Default)]
pub(crate) struct Reading {
    next_block: u32,
    blocks: Vec<u32>,
    bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotSaved {
    #[error("the mission keeps state that the host can't reach, or is not running")]
    OutOfReach,
    #[error("there was no time for it")]
    GivenUp,
    #[error("{0}")]
    Failed(String),
}

impl From<wasmtime::Error> for NotSaved {
    fn from(error: wasmtime::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

/// A mission may export functions of any name, but it is refused for this import. So only the host can have added it.
pub(crate) fn has_accessor(component: &Component) -> bool {
    component.component_type().get_import(component.engine(), TAKE).is_some()
}

pub(crate) fn add_to_linker<H: 'static>(linker: &mut Linker<Data<H>>) -> wasmtime::Result<()> {
    linker.root().func_wrap(TAKE, |mut store: StoreContextMut<'_, Data<H>>, (list,): (WasmList<u8>,)| {
        let Some(mut reading) = store.data_mut().access.take() else { return Ok(()) };
        for block in list.as_le_slice(&store).chunks(BLOCK_BYTES) {
            if block != ZEROS {
                reading.blocks.push(reading.next_block);
                reading.bytes.extend_from_slice(block);
            }
            reading.next_block += 1;
        }
        store.data_mut().access = Some(reading);
        Ok(())
    })
}

struct Access<'a, H: 'static> {
    store: &'a mut Store<Data<H>>,
    instance: Instance,
}

impl<H: 'static> Access<'_, H> {
    fn call<P, R>(&mut self, name: &str, params: P) -> wasmtime::Result<R>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift,
    {
        self.instance.get_typed_func(&mut *self.store, name)?.call(&mut *self.store, params)
    }

    fn count_memories(&mut self) -> usize {
        (0..)
            .take_while(|&memory| {
                self.instance.get_func(&mut *self.store, of_memory("read", memory).as_str()).is_some()
            })
            .count()
    }

    /// Adds the blocks to `out`.
    fn read(&mut self, memory: usize, out: &mut Vec<u8>, gives_up: &dyn Fn() -> bool) -> Result<SavedMemory, NotSaved> {
        let (pages,): (u32,) = self.call(&of_memory("grow", memory), (0_u32,))?;
        let read =
            self.instance.get_typed_func::<(u32, u32), ()>(&mut *self.store, of_memory("read", memory).as_str())?;
        self.store.data_mut().access = Some(Reading { bytes: std::mem::take(out), ..Reading::default() });
        for page in 0..pages {
            if gives_up() {
                return Err(NotSaved::GivenUp);
            }
            read.call(&mut *self.store, (page * PAGE_BYTES as u32, PAGE_BYTES as u32))?;
        }
        let reading = self.store.data_mut().access.replace(Reading::default()).unwrap_or_default();
        *out = reading.bytes;
        Ok(SavedMemory { pages, blocks: reading.blocks })
    }

    /// Only what differs from a new instance's is written, so that the rest stays shared with other rooms.
    fn write(&mut self, memory: usize, saved: &SavedMemory, bytes: &[u8]) -> Result<(), NotSaved> {
        let mut own_bytes = Vec::new();
        let own = self.read(memory, &mut own_bytes, &|| false)?;
        let (before,): (u32,) = self.call(&of_memory("grow", memory), (saved.pages.saturating_sub(own.pages),))?;
        if before != own.pages {
            return Err(NotSaved::Failed("the mission's memory can't grow as large as it was".to_owned()));
        }
        let mut changes: BTreeMap<u32, [&[u8]; 2]> = BTreeMap::new();
        for (side, blocks, bytes) in [(0, &own.blocks, own_bytes.as_slice()), (1, &saved.blocks, bytes)] {
            for (&block, bytes) in blocks.iter().zip(bytes.chunks(BLOCK_BYTES)) {
                changes.entry(block).or_insert([&ZEROS; 2])[side] = bytes;
            }
        }
        let write = of_memory("write", memory);
        for (block, [_, new]) in changes.into_iter().filter(|(_, [old, new])| old != new) {
            self.call::<_, ()>(AIM, (block.saturating_mul(BLOCK_BYTES as u32),))?;
            self.call::<_, ()>(&write, (new,))?;
        }
        Ok(())
    }
}

impl<H: Host> Mission<H> {
    /// Adds its memory to `out`, unless it `gives_up` first. The mission notices nothing.
    pub fn save(&mut self, out: &mut Vec<u8>, gives_up: &dyn Fn() -> bool) -> Result<SavedMission, NotSaved> {
        let (memories, globals) = self.access(|access| {
            let memories = (0..access.count_memories()).map(|memory| access.read(memory, out, gives_up));
            let memories = memories.collect::<Result<_, _>>()?;
            let (count,): (u32,) = access.call(COUNT_GLOBALS, ())?;
            let globals = (0..count).map(|index| access.call(GET_GLOBAL, (index,)).map(|(bits,): (u64,)| bits));
            Ok((memories, globals.collect::<Result<_, _>>()?))
        })?;
        let Data { metering, progress, .. } = self.store.data();
        let (was_live, progress) = (*metering == Metering::Live, *progress);
        let (fuel, fuel_at_refill, usage) = (self.fuel(), self.fuel_at_refill, self.usage);
        Ok(SavedMission { memories, globals, fuel, fuel_at_refill, was_live, progress, usage })
    }

    /// Instead of [`start`](Self::start). Making an instance may run code that calls the host, so replace that afterwards.
    pub fn load(&mut self, linked: &Linked<H>, saved: &SavedMission, mut bytes: &[u8]) -> Result<(), NotSaved> {
        self.set_fuel(self.allow(self.limits.fuel_to_start));
        self.instantiate(linked)?;
        self.access(|access| {
            for (index, memory) in saved.memories.iter().enumerate() {
                let own = bytes.split_off(..memory.blocks.len() * BLOCK_BYTES);
                access.write(index, memory, own.ok_or(NotSaved::Failed("its memory is cut short".to_owned()))?)?;
            }
            Ok((0_u32..).zip(&saved.globals).try_for_each(|(index, bits)| access.call(SET_GLOBAL, (index, *bits)))?)
        })?;
        // A replay has more fuel than the run had.
        let own = |fuel| if saved.was_live { self.allow(fuel) } else { fuel };
        let (fuel, fuel_at_refill) = (own(saved.fuel), own(saved.fuel_at_refill));
        self.set_fuel(fuel);
        (self.fuel_at_refill, self.usage) = (fuel_at_refill, saved.usage);
        self.store.data_mut().progress = saved.progress;
        Ok(())
    }

    fn access<T>(&mut self, work: impl FnOnce(&mut Access<'_, H>) -> Result<T, NotSaved>) -> Result<T, NotSaved> {
        let &(instance, _) = self.instance.as_ref().filter(|_| self.has_accessor).ok_or(NotSaved::OutOfReach)?;
        let fuel = self.fuel();
        self.store.set_fuel(u32::MAX.into())?;
        self.store.data_mut().access = Some(Reading::default());
        let outcome = work(&mut Access { store: &mut self.store, instance });
        self.store.data_mut().access = None;
        self.store.set_fuel(fuel)?;
        outcome
    }
}
