//! Compiles, meters and calls missions. Internal to runhost.
//!
//! It knows nothing of physics or seats: a [`Host`] answers the mission's imports. Make [`Code`] once for each
//! artifact and [link](Code::link) it; then make a [`Mission`] for each room, and [start](Mission::start) it.

mod code;
mod fault;
mod memory;
mod metering;
mod saving;

use runhost_model::Limits;
use serde::{Deserialize, Serialize};
use wasmtime::component::Instance;
use wasmtime::{CallHook, Store};

pub use code::{BadCode, Code, ENGINE, Linked, compile_quickly, engine_id, precompile};
pub use fault::{Fault, Spelling};
pub use memory::check_address_space;
pub use metering::{Metering, Stop};
pub use saving::{NotSaved, SavedMission};

use fault::Circumstances;
use memory::MemoryMeter;
use metering::Progress;
use wit::{Hook, Pass, types::Verdict};

/// The WIT's types, and a `Host` trait for each imported interface.
pub mod wit {
    #[allow(clippy::disallowed_types, clippy::too_many_arguments, reason = "generated")]
    mod generated {
        include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
    }

    pub use generated::exports::runhost::mission::runtime::{Hook, Pass};
    pub use generated::runhost::mission::{
        areas, bodies, entities, events, harm, hud, level, movers, orders, run, seats, senses, show, types, verbs,
        widgets,
    };
    pub(crate) use generated::{Mission as Exports, MissionIndices};
}

/// What crossing into the host costs, whatever is asked.
const FUEL_PER_IMPORT: u64 = 100;

pub trait Host:
    wit::types::Host
    + wit::run::Host
    + wit::seats::Host
    + wit::level::Host
    + wit::entities::Host
    + wit::orders::Host
    + wit::events::Host
    + wit::hud::Host
    + wit::bodies::Host
    + wit::movers::Host
    + wit::verbs::Host
    + wit::harm::Host
    + wit::senses::Host
    + wit::areas::Host
    + wit::widgets::Host
    + wit::show::Host
    + 'static
{
    /// The fuel for the work done since this was last asked. Wasm's own fuel doesn't count the host's work.
    fn take_fuel_owed(&mut self) -> u64;

    /// What the mission said in `explain-trap`.
    fn take_explanation(&mut self) -> Option<String>;
}

/// One instance of a mission, and the host state that it acts on.
pub struct Mission<H: 'static> {
    store: Store<Data<H>>,
    /// `None` before the start and after a fault, which poisons the instance.
    instance: Option<(Instance, wit::Exports)>,
    has_accessor: bool,
    limits: Limits,
    spelling: Spelling,
    usage: Usage,
    fuel_at_refill: u64,
    stop: Option<Stop>,
    host_was_short: bool,
}

pub(crate) struct Data<H> {
    host: H,
    memory: MemoryMeter,
    metering: Metering,
    progress: Progress,
    /// While the host reads or writes its memory, and none of its own code runs.
    access: Option<saving::Reading>,
}

impl<H> Data<H> {
    /// The bindings call this once for each import. wasmtime's hooks also see its own calls, which may change.
    fn host_for_import(&mut self) -> &mut H {
        self.progress.imports += 1;
        &mut self.host
    }

    fn stop_if_recorded(&self) -> wasmtime::Result<()> {
        self.metering.stop_at(self.progress).map_or(Ok(()), |_| Err(wasmtime::Trap::Interrupt.into()))
    }
}

/// The most that a mission has used of each limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub fuel_to_start: u64,
    pub fuel_in_a_tick: u64,
    pub memory_bytes: u64,
    /// Since the start.
    pub fuel_in_all: u64,
}

impl<H: Host> Mission<H> {
    pub fn new(host: H, limits: Limits, metering: Metering, spelling: Spelling) -> Self {
        let memory = MemoryMeter::new(limits.mission_memory_bytes);
        let data = Data { host, memory, metering, progress: Progress::default(), access: None };
        let mut store = Store::new(code::engine(), data);
        store.limiter(|data| &mut data.memory);
        // A checkpoint is the largest thing that a mission hands over; one somewhat too large gets a proper refusal.
        store.set_hostcall_fuel((limits.checkpoint_bytes as usize).saturating_mul(2).max(1 << 19));
        store.call_hook(|mut store, hook| {
            if matches!(hook, CallHook::ReturningFromHost) && store.data().access.is_none() {
                store.data().stop_if_recorded()?;
                let owed = store.data_mut().host.take_fuel_owed() + FUEL_PER_IMPORT;
                let left = store.get_fuel()?.checked_sub(owed).ok_or(wasmtime::Trap::OutOfFuel)?;
                store.set_fuel(left)?;
            }
            Ok(())
        });
        Self {
            store,
            instance: None,
            has_accessor: false,
            limits,
            spelling,
            usage: Usage::default(),
            fuel_at_refill: 0,
            stop: None,
            host_was_short: false,
        }
    }

    pub fn host(&self) -> &H {
        &self.store.data().host
    }

    pub fn host_mut(&mut self) -> &mut H {
        &mut self.store.data_mut().host
    }

    pub fn usage(&self) -> Usage {
        Usage { memory_bytes: self.store.data().memory.used(), ..self.usage }
    }

    pub fn fuel(&self) -> u64 {
        self.store.get_fuel().unwrap_or(0)
    }

