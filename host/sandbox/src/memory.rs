//! One budget for all of a mission's memories and tables.

use runhost_model::bounds;
use wasmtime::{Memory, MemoryType, ResourceLimiter, Store};

use crate::Fault;

const BYTES_PER_TABLE_ELEMENT: usize = 8;

pub(crate) struct MemoryMeter {
    used: u64,
    limit: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("over the limit of {0} bytes")]
pub(crate) struct OverLimit(pub u64);

#[derive(Debug, thiserror::Error)]
#[error("the host is out of memory")]
pub(crate) struct HostIsShort;

impl MemoryMeter {
    pub fn new(limit: u64) -> Self {
        Self { used: 0, limit }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    /// Past the limit the mission traps, so that the cause is named and not whatever its allocator does next.
    fn grow(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit: usize) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) && desired.saturating_mul(unit) as u64 <= self.limit {
            return Ok(false);
        }
        let wanted = self.used.saturating_add(desired.saturating_sub(current).saturating_mul(unit) as u64);
        if wanted > self.limit {
            return Err(OverLimit(self.limit).into());
        }
        self.used = wanted;
        Ok(true)
    }
}

impl ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(current, desired, maximum, 1)
    }

    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(HostIsShort.into())
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(current, desired, maximum, BYTES_PER_TABLE_ELEMENT)
    }

    fn instances(&self) -> usize {
        bounds::MISSION_INSTANCES
    }

    fn tables(&self) -> usize {
        bounds::MISSION_INSTANCES
    }

    fn memories(&self) -> usize {
        bounds::MISSION_MEMORIES
    }
}

/// Whether this process could map the memory of one more mission.
pub fn check_address_space() -> Result<(), Fault> {
    let mut store = Store::new(crate::code::engine(), ());
    Memory::new(&mut store, MemoryType::new(1, None)).map(drop).map_err(|_| Fault::Host)
}
