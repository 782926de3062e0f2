// Generated from host/model and host/protocol by `UPDATE=1 cargo test --workspace generated`.

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * A place on a run's roster, counted from 0. A run never reuses one.
 */
export type SeatIndex = number;

/**
 * A team of the mission's manifest, counted from 0.
 */
export type TeamIndex = number;

/**
 * A person, car or prop. A room never reuses one.
 */
export type EntityId = number;

/**
 * Tick n is due ⌊n·1000/60⌋ ms after the room was ready, whether or not the ticks before it ran.
 */
export type Tick = number;

/**
 * The SHA-256 of a file, written `sha256:` and 64 hex digits.
 */
export type Digest = string;

/**
 * The body of every HTTP error.
 */
export type ErrorBody = { code: ErrorCode, message: string,
/**
 * Whether sending the same request later can succeed.
 */
retryable: boolean, };

export type ErrorCode = "BAD_REQUEST" | "UNAUTHORIZED" | "FORBIDDEN" | "LOBBY_CLOSED" | "NOT_FOUND" | "UNKNOWN_MISSION" | "METHOD_NOT_ALLOWED" | "ROOM_EXISTS" | "VERSION_EXISTS" | "BUNDLED_ID" | "NO_OPEN_SEAT" | "ALREADY_ROSTERED" | "SEAT_GONE" | "RUN_OVER" | "RESULT_DIFFERS" | "STALE_CURSOR" | "REQUEST_IN_PROGRESS" | "NOT_LIVE" | "NOT_PRESENT" | "BAD_TARGET" | "NO_VOTE" | "VOTE_OPEN" | "VOTE_COOLDOWN" | "CANNOT_MOVE" | "VERSION_HELD" | "VERSION_DISABLED" | "QUOTA_EXCEEDED" | "OLD_SERVER" | "SERVER_IN_USE" | "ALREADY_QUEUED" | "ALREADY_MATCHED" | "GONE" | "TOO_LARGE" | "BAD_ARTIFACT" | "BAD_RUN" | "IDEMPOTENCY_MISMATCH" | "RATE_LIMITED" | "FULL" | "TOO_SLOW" | "DRAINING" | "FETCH_FAILED" | "CITY_BUSY" | "NO_SERVER" | "UNAVAILABLE" | "INTERNAL";

/**
 * A run's result. Times are seconds since it went live, to the millisecond.
 */
export type RunResult = { run: string, mission: string, version: string, digest: Digest,
/**
 * The params in force, defaults included.
 */
params: { [key in string]: JsonValue },
/**
 * The timing in force, defaults included. A game server of release 0.1 doesn't say.
 */
timing?: TimingOverrides,
/**
 * Started from the open lobby, or by a creator: pay nothing for it.
 */
guest: boolean, outcome: Outcome,
/**
 * `forfeit`, `timeLimit`, `endedByBackend`, the mission's words for a failure, or the cause of an error.
 */
reason: string | null, winner: TeamIndex | null, durationS: number,
/**
 * One more than the retries that were used.
 */
attempts: number, scores: { [key in string]: number }, seats: Array<SeatResult>, };

export type Outcome = "complete" | "failed" | "won" | "draw" | "abandoned" | "error";

export type SeatResult = { seat: SeatIndex, account: string,
/**
 * The roster's, whichever team the mission had it play for.
 */
team: TeamIndex, bot: boolean,
/**
 * Players are not told it.
 */
party?: string,
/**
 * The backend removed it.
 */
kicked?: boolean, scores: { [key in string]: number },
/**
 * Its placing in a race or a free-for-all, from 1, if the mission gave it one.
 */
place?: number,
/**
 * When the seat was added; null for the original roster.
 */
joinedS: number | null,
/**
 * When its player was last there; null unless the seat is gone.
 */
leftS: number | null, connectedS: number, idleS: number,
/**
 * The part of `connectedS` in which it could not be idle: it was out of play, or the mission excused it.
 */
excusedS?: number, teamDamage: number, worstTeamDamageShare: number, teamKills: number, votedOut: boolean, outsideYesVotes: number, sabotage: number, };

/**
 * A timing in seconds. In a manifest or a request, what is left out is not changed.
 */