    fn set_fuel(&mut self, fuel: u64) {
        self.fuel_at_refill = fuel;
        self.store.set_fuel(fuel).expect("the engine counts fuel");
    }

    fn allow(&self, fuel: u64) -> u64 {
        self.store.data().metering.allow(fuel)
    }

    /// From now on the limits hold. After ample fuel the bucket is full, so a restart never runs a mission dry.
    pub fn go_live(&mut self) {
        if std::mem::replace(&mut self.store.data_mut().metering, Metering::Live) != Metering::Live {
            self.set_fuel(self.limits.fuel_bucket);
        }
    }

    /// Whether it ended with [`Fault::Host`] here and now, and not because a journal says that it once did.
    pub fn host_was_short(&self) -> bool {
        self.host_was_short
    }

    /// Where it was stopped, if a journal has to say so.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// Once a tick.
    pub fn refuel(&mut self) {
        self.usage.fuel_in_all += self.fuel_at_refill.saturating_sub(self.fuel());
        self.set_fuel(
            self.fuel().saturating_add(self.allow(self.limits.fuel_per_tick)).min(self.allow(self.limits.fuel_bucket)),
        );
    }

    pub fn start(&mut self, linked: &Linked<H>) -> Result<(), Fault> {
        self.set_fuel(self.allow(self.limits.fuel_to_start));
        self.begin_call().and_then(|()| self.instantiate(linked)).map_err(|error| self.fault("start", &error))?;
        self.call("start", |exports, store| exports.runhost_mission_runtime().call_start(store))?;
        self.usage.fuel_to_start = std::mem::take(&mut self.usage.fuel_in_a_tick);
        self.set_fuel(self.allow(self.limits.fuel_bucket));
        Ok(())
    }

    fn instantiate(&mut self, linked: &Linked<H>) -> wasmtime::Result<()> {
        let instance = linked.0.instantiate(&mut self.store)?;
        self.has_accessor = saving::has_accessor(linked.0.component());
        self.instance = Some((instance, linked.1.load(&mut self.store, &instance)?));
        Ok(())
    }

    pub fn listen(&mut self, hook: Hook, pass: Pass) -> Result<bool, Fault> {
        let of_hook = ["game_start", "round_start", "round_end", "game_end"][hook as usize];
        let method = if pass == Pass::On { of_hook } else { "listen" };
        self.call(method, |exports, store| exports.runhost_mission_runtime().call_listen(store, hook, pass))
    }

    pub fn restore(&mut self, checkpoint: Option<&[u8]>) -> Result<(), Fault> {
        self.call("restore", |exports, store| exports.runhost_mission_runtime().call_restore(store, checkpoint))
    }

    pub fn spawned(&mut self, seat: u32) -> Result<(), Fault> {
        self.call("spawned", |exports, store| exports.runhost_mission_runtime().call_spawned(store, seat))
    }

    pub fn poll(&mut self) -> Result<Option<Verdict>, Fault> {
        self.call("tick", |exports, store| exports.runhost_mission_runtime().call_poll(store))
    }

    pub fn game_over(&mut self) -> Result<Option<Verdict>, Fault> {
        self.call("game_over", |exports, store| exports.runhost_mission_runtime().call_game_over(store))
    }

    pub fn open_seats(&mut self, caps: &[u32]) -> Result<Vec<u32>, Fault> {
        self.call("open_seats", |exports, store| exports.runhost_mission_roster().call_open_seats(store, caps))
    }

    pub fn gone(&mut self, seats: &[u32]) -> Result<(), Fault> {
        self.call("gone", |exports, store| exports.runhost_mission_roster().call_gone(store, seats))
    }

    pub fn sabotage(&mut self) -> Result<Vec<u32>, Fault> {
        self.call("sabotage", |exports, store| exports.runhost_mission_roster().call_sabotage(store))
    }

    fn call<T>(
        &mut self,
        method: &'static str,
        call: impl FnOnce(&wit::Exports, &mut Store<Data<H>>) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        let begun = self.begin_call();
        let (_, exports) = self.instance.as_ref().ok_or(Fault::NotRunning)?;
        let answer = begun.and_then(|()| call(exports, &mut self.store));
        self.usage.fuel_in_a_tick = self.usage.fuel_in_a_tick.max(self.fuel_at_refill.saturating_sub(self.fuel()));
        answer.map_err(|error| self.fault(method, &error))
    }

    fn begin_call(&mut self) -> wasmtime::Result<()> {
        // One that an earlier call gave is of no trap to come.
        self.host_mut().take_explanation();
        self.store.data_mut().progress.calls += 1;
        self.store.data().stop_if_recorded()
    }

    fn fault(&mut self, method: &'static str, error: &wasmtime::Error) -> Fault {
        self.instance = None;
        let progress = self.store.data().progress;
        if let Some(stop) = self.store.data().metering.stop_at(progress) {
            return Fault::Recorded(stop.cause.clone());
        }
        let (explanation, spelling) = (self.host_mut().take_explanation(), self.spelling);
        let facts = Circumstances { method, spelling, explanation, fuel: self.fuel_at_refill, limits: self.limits };
        let fault = Fault::new(error, facts);
        self.host_was_short |= fault == Fault::Host;
        if fault::depends_on_the_engine(&fault, error) {
            self.stop = Some(Stop { call: progress.calls, imports: progress.imports, cause: fault.to_string() });
        }
        fault
    }
}
