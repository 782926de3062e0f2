//! A room in this process, playing the probe mission.

use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest, assemble};
use runhost_protocol::SeatSpec;
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{Gate, ServerMessage};
use runhost_protocol::*;
use runhost_room::*;
use runhost_sandbox::Code;
use serde_json::{Value, json};
use wasm_encoder::{ComponentSection, ComponentSectionId, InstanceSection, ModuleArg, RawSection};

pub const PROBE: &[u8] = include_bytes!("../../missions/built/probe.wasm");

static PROBE_CODE: LazyLock<Code> =
    LazyLock::new(|| Code::compile(&Artifact::read(PROBE.into(), &Limits::default()).unwrap().code).unwrap());
static BUNDLED: LazyLock<Vec<Arc<Package>>> = LazyLock::new(|| runhost_bench::bundled_packages().unwrap());

pub fn bundled() -> &'static [Arc<Package>] {
    &BUNDLED
}

/// The probe under another manifest.
pub fn probe_artifact(edit: impl FnOnce(&mut Manifest)) -> Bytes {
    let mut probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    edit(&mut probe.manifest);
    assemble(probe.code.to_vec(), &probe.manifest, &probe.files).into()
}

/// `name` is `id@version`. An id that starts with `level` makes a level.
pub fn probe_as(name: &str) -> Bytes {
    let (id, version) = name.split_once('@').unwrap();
    probe_artifact(|manifest| {
        (manifest.info.id, manifest.info.version) = (id.into(), version.into());
        if id.starts_with("level") {
            manifest.info.mode = runhost_protocol::scene::Mode::Level;
            manifest.info.join_in_progress = runhost_protocol::scene::JoinInProgress::Always;
        }
    })
}

/// For an artifact with the probe's code, which is compiled only once.
pub fn probe_package(file: Bytes, limits: &Limits) -> Package {
    Package::new(Artifact::read(file, limits).unwrap(), &PROBE_CODE, limits).unwrap()
}

pub struct Stage {
    pub room: Room,
    /// Gates, notices and the mission's log, each with its time.
    pub timeline: Vec<String>,
    pub log: Vec<String>,
    pub messages: Vec<(Audience, ServerMessage)>,
    journal: Vec<u8>,
}

impl Stage {
    /// A co-op run whose seats are all connected, so that it goes live at 5 s.
    pub fn coop(seats: usize, params: Value) -> Self {
        Self::new(&vec![0; seats], params, Limits::default())
    }

    /// Versus if the seats are on more than one team.
    pub fn new(teams: &[u32], params: Value, limits: Limits) -> Self {
        let file = probe_artifact(|manifest| {
            if teams.contains(&1) {
                manifest.info.mode = Mode::Versus;
                manifest.info.teams =
                    ["Red", "Blue"].map(|name| scene::Team { name: name.into(), min: 1, max: 4 }).to_vec();
            }
        });
        let package = Arc::new(probe_package(file, &limits));
        let seat = |(index, &team)| SeatSpec {
            data: Some(json!({"gun": index}).into()),
            ..SeatSpec::new(format!("p{index}"), TeamIndex(team))
        };
        let roster: Vec<_> = teams.iter().enumerate().map(seat).collect();
        let settings = package
            .manifest
            .settings(Some(&roster), &serde_json::from_value(params).unwrap(), &Default::default(), &limits)
            .unwrap();
        let run = Some(RunOpening::new("r", roster));
        let opening = Opening {
            simulation: Simulation::NEWEST,
            digest: package.digest,
            seed: 1,
            limits,
            timing: settings.timing,
            params: settings.params,
            run,
        };
        let mut room = Room::open(package, &opening);
        let mut stage =
            Self { journal: room.start_journal(&opening), room, timeline: vec![], log: vec![], messages: vec![] };
        (0..teams.len() as u32).for_each(|seat| stage.connect(seat, false));
        stage
    }

    fn listen(&mut self) {
        let now = self.room.now().as_secs_f64();
        while let Some(output) = self.room.poll_output() {
            let line = match &output {
                Output::Log(line) => Some(format!("  {line}")),
                Output::Message(_, ServerMessage::Phase(info)) => {
                    Some(format!("{:?} {:?} {:?}", info.phase, info.game, info.gate).replace("Some", ""))
                }
                Output::Message(_, ServerMessage::Notice { text }) => Some(format!("  notice: {text}")),
                Output::Message(_, ServerMessage::Map { map }) => Some(format!("  map: {map}")),
                _ => None,
            };
            self.timeline.extend(line.map(|line| format!("{now:>6.3} {line}")));
            match output {
                Output::Log(line) => self.log.push(line),
                Output::Message(audience, message) => self.messages.push((audience, message)),
                _ => {}
            }
        }
    }