export type TimingOverrides = {
/**
 * The wait for the rest of the roster, from the first arrival.
 */
gatherS?: number,
/**
 * How long inputs are held before a round goes live.
 */
countdownS?: number,
/**
 * A dropped seat's time to come back, and an added seat's time to come.
 */
graceS?: number,
/**
 * The part of each inactive stretch that is free.
 */
afkS?: number,
/**
 * The pause between a round's end and the next round's lock.
 */
roundEndS?: number,
/**
 * The longest a run stays live.
 */
maxRunS?: number,
/**
 * How long the report is retried.
 */
reportForS?: number,
/**
 * How long the room stays after the result.
 */
closeAfterS?: number,
/**
 * How long a ready room waits for its first player.
 */
noShowS?: number,
/**
 * The distance that counts as going somewhere, in metres.
 */
afkProgressM?: number, };

/**
 * What a player does. It holds until the next one; a field that is left out is neutral.
 */
export type InputMessage = {
/**
 * Counts up on each connection. An input with a lower `seq` than an earlier one is ignored.
 */
seq?: number,
/**
 * Right and forward, each from -1 to 1. In a car, steering and throttle.
 */
move: [number, number],
/**
 * Yaw and pitch in radians. Yaw 0 faces -z and grows to the left; pitch grows upwards.
 */
look: [number, number], fire: boolean,
/**
 * In a car that lies on its side or roof, rights it.
 */
jump: boolean,
/**
 * Uses the nearest usable thing, or gets into or out of a car.
 */
use: boolean, brake: boolean,
/**
 * The tick that the player saw others at. Shots are rewound to it, by at most 250 ms.
 */
seenTick?: number, sprint?: boolean, crouch?: boolean, reload?: boolean,
/**
 * Selects a weapon of the player's `gear`, from 1, when it changes. 0 selects none.
 */
weapon?: number,
/**
 * Bit n is down for ability n of `Kinds.abilities`.
 */
abilities?: number, };

/**
 * Sent 20 times a second. Metres, radians, y up.
 */
export type State = { tick: Tick,
/**
 * The last `seq` that was applied; 0 before any.
 */
ack: number,
/**
 * The first tick that it was applied in.
 */
ackTick: Tick,
/**
 * What the player steers: its pawn, or the car that it drives. Null while it has no pawn in the world.
 */
you: EntityId | null,
/**
 * The teammate to show while the player is out.
 */
watching: EntityId | null, own: OwnMotion,
/**
 * What is near or relevant, in order of id.
 */
entities: Array<Entity>,
/**
 * The shots since the last state.
 */
shots: Array<Shot>,
/**
 * The map's named parts that are moved, hidden or unblocked.
 */
parts: Array<PartState>,
/**
 * The explosions since the last state.
 */
blasts?: Array<Blast>,
/**
 * The steps that the world has taken, which motions are timed by. Absent while there is no motion.
 */
step?: number, };

/**
 * What prediction needs to know of `you`.
 */
export type OwnMotion = { velocity: [number, number, number],
/**
 * A car's turning, in radians a second to the left.
 */
yawRate: number,
/**
 * A car's steering, from -1 (left) to 1. It follows the input at `Movement.steerRate`.
 */
steer: number, grounded: boolean,
/**
 * The server holds this player's input: only looking is free.
 */
held: boolean,
/**
 * A bit for each ability whose key was down in this tick, and for each of those that is in effect.
 */
abilitiesDown?: number, abilitiesActive?: number,
/**
 * A bit for each ability that isn't allowed, or is cooling down.
 */
abilitiesBlocked?: number,
/**
 * How far the holding of `use` has got, from 0 to 1.
 */
useProgress?: number, };

export type Entity = { id: EntityId,
/**
 * A person's feet, or the centre of a car's or prop's box.
 */
position: [number, number, number],
/**
 * Yaw about y, then pitch about x, then roll about z. A person's pitch is where it aims.
 */
rotation: [number, number, number],
/**
 * A key of `Scene.kinds`.
 */
kind: string,
/**
 * Rounded up, so 0 is dead or wrecked. Absent for what can't be hurt.
 */
health?: number, maxHealth?: number, team?: TeamIndex,
/**
 * The seat whose pawn this is.
 */
seat?: SeatIndex,
/**
 * The car that a person sits in, or whatever carries a prop.
 */
parent?: EntityId,
/**
 * A person's place in its car; 0 drives.
 */
place?: number,
/**
 * An enemy of every team.
 */
hostile?: boolean,
/**
 * A name to show above it.
 */
label?: string,
/**
 * What pressing `use` beside it does, in words.
 */
prompt?: string, crouching?: boolean,
/**
 * The kind of person or prop to show it as.
 */
disguise?: string,
/**
 * The weapon in its hands, if that may not be its kind's. Empty for none.
 */
weapon?: string,
/**
 * Those that differ from its kind's.
 */
properties?: { [key in Property]?: number }, };

export type Shot = { by: EntityId, from: [number, number, number], to: [number, number, number], hit: EntityId | null, };

export type PartState = { name: string,
/**
 * From where the map has it.
 */
offset: [number, number, number], visible: boolean, solid: boolean, turn?: PartTurn, };

/**
 * A name means one kind, whichever of the first three tables it is in.
 */
export type Kinds = { people: { [key in string]: PersonKind }, cars: { [key in string]: CarKind }, props: { [key in string]: PropKind }, weapons: { [key in string]: Weapon }, abilities?: Array<Ability>, };

export type PersonKind = {
/**
 * Width, height and length. A person collides as a capsule of this width and height.
 */
size: [number, number, number], health: number,
/**
 * Metres a second.
 */
speed: number, jumpSpeed: number,
/**
 * A key of `weapons`.
 */
weapon: string | null,
/**
 * A key of `Scene.models`.
 */
model: string | null,
/**
 * `#rrggbb`, for a kind without a model.
 */
color: string | null,
/**
 * What it carries besides `weapon`.
 */
otherWeapons?: Array<string>,
/**
 * Those that have no field of their own.
 */
properties?: { [key in Property]?: number },
/**
 * The model's clip for each `Stance`. For one that is left out, a client goes by the clips' names.
 */
clips?: Partial<Record<Stance, string>>, };

export type CarKind = {
/**
 * The body's box. Its underside rides `Movement.rideHeight` above the ground.
 */
size: [number, number, number], health: number, mass: number,
/**
 * Metres a second.
 */
topSpeed: number,
/**
 * Metres a second squared, from rest.
 */
acceleration: number, braking: number,
/**
 * The front wheels' full lock, in radians.
 */
steering: number,
/**
 * The sideways acceleration that steering is limited to.
 */
grip: number,
/**
 * The driver and the passengers.
 */
places: number, model: string | null, color: string | null, properties?: { [key in Property]?: number },
/**
 * The weapon whose blast goes off when it is wrecked.
 */
explodes?: string, };

export type PropKind = { size: [number, number, number],
/**
 * 0 for a prop that stays where it is put.
 */
mass: number,
/**
 * Whether it stops people, cars and shots.
 */
solid: boolean,
/**
 * Null for a prop that can't be hurt.
 */
health: number | null, model: string | null, color: string | null, shape?: Shape,
/**
 * The corners of a `hull`, from its middle.
 */
hull?: Array<[number, number, number]>, properties?: { [key in Property]?: number },
/**
 * The weapon whose blast goes off when it is wrecked.
 */
explodes?: string, };

export type Weapon = { damage: number,
/**
 * Metres.
 */
range: number,
/**
 * Shots a second.
 */
rate: number,
/**
 * The widest miss of the mission's people, in radians. Players hit what they aim at.
 */
spread: number,
/**
 * Above 0 it is swung, and hits all within its range and this many radians.
 */
arc?: number,
/**
 * The kind of prop that it fires. A solid one bounces until its time is up; any other ends on what it hits.
 */
projectile?: string,
/**
 * The projectile's, in metres a second. Its time is up after `range / speed` seconds.
 */
speed?: number,
/**
 * The radius in which it deals its damage, round where it lands.
 */
blast?: number,
/**
 * The speed that it throws its targets back at.
 */
push?: number,
/**
 * 0 for a weapon that is never reloaded.
 */
magazine?: number, reloadS?: number,
/**
 * What is spare besides a full magazine. Absent for endless.
 */
ammo?: number,
/**
 * How far it is heard, in metres, if not as far as is usual.
 */
noise?: number, };

/**
 * The constants of movement, which clients predict with.
 */
export type Movement = {
/**
 * Pulls on people. More than the Earth's, or jumps feel floaty.
 */
personGravity: number,
/**
 * Pulls on cars and props.
 */
gravity: number,
/**
 * How fast a person's velocity approaches the wished one, on the ground and in the air.
 */
groundAcceleration: number, airAcceleration: number,
/**
 * The highest kerb that a person walks over.
 */
stepHeight: number,
/**
 * The y of the normal of the steepest ground that a person stands on.
 */
walkableNormalY: number,
/**
 * Where shots start, as a share of the person's height.
 */
eyeShare: number,
/**
 * How far from a thing's box a person can use it.
 */
useReach: number, rideHeight: number,
/**
 * The distance between a car's axles, as a share of its length.
 */
wheelbaseShare: number,
/**
 * How fast steering follows the input, in full locks a second.
 */
steerRate: number,
/**
 * A car's top speed in reverse, as a share of its top speed.
 */
reverseShare: number,
/**
 * How a car slows with no pedal down, in metres a second squared.
 */
coasting: number, };