    /// Seconds since the room was ready.
    pub fn at(&mut self, seconds: f64) -> &mut Self {
        let until = Millis::from_secs_f64(seconds);
        while let Some(due) = self.room.poll_timeout().filter(|&due| due <= until) {
            self.room.advance(due);
            self.listen();
        }
        self.room.advance(until);
        self
    }

    pub fn until_gate(&mut self, gate: Gate) -> &mut Self {
        while self.room.rules().gate() != Some(gate) {
            self.at(self.room.poll_timeout().unwrap().as_secs_f64());
        }
        self
    }

    pub fn give(&mut self, input: Input) {
        self.room.handle(self.room.now(), input).unwrap();
        self.listen();
    }

    pub fn connect(&mut self, seat: u32, loads: bool) {
        self.give(Input::Connect { seat: SeatIndex(seat), loads });
    }

    /// Has the mission run these commands in its next tick, and gives what it logged.
    pub fn command(&mut self, commands: Value) -> Vec<String> {
        let logged = self.log.len();
        self.give(Input::Action { seat: SeatIndex(0), name: "do".into(), json: commands.to_string() });
        self.at(self.room.next_tick().unwrap().due().as_secs_f64());
        self.log[logged..].to_vec()
    }

    /// A live co-op run whose mission logs these sorts of event.
    pub fn reporting(seats: usize, events: &[&str]) -> Self {
        let mut stage = Self::coop(seats, json!({"report": events}));
        stage.at(6.0).log.clear();
        stage
    }

    /// Lets time pass, and gives all that was logged since this was last called.
    pub fn wait(&mut self, seconds: f64) -> Vec<String> {
        let until = self.room.now().as_secs_f64() + seconds;
        std::mem::take(&mut self.at(until).log)
    }

    /// An `input` message, which holds until the next.
    pub fn input(&mut self, seat: u32, message: Value) -> &mut Self {
        let input = serde_json::from_value::<InputMessage>(message).unwrap().into();
        self.give(Input::Play { seat: SeatIndex(seat), input });
        self
    }

    pub fn entity(&self, id: u32) -> Entity {
        self.room.frame().entities.into_iter().find(|entity| entity.id.0 == id).expect("the entity is there")
    }

    /// Whether an entity is within `tolerance` of a place along each axis.
    #[track_caller]
    pub fn assert_at(&self, id: u32, place: [f32; 3], tolerance: f32) {
        let position = self.entity(id).position;
        assert!((0..3).all(|axis| (position[axis] - place[axis]).abs() <= tolerance), "{position:?} is not {place:?}");
    }

    /// Plays the run so far again from its journal.
    pub fn assert_replays(&mut self) {
        self.journal.extend(self.room.take_journal_record().unwrap_or_default());
        let journal = Arc::new(journal::Journal::read(&self.journal).unwrap());
        let mut replay = journal::Replay::new(self.room.package().clone(), journal, Halt::default()).unwrap();
        replay.play_to(self.room.now()).unwrap();
        replay.room.advance(self.room.now());
        assert_eq!(replay.room.state_hash(), self.room.state_hash());
    }

    pub fn state(&self, seat: u32) -> State {
        self.room.state(&self.room.frame(), SeatIndex(seat))
    }

    pub fn pawn(&self, seat: u32) -> Option<Entity> {
        self.room.frame().entities.into_iter().find(|entity| entity.traits.seat == Some(SeatIndex(seat)))
    }

    pub fn result(&self) -> RunResult {
        self.room.rules().result().expect("the run has ended").clone()
    }

    /// The cause of the error that the run ended with.
    pub fn error(&self) -> String {
        assert_eq!(self.result().outcome, Outcome::Error);
        self.result().reason.unwrap()
    }
}

/// The probe with one more core module, which is instantiated as the mission starts.
pub fn probe_with(module: &str) -> Bytes {
    let probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    let modules = wasmparser::Validator::new().validate_all(&probe.code).unwrap().as_ref().module_count();
    let mut code = probe.code.to_vec();
    RawSection { id: ComponentSectionId::CoreModule.into(), data: &wat::parse_str(module).unwrap() }
        .append_to_component(&mut code);
    InstanceSection::new().instantiate(modules, [] as [(&str, ModuleArg); 0]).append_to_component(&mut code);
    assemble(code, &probe.manifest, &probe.files).into()
}