/**
 * The answer of `GET /rooms/{id}/scene`, and part of the welcome.
 *
 * Its URLs are relative to that route's. Both take the join token, as a bearer token or as `?token=`.
 */
export type Scene = { mission: MissionInfo,
/**
 * The map in play: a key of `maps`.
 */
map: string, maps: { [key in string]: MapAssets },
/**
 * GLB files that face +z. Show each scaled to fit its kind's size.
 */
models: { [key in string]: Asset },
/**
 * Ogg, MP3 or WAV files. One that has the name of a built-in sound replaces it, and one that has a weapon's is
 * its shot.
 */
sounds?: { [key in string]: Asset }, kinds: Kinds, movement: Movement,
/**
 * A server of release 0.1 leaves it out, and plays simulation 1.
 */
simulation?: Simulation, };

export type MissionInfo = { id: string, version: string, title: string, description: string, mode: Mode, teams: Array<Team>, joinInProgress: JoinInProgress, retries: number,
/**
 * How to show the scores, in the order of their columns. The mission may set others too.
 */
scores?: Array<ScoreLabel>, };

export type Mode = "coop" | "versus" | "level";

export type JoinInProgress = "never" | "untilCheckpoint" | "always";

export type Team = { name: string,
/**
 * The fewest seats of a roster that has this team.
 */
min: number, max: number, };

export type MapAssets = {
/**
 * The GLB to show.
 */
model: Asset,
/**
 * A `MapGeometry`, as JSON.
 */
geometry: Asset, };

/**
 * A file that never changes under its URL.
 */
export type Asset = { url: string, bytes: number, };

/**
 * What the host made of a map's GLB, so that a client needs to know none of the naming rules.
 */
export type MapGeometry = {
/**
 * The corners of the box round every collider. People and cars are kept within its x and z.
 */
bounds: [[number, number, number], [number, number, number]], colliders: Array<Collider>, parts: Array<Part>,
/**
 * Those of one name stand together, and are one zone.
 */
zones: Array<Zone>,
/**
 * The GLB's nodes, by index, whose meshes are not to be shown.
 */
hiddenNodes: Array<number>, };

export type Collider = { "shape": "box" } & OrientedBox | { "shape": "mesh", vertices: Array<[number, number, number]>, triangles: Array<[number, number, number]>, };

export type OrientedBox = { center: [number, number, number], halfSize: [number, number, number],
/**
 * A quaternion: x, y, z, w.
 */
rotation: [number, number, number, number], };

/**
 * A piece of the map that a mission can move, hide or unblock.
 */
export type Part = { name: string,
/**
 * The GLB's nodes, by index, that move with it, children included.
 */
nodes: Array<number>, colliders: Array<Collider>, };

export type Zone = { name: string, area: OrientedBox, };

export type ClientMessage = { "type": "input" } & InputMessage | { "type": "vote", target: SeatIndex, yes: boolean, } | { "type": "pause", paused: boolean, } | { "type": "loaded", map: string, } | { "type": "leave" } | { "type": "action", name: string, value: JsonValue, } | { "type": "choose", key: string, id: string, } | { "type": "ping", position: [number, number, number], entity: EntityId | null, };

export type ServerMessage = { "type": "welcome" } & Welcome | { "type": "phase" } & PhaseInfo | { "type": "roster" } & Roster | { "type": "hud" } & Hud | { "type": "state" } & State | { "type": "notice", text: string, } | { "type": "vote" } & VoteInfo | { "type": "map", map: string, } | { "type": "data", name: string, value: JsonValue, } | { "type": "usable", usable: Usable | null, } | { "type": "turn", yaw: number, } | { "type": "slides", slides: Array<Slide>, } | { "type": "motions", changes: Array<MotionChange>, } | { "type": "gear" } & Gear | { "type": "widgets", set: Array<Widget>, removed: Array<string>, } | { "type": "show", set: Array<Lasting>, removed: Array<string>, } | { "type": "moments", moments: Array<Moment>, } | { "type": "ping", seat: SeatIndex, position: [number, number, number], entity: EntityId | null, } | { "type": "playback" } & Playback | { "type": "moved", joinUrl: string,
/**
 * How many of this socket's messages counted. The client sends the later ones again.
 */
heard: number,
/**
 * Over WebTransport, where inputs are not among those: the last `seq` that counted.
 */
taken?: number, } | { "type": "refused" } & ErrorBody | { "type": "result", result: RunResult, };

/**
 * The first message of every connection. `phase`, `roster`, `hud` and a `state` follow.
 */
export type Welcome = { seat: SeatIndex, team: TeamIndex,
/**
 * Brings this seat back for as long as the room lasts. It is as secret as the join URL.
 */
rejoinUrl: string,
/**
 * Says where the run is once this server is gone. Null without an API, and in a level room. It is as secret.
 */
findUrl?: string | null, room: string,
/**
 * Null in a level room.
 */
run: string | null,
/**
 * The time to come back after a drop.
 */
graceS: number, scene: Scene, };

export type PhaseInfo = { phase: Phase, game: GameState,
/**
 * Null until the first round starts.
 */
gate: Gate | null,
/**
 * Counts from 1, retries included; 0 while gathering.
 */
round: number, attempt: number,
/**
 * The time left of the gathering, of a countdown, or of the pause after a round.
 */
endsInS: number | null,
/**
 * The round is in its last part.
 */
haste: boolean, };

export type Phase = "gathering" | "countdown" | "live" | "ended";

export type GameState = "waitingForPlayers" | "starting" | "started" | "ending" | "ended";

/**
 * The steps of a round, in their order.
 */
export type Gate = "lock" | "admission" | "cleanup" | "respawn" | "prepare" | "commit" | "live" | "endGrace";

export type SeatState = "waiting" | "present" | "dropped" | "gone";

export type Roster = { seats: Array<RosterSeat>,
/**
 * The scores of each of the mission's teams.
 */
teams: Array<{ [key in string]: number }>, };

export type RosterSeat = { seat: SeatIndex, name: string, team: TeamIndex, bot: boolean, state: SeatState, pawn: EntityId | null, scores: { [key in string]: number },
/**
 * The team that the mission has it play for, if that isn't `team`. Votes go by `team`.
 */
playsFor?: TeamIndex,
/**
 * Its placing so far, from 1.
 */
place?: number, };

/**
 * All that the mission shows this player. Each `hud` replaces the one before.
 */
export type Hud = { objectives: Array<Objective>, markers: Array<Marker>, clock: Clock | null, };

export type Objective = { key: string, text: string, };

export type Marker = { key: string, verb: Verb, label: string,
/**
 * Where it is, or where its entity was when the marker was set.
 */
position: [number, number, number],
/**
 * What it follows. That entity is in the player's state however far away it is.
 */
entity: EntityId | null, radius: number, advice?: Advice, };

export type Verb = "reach" | "enter" | "use" | "attack" | "hold";

export type Clock = { label: string,
/**
 * The tick at which it shows zero.
 */
endsTick: Tick, };

/**
 * A vote of the player's team, whenever it changes.
 */
export type VoteInfo = { target: SeatIndex, openedBy: SeatIndex, yes: Array<SeatIndex>, no: Array<SeatIndex>, needed: number, endsInS: number, status: VoteStatus, };

export type VoteStatus = "open" | "passed" | "lapsed";

export type Usable = { entity: EntityId,
/**
 * `use` for an entity with a prompt, and `enter` for a car.
 */
verb: Verb,
/**
 * How long the key must be held.
 */
holdS?: number, };

/**
 * A part that moves at an even speed.
 */
export type Slide = { name: string,
/**
 * The offset that it ends at.
 */
to: [number, number, number], endsTick: Tick, };

/**
 * Which rules of physics a room plays by. A client predicts by the same.
 */
export type Simulation = number;

/**
 * `runhost.bin.v2` sends one as its place in this list, so a new one goes last.
 */
export type Property = "speed" | "jumpSpeed" | "gravity" | "frozen" | "invulnerable" | "sprint" | "crouch" | "topSpeed" | "acceleration" | "braking" | "grip" | "bounce" | "friction" | "drag" | "spinDrag" | "launch" | "layer" | "ignores" | "contacts" | "sight" | "sightAngle" | "hearing";

/**
 * Each fills the kind's size. A cylinder stands upright.
 */
export type Shape = "box" | "ball" | "cylinder" | "hull";

/**
 * Its place in `Kinds.abilities` is its bit in an input.
 */
export type Ability = { name: string, label: string,
/**
 * A `KeyboardEvent.code`, `MouseLeft` or `MouseRight`. An ability takes its key from whatever that does otherwise.
 */
key: string, gamepad: GamepadButton | null,
/**
 * The text of its button on a touch screen.
 */
touch: string,
/**
 * From one press to the next.
 */
cooldownS: number,
/**
 * How far ahead the mission is told what the player aimed at.
 */
reach: number,
/**
 * What a press adds to the velocity of what the player steers: right, up and ahead.
 */
push: [number, number, number],
/**
 * What the player steers has these while the ability is down.
 */
holding: { [key in Property]?: number }, };

/**
 * By the names of the standard layout. An ability takes its button from whatever that does otherwise.
 */
export type GamepadButton = "a" | "b" | "x" | "y" | "leftBumper" | "rightBumper" | "leftTrigger" | "rightTrigger" | "leftStick" | "rightStick";

/**
 * A pawn's weapons and abilities. The default says that it has its kind's weapon, with endless ammunition.
 */
export type Gear = {
/**
 * An input's `weapon` counts these from 1. Null for the kind's own.
 */
weapons: Array<CarriedWeapon> | null,
/**
 * The index of the one in hand.
 */
selected: number, reloadedTick: Tick | null,
/**
 * One for each of `Kinds.abilities`.
 */
abilities: Array<AbilityState>,
/**
 * The pawn sits in a car that it can't get out of.
 */
lockedIn?: boolean, };

export type CarriedWeapon = {
/**
 * A key of `Kinds.weapons`.
 */
name: string,
/**
 * Null for a weapon with no magazine.
 */
loaded: number | null,
/**
 * Null for endless ammunition.
 */
spare: number | null, };

export type AbilityState = { allowed: boolean,
/**
 * When its cooldown ends, if it has one running.
 */
readyTick: Tick | null, };

export type Blast = { position: [number, number, number], radius: number, };

/**
 * A point `p` of the part, as the map has it, is at `rotation * (p - pivot) + pivot + offset`.
 */
export type PartTurn = {
/**
 * A quaternion: x, y, z, w.
 */
rotation: [number, number, number, number], pivot: [number, number, number], };

export type Mover = { "part": string } | { "prop": EntityId };

/**
 * A point `p` of the mover at rest is at `rotation * (p - pivot) + pivot + offset`.
 */
export type Motion = {
/**
 * The `step` of the world that it started in.
 */
startStep: number,
/**
 * How far along it was then.
 */
headStartSteps: number,
/**
 * Where it was then.
 */
from: Keyframe, keyframes: Array<Keyframe>,
/**
 * After the last keyframe it heads for the first again.
 */
looped: boolean,
/**
 * It slows down into each keyframe.
 */
eased: boolean,
/**
 * A steady turning on top of the keyframes: its axis, as long as its radians a second.
 */
spin: [number, number, number], pivot: [number, number, number],
/**
 * A prop's middle and rotation at rest.
 */
rest: [[number, number, number], [number, number, number, number]], };

export type Keyframe = {
/**
 * Since the keyframe before.
 */
steps: number, offset: [number, number, number],
/**
 * A quaternion: x, y, z, w.
 */
rotation: [number, number, number, number], };

export type MotionChange = { mover: Mover,
/**
 * Null once it has stopped or gone.
 */
motion: Motion | null, };

export type Widget = { key: string, } & ({ "kind": "bar", label: string, share: number, color: string | null, } | { "kind": "counter", label: string, value: number, total: number | null, } | { "kind": "table", title: string, columns: Array<string>, rows: Array<Array<string>>, } | { "kind": "slots", items: Array<WidgetItem>, selected: string | null, } | { "kind": "dialogue", speaker: string, text: string, items: Array<WidgetItem>, } | { "kind": "menu", title: string, items: Array<WidgetItem>, once: boolean, });

export type WidgetContent = { "kind": "bar", label: string, share: number, color: string | null, } | { "kind": "counter", label: string, value: number, total: number | null, } | { "kind": "table", title: string, columns: Array<string>, rows: Array<Array<string>>, } | { "kind": "slots", items: Array<WidgetItem>, selected: string | null, } | { "kind": "dialogue", speaker: string, text: string, items: Array<WidgetItem>, } | { "kind": "menu", title: string, items: Array<WidgetItem>, once: boolean, };

/**
 * One that is enabled can be chosen, with a `choose` message.
 */
export type WidgetItem = { id: string, label: string,
/**
 * A price, a count or a line about it. It may be empty.
 */
detail: string,
/**
 * Like `#ff8800`.
 */
color: string | null, enabled: boolean, };

/**
 * How a bot should go about a marker.
 */
export type Advice = { gait: Gait,
/**
 * Head straight for it: jump gaps and low things, wait at an edge, and ride what moves.
 */
straight: boolean,
/**
 * Come at its entity from the side that drives that towards this place.
 */
towards: [number, number, number] | null,
/**
 * The name of an ability to hold on the way, or for `use` to press there.
 */
ability: string | null, };

export type Gait = "walk" | "sneak" | "sprint";

/**
 * The answer of `GET /lobby`.
 */
export type Lobby = { missions: Array<MissionInfo>,
/**
 * Live guest runs with an open seat.
 */
open: Array<OpenParty>,
/**
 * The latest guest runs, newest first. A guest's account is its name.
 */
results: Array<RunResult>, };

export type OpenParty = { party: string, mission: string,
/**
 * Those who are connected.
 */
players: number,
/**
 * A bot's place counts as open.
 */
open: number, };

/**
 * The body of `POST /lobby/parties`, which answers with the leader's `Membership`.
 */
export type NewParty = { mission: string, params?: { [key in string]: JsonValue }, timing?: Record<string, number>, };

/**
 * `DELETE /lobby/parties/{party}/member` gives it up.
 */
export type Membership = {
/**
 * Goes into the invite.
 */
party: string,
/**
 * The member's secret: the bearer token for the party's other routes.
 */
member: string, };

/**
 * The answer of `GET /lobby/parties/{party}`, and of `POST /lobby/parties/{party}/seat`, which takes an open seat.
 *
 * Asking is what keeps a member's place. With `?after=REVISION` the answer waits for a change, and a member whose
 * connection is cut meanwhile is away a moment later. `?peek=true` asks without coming back.
 */
export type PartyView = {
/**
 * The one that is being played, or else the one to be played next.
 */
mission: MissionInfo,
/**
 * The names that the server gave to those who are here, the leader's first.
 */
members: Array<string>,
/**
 * The id of the mission that each of them wants next.
 */
votes: Array<string | null>,
/**
 * The asker's index in `members`.
 */
you: number,
/**
 * The party's latest run.
 */
run: string | null,
/**
 * That run isn't over.
 */
playing: boolean,
/**
 * It has a seat for a late joiner.
 */
open: boolean,
/**
 * The asker's seat in it, while it is played.
 */
seat: SeatState | null, joinUrl: string | null, revision: number, };

/**
 * The body of `POST /lobby/parties/{party}/start`, for the leader. It answers with a `PartyView`.
 */
export type StartParty = {
/**
 * Bots take the empty seats.
 */
bots: boolean, };

/**
 * The answer of `POST /lobby/levels/{mission}/play`.
 */
export type LobbyLevel = { joinUrl: string, };

/**
 * The body of `POST /lobby/parties/{party}/members`, which a visitor of an invite sends. It answers with a `Membership`.
 * While a run is being played, a newcomer takes an open seat of it.
 */
export type JoinParty = {
/**
 * The secrets that this browser has had. It is the first of those members again whose tab is gone.
 */
returning: Array<string>,
/**
 * With no seat open, it waits for the next run instead of being refused.
 */
waits: boolean, };

/**
 * The body of `PUT /lobby/parties/{party}/vote`, which answers with a `PartyView`.
 * The mission with the most votes is next, and a tie goes to whoever is first in `members`.
 */
export type MissionVote = { mission: string, };

/**
 * The answer of `GET /lobby/runs/{run}`, for a guest run that has ended.
 */
export type LobbyResult = { result: RunResult,
/**
 * The version that was played.
 */
mission: MissionInfo,
/**
 * The recording arrives just after the result, and expires before it.
 */
recorded: boolean, };

/**
 * The answer of `POST /lobby/runs/{run}/replay`: the bearer token for the routes of the page `/watch`.
 */
export type LobbyReplay = { token: string, };

export type ScoreLabel = { of: Scorer, name: string, label: string,
/**
 * It is in seconds, and shows as a time. Such a score is blank until it is set; any other is 0.
 */
time: boolean, };

export type Scorer = "seat" | "team" | "run";

/**
 * In a replay, whose states count their ticks by the wall clock, whenever it changes; and when `mission dev` pauses.
 */
export type Playback = {
/**
 * Whose game is shown, instead of the welcome's seat.
 */
seat: SeatIndex,
/**
 * The recording's ticks in each of the states'; 0 while it is paused.
 */
rate: number,
/**
 * The state of `tick` shows the recording's `recordedTick`.
 */
tick: Tick, recordedTick: Tick, };

/**
 * Quick play.
 */
export type NewLobbyTicket = { mission: string, name?: string, };

export type LobbyTicket = { status: TicketStatus, run: string | null, joinUrl: string | null, };

export type MadeTicket = { id: string, };

export type TicketStatus = "waiting" | "matched" | "cancelled" | "expired";

/**
 * It shows until it is removed, or replaced by another with its key.
 */
export type Lasting = { key: string,
/**
 * When it began, so that a late joiner takes a cutscene, a clip or a fade up where it has got to.
 */
sinceTick: Tick, } & ({ "kind": "sound" } & Sound | { "kind": "music", name: string, volume: number, } | { "kind": "effect" } & Effect | { "kind": "tint", entity: EntityId, color: string, } | { "kind": "outline", entity: EntityId, color: string, } | { "kind": "scale", entity: EntityId, scale: number, } | { "kind": "model", entity: EntityId, model: string, } | { "kind": "visible", entity: EntityId, visible: boolean, } | { "kind": "animation", entity: EntityId, clip: string, speed: number, looped: boolean, } | { "kind": "sky" } & Sky | { "kind": "camera", camera: Camera, } | { "kind": "cutscene", path: Array<Waypoint>, });

export type LastingContent = { "kind": "sound" } & Sound | { "kind": "music", name: string, volume: number, } | { "kind": "effect" } & Effect | { "kind": "tint", entity: EntityId, color: string, } | { "kind": "outline", entity: EntityId, color: string, } | { "kind": "scale", entity: EntityId, scale: number, } | { "kind": "model", entity: EntityId, model: string, } | { "kind": "visible", entity: EntityId, visible: boolean, } | { "kind": "animation", entity: EntityId, clip: string, speed: number, looped: boolean, } | { "kind": "sky" } & Sky | { "kind": "camera", camera: Camera, } | { "kind": "cutscene", path: Array<Waypoint>, };

/**
 * It happens once, and whoever connects later has missed it.
 */
export type Moment = { "kind": "sound" } & Sound | { "kind": "effect" } & Effect | { "kind": "animation", entity: EntityId, clip: string, speed: number, } | { "kind": "shake", strength: number, seconds: number, };

/**
 * The middle of `entity` while the player's state has that, and otherwise `position`, if there is one.
 */
export type Spot = { position: [number, number, number] | null, entity: EntityId | null, };

export type Sound = {
/**
 * A key of `Scene.sounds`, or else a `BuiltInSound`.
 */
name: string,
/**
 * Both are multiples of the usual.
 */
volume: number, pitch: number,
/**
 * Null for everywhere.
 */
at: Spot | null,
/**
 * How far from there it is heard, in metres.
 */
reach: number,
/**
 * Null for the built-in sound's own, if it has one. Empty for none.
 */
caption: string | null, };

export type Effect = { name: EffectName, at: Spot,
/**
 * A beam's other end.
 */
to: Spot | null,
/**
 * About its radius, in metres.
 */
size: number, color: string | null, };

export type Sky = {
/**
 * The time of day, from 0 to 24.
 */
hour: number,
/**
 * Instead of the hour's own.
 */
color: string | null,
/**
 * Nothing is seen beyond it.
 */
fogDistance: number | null, fogColor: string | null,
/**
 * The time that the change from the last sky takes.
 */
fadeS: number, };

export type Camera = { "mode": "firstPerson" } | { "mode": "overShoulder", distance: number, } | { "mode": "above", distance: number, tilt: number, yaw: number, } | { "mode": "fixed", position: [number, number, number], target: Spot, } | { "mode": "following", entity: EntityId, offset: [number, number, number], } | { "mode": "tracking", entity: EntityId, };

/**
 * Where the camera is and what it looks at, `seconds` after the waypoint before. It stays that long at the first.
 */
export type Waypoint = { seconds: number, position: [number, number, number], target: [number, number, number], };

export type BuiltInSound = "shot" | "swing" | "launch" | "reload" | "hit" | "hurt" | "death" | "explosion" | "impact" | "step" | "jump" | "land" | "engine" | "skid" | "boost" | "horn" | "door" | "click" | "beep" | "go" | "notice" | "ping" | "pickup" | "coin" | "success" | "failure" | "fanfare" | "whistle" | "cheer" | "crowd" | "alarm" | "siren" | "drill" | "bounce" | "splash" | "whoosh" | "pop" | "wind" | "calm" | "tense" | "driving" | "playful";

export type EffectName = "explosion" | "smoke" | "fire" | "sparks" | "confetti" | "splash" | "glow" | "beam" | "trail";

export type Stance = "idle" | "walk" | "run" | "jump" | "aim" | "crouch" | "die" | "sit";

export type Gesture = "wave" | "cheer" | "dance" | "work" | "surrender";
