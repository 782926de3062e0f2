import { Connection, type Status } from './connection.js';
import { Emitter } from './emitter.js';
import { NO_GEAR, resolveGear, type OwnGear } from './gear.js';
import { InputPacer } from './input-pacer.js';
import { controlsOf, NEUTRAL, type Controls, type Input } from './input.js';
import type { Transport } from './link.js';
import { loadMap, type Progress, type ShowMap } from './map-loader.js';
import type { Vec3 } from './math.js';
import { Finder } from './find.js';
import { Outage } from './outage.js';
import { Predictor, warnUnpredicted } from './prediction/predictor.js';
import { Simulator } from './prediction/simulator.js';
import { instantiateMovement } from './prediction/wasm-loader.js';
import { Refusal } from './refusal.js';
import { RejoinStore, type TextStore } from './rejoin-store.js';
import type { RoomFiles } from './room-files.js';
import { Show } from './show.js';
import type { Protocol } from './socket-link.js';
import { defaultSocketClass, type SocketClass } from './socket.js';
import { Transports } from './transports.js';
import type { View } from './view.js';
import type { WebTransportClass } from './web-transport/session.js';
import { changeWidgets } from './widgets.js';
import type * as wire from './wire.js';
import { World, type Correction } from './world.js';

export interface ClientOptions {
  /** Builds a map for display. The seat is taken, and a later round's map reported as loaded, once it has finished. */
  showMap?: ShowMap;
  /** `runhost.bin.v2` unless given, which falls back to v1 with a server that lacks it. */
  protocol?: Protocol;
  /** With `auto`, the default, WebTransport is used where it can be, and WebSocket when UDP fails. */
  transport?: 'auto' | Transport;
  /** The global `WebSocket` unless given, or else that of the package `ws`. */
  WebSocket?: SocketClass;
  /** The global `WebTransport` unless given. With `auto` and a `WebSocket` that is given, the global one isn't used. */
  WebTransport?: WebTransportClass;
  /** Where the rejoin URL outlives a page reload: `sessionStorage` unless given. Null keeps nothing. */
  storage?: TextStore | null;
  /**
   * With true, `join` waits for a server that is out of reach, as after a drop, instead of rejecting. Unless given,
   * it does so only when `storage` has a rejoin URL.
   */
  waitForServer?: boolean;
  /** With false, `movement.wasm` is never loaded, and the player is interpolated like anyone else. */
  predict?: boolean;
  /** Where `movement.wasm` is, for a bundler that doesn't copy it. Beside the library's own files unless given. */
  movementUrl?: string | URL;
}

/** How long the seat waits for the wasm once the map is in. If it comes later, prediction starts then. */
const PREDICTION_WAIT_MS = 5000;
/** The room that a replay's welcome names. */
const REPLAY_ROOM = 'replay';

/** Every message of the server, under its `type`, and the client's own three. `gear` comes with its defaults filled in. */
export type ClientEvents = {
  [Message in Exclude<wire.ServerMessage, { type: 'gear' }> as Message['type']]: Message;
} & {
  gear: OwnGear;
  status: Status;
  progress: Progress;
  correction: Correction;
};

/** Takes the seat that `joinUrl` is for. Rejects with a `Refusal`. */
export async function join(joinUrl: string, options?: ClientOptions): Promise<Client> {
  return new Client(joinUrl, options).join();
}

/** One seat in one room. Listen with `on`, call `join`, then `view` and `setInput` every frame. */
export class Client extends Emitter<ClientEvents> {
  status: Status = { is: 'connecting' };
  /** The latest message of each of these types. */
  welcome: wire.Welcome | null = null;
  phase: wire.PhaseInfo | null = null;
  roster: wire.Roster = { seats: [], teams: [] };
  hud: wire.Hud = { objectives: [], markers: [], clock: null };
  state: wire.State | null = null;
  result: wire.RunResult | null = null;
  /** What pressing `use` would do now, as the server has decided it. */
  usable: wire.Usable | null = null;
  /** The pawn's weapons and abilities. */
  gear: OwnGear = { weapons: [], selected: 0, reloadedTick: null, abilities: [] };
  /** In the order to show them. Each change makes a new list, in which the untouched widgets are the same objects. */
  widgets: readonly wire.Widget[] = [];
  /** The sounds, looks, effects and camera that last. What happens once comes as the event `moments`. */
  readonly show = new Show();
  /** The mission's own messages: the last value of each name. */
  readonly data = new Map<string, wire.JsonValue>();
  /** The map that is loaded. Null while one is loading. */
  map: string | null = null;

  private readonly rejoin: RejoinStore;
  private readonly transports: Transports;
  private readonly world = new World();
  private readonly pacer = new InputPacer((input) => this.sendInput(input));
  private connection: Connection | null = null;
  /** Null until the first `setInput`. Its abilities are names, which have no bits before the first welcome. */
  private input: Input | null = null;
  private controls = NEUTRAL;
  /** What `gear` is made of. */
  private gearSent = NO_GEAR;
  private pawnKind: string | undefined;
  private seq = 0;
  private wantedMap: string | null = null;
  private loading: Promise<void> = Promise.resolve();
  /** Null again after a failure, which an outage may have caused. */
  private predicting: Promise<void> | null = null;
  private files: RoomFiles | null = null;
  private finder: Finder | null = null;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly joinUrl: string,
    private readonly options: ClientOptions = {},
  ) {
    super();
    this.rejoin = new RejoinStore(joinUrl, options.storage);
    this.transports = new Transports(options);
  }

  /** What the seat is played over. Null unless the status is `connected`. */
  get transport(): Transport | null {
    return this.connection?.transport ?? null;
  }

  /** Loads the map, takes the seat, and resolves with the first state in. Rejects with a `Refusal`. */
  async join(): Promise<this> {
    const seated = new Promise<this>((resolve, reject) => {
      const stop = this.on('state', () => {
        stop();
        resolve(this);
      });
      this.on('status', (status) => {
        if (status.is === 'closed') reject(status.refusal);
      });
    });
    void this.connect();
    return seated;
  }

  /** The world to show now: others interpolated, and what the player steers predicted. */
  view(): View {
    return this.world.view(this.controls, performance.now());
  }

  /** Sets what the player does until the next call. What is left out is neutral, except that the look stays. */
  setInput(input: Partial<Input>): void {
    const look = input.look ?? this.controls.look;
    this.controls = controlsOf({ ...input, look }, this.welcome?.scene.kinds.abilities ?? []);
    this.input = { ...this.controls, abilities: input.abilities?.slice() };
    if (this.status.is !== 'closed') this.pacer.set(this.controls);
  }

  /** A yes opens a vote to remove a teammate, or joins the open one. */
  vote(target: wire.SeatIndex, yes: boolean): void {
    this.connection?.send({ type: 'vote', target, yes });
  }

  /** Sends the mission something of its own. */
  action(name: string, value: wire.JsonValue = null): void {
    this.connection?.send({ type: 'action', name, value });
  }

  /** Chooses an item of a widget. The server ignores one that the player isn't shown, enabled, in a live round. */
  choose(key: string, id: string): void {
    this.connection?.send({ type: 'choose', key, id });
  }

  /** Points a place or an entity out to the player's team. A room of release 0.1 has no pings, and is sent none. */
  ping(position: Vec3, entity: wire.EntityId | null = null): void {
    if ((this.welcome?.scene.simulation ?? 1) > 1) this.connection?.send({ type: 'ping', position, entity });
  }

  /** Fetches one of the scene's files, such as a sound, once the seat is taken. Rejects with a `Refusal`. */
  download(asset: wire.Asset): Promise<ArrayBuffer> {
    return this.transports.files(this.welcome?.rejoinUrl ?? this.joinUrl, true).download(asset);
  }

  /** Freezes a level room that has one player. A run ignores it. */
  pause(paused: boolean): void {
    if (!this.connection || this.welcome?.run !== null) return;
    this.connection.paused = paused;
    this.connection.send({ type: 'pause', paused });
  }

  /** Gives the seat up for good. Without a connection the server can't be told, and keeps it for the grace. */
  leave(): void {
    this.connection?.send({ type: 'leave' });
    this.close();
  }

  /** Drops the connection. The seat is kept for the grace. */
  close(): void {
    this.end(new Refusal('left'));
  }

  private async connect(outage?: Outage): Promise<void> {
    const { rejoinUrl } = this.rejoin.recall();
    const url = rejoinUrl ?? this.joinUrl;
    const waitForServer = this.options.waitForServer ?? rejoinUrl !== undefined;
    try {
      await this.prepare(url, waitForServer);
      const WebSocket = this.options.WebSocket ?? (await defaultSocketClass());
      if (this.status.is === 'closed') return;
      this.connection = new Connection(url, {
        WebSocket,
        protocol: this.options.protocol ?? 'runhost.bin.v2',
        transports: this.transports,
        waitForServer,
        onMessage: (message) => this.receive(message),
        onStatus: (status) => this.setStatus(status),
      });
    } catch (error) {
      const refusal = Refusal.of(error, 'loadFailed');
      const obstacle = refusal.reason === 'unreachable' ? this.transports.obstacle(url, refusal.detail) : null;
      // Only a rejoin URL shows that the way to the server has ever been open.
      const waits = waitForServer && (!obstacle || rejoinUrl !== undefined);
      const again = await this.lookElsewhere(refusal, waits);
      if (again === true) this.connectLater(outage ?? new Outage(), obstacle);
      else this.end(again === refusal ? (obstacle ?? refusal) : again);
    }
  }

  /** True if another try is worth it. The run may have moved while the page was closed. */
  private async lookElsewhere(refusal: Refusal, waitForServer: boolean): Promise<true | Refusal> {
    const { findUrl } = this.rejoin.recall();
    const isAway = waitForServer && refusal.reason === 'unreachable';
    this.finder ??= Finder.of(findUrl);
    if (!this.finder || !(isAway || refusal.reason === 'noSuchRoom')) return isAway || refusal;
    this.finder.isMissing = !isAway;
    const found = await this.finder.ask();
    if (typeof found === 'string') this.rejoin.remember(found, findUrl);
    return found instanceof Refusal ? found : true;
  }

  private connectLater(outage: Outage, cause: Refusal | null): void {
    if (outage.isHopeless) this.end(new Refusal('connectionLost'));
    if (this.status.is === 'closed') return;
    this.retryTimer = setTimeout(() => void this.connect(outage), outage.nextWaitMs());
    if (this.status.is !== 'connecting') return;
    this.setStatus({ is: 'reconnecting', graceEndsAt: performance.now(), ...(cause && { cause }) });
  }

  /** Gets all that is needed before the seat is taken. */
  private async prepare(url: string, givesUp: boolean): Promise<void> {
    const files = (this.files = this.transports.files(url, givesUp));
    const scene = await files.scene();
    // No sooner, since a browser holds new sessions back after some have failed.
    this.transports.prepare(url);
    if (this.options.predict !== false) this.predicting ??= this.startPredicting();
    await this.load(files, scene, scene.map);
    if (this.predicting) await atMost(PREDICTION_WAIT_MS, this.predicting);
  }

  private async startPredicting(): Promise<void> {
    try {
      this.world.predictWith(new Predictor(new Simulator(await instantiateMovement(this.options.movementUrl))));
    } catch (error) {
      this.predicting = null;
      warnUnpredicted(error);
    }
  }

  private receive(message: wire.ServerMessage): void {
    switch (message.type) {
      case 'welcome':
        this.welcomed(message);
        break;
      case 'state':
        this.state = message;
        this.notePawn(message);
        for (const correction of this.world.add(message, performance.now())) this.emit('correction', correction);
        break;
      case 'map':
        this.switchMap(message.map);
        break;
      case 'slides':
        this.world.slides = message.slides;
        break;
      case 'motions':
        this.world.changeMotions(message.changes);
        break;
      case 'gear':
        this.gearSent = message;
        this.updateGear();
        return;
      case 'widgets':
        this.widgets = changeWidgets(this.widgets, message);
        break;
      case 'show':
        this.show.change(message);
        break;
      case 'playback':
        if (this.welcome?.room === REPLAY_ROOM) this.follow(message);
        else this.notePause(message);
        break;
      case 'usable':
        this.usable = message.usable;
        break;
      case 'turn':
        this.setInput({ ...this.input, look: [message.yaw, 0] });
        this.world.turn(this.controls.look);
        break;
      case 'phase':
        this.phase = message;
        break;
      case 'roster':
        this.roster = message;
        break;
      case 'hud':
        this.hud = message;
        break;
      case 'data':
        this.data.set(message.name, message.value);
        break;
      case 'result':
        this.result = message.result;
        break;
    }
    this.emit(message.type, message);
  }

  private welcomed(welcome: wire.Welcome): void {
    this.welcome = welcome;
    this.usable = null;
    if (welcome.room !== REPLAY_ROOM) this.show.playback = null;
    this.rejoin.remember(welcome.rejoinUrl, welcome.findUrl);
    this.world.restart(welcome);
    // After a move, the inputs that the old room had not played are sent again under their numbers.
    if (!this.connection?.isMoving) this.seq = 0;
    this.switchMap(welcome.scene.map);
    this.pacer.stop();
    if (this.input) this.setInput(this.input);
    if (this.connection?.paused) this.pause(true);
    // A connection starts with none of these, and the server sends what there is.
    this.receive({ type: 'gear', ...NO_GEAR });
    if (this.widgets.length > 0)
      this.receive({ type: 'widgets', set: [], removed: this.widgets.map(({ key }) => key) });
    const removed = this.show.keys;
    if (removed.length > 0) this.receive({ type: 'show', set: [], removed });
  }

  /** In a replay, the seat that is followed takes the place of the player's own. */
  private follow(playback: wire.Playback): void {
    const { seat } = (this.show.playback = playback);
    const team = this.roster.seats.find((entry) => entry.seat === seat)?.team;
    if (this.welcome) this.welcome = { ...this.welcome, seat, team: team ?? this.welcome.team };
    this.world.changeSeat(seat);
  }

  /** `mission dev` can stop a room's clock. A replay's ticks, unlike these, run on while it is paused. */
  private notePause(playback: wire.Playback): void {
    const isPaused = playback.rate === 0;
    this.show.playback = isPaused ? playback : null;
    if (isPaused) this.world.pause();
    else this.world.resume();
  }

  private notePawn({ entities }: wire.State): void {
    const kind = entities.find(({ seat }) => seat === this.welcome?.seat)?.kind;
    if (kind === this.pawnKind) return;
    this.pawnKind = kind;
    this.updateGear();
  }

  private updateGear(): void {
    if (!this.welcome) return;
    const gear = resolveGear(this.gearSent, this.welcome.scene.kinds, this.pawnKind);
    if (JSON.stringify(gear) === JSON.stringify(this.gear)) return;
    this.gear = gear;
    this.emit('gear', gear);
  }

  /** Loads run one after another, so that a renderer is left with the last map that was asked for. */
  private switchMap(map: string): void {
    this.wantedMap = map;
    this.loading = this.loading
      .then(async () => {
        if (!this.welcome || this.wantedMap !== map) return;
        const { rejoinUrl, scene } = this.welcome;
        if (this.map !== map) await this.load(this.transports.files(rejoinUrl, true), scene, map);
        this.connection?.send({ type: 'loaded', map });
      })
      .catch((error: unknown) => {
        const refusal = Refusal.of(error, 'loadFailed');
        if (refusal.reason !== 'unreachable') this.end(refusal);
        else if (this.status.is === 'connected') this.retryTimer = setTimeout(() => this.retryMap(), 1000);
      });
  }

  /** A connection that is down needs no retry: its next welcome names the map. */
  private retryMap(): void {
    if (this.status.is === 'connected' && this.wantedMap !== null) this.switchMap(this.wantedMap);
  }

  private async load(files: RoomFiles, scene: wire.Scene, map: string): Promise<void> {
    this.files = files;
    this.map = null;
    const onProgress = (progress: Progress) => this.emit('progress', progress);
    const geometry = await loadMap(files, scene, map, { show: this.options.showMap, onProgress });
    this.world.setMap(scene, geometry);
    this.map = map;
  }

  private sendInput(input: Controls): void {
    if (this.status.is !== 'connected' || !this.connection) return;
    const now = performance.now();
    // Afresh for a repeat too: the server lets go of the keys of an input that saw the world seconds ago.
    const sent = this.connection.sendInput(input, ++this.seq, this.world.seenTickFor(input, now));
    this.world.inputSent(this.seq, sent, now);
  }

  private end(refusal: Refusal): void {
    if (this.connection) this.connection.close(refusal);
    else if (this.status.is !== 'closed') this.setStatus({ is: 'closed', refusal });
  }

  private setStatus(status: Status): void {
    this.status = status;
    if (status.is === 'closed') {
      this.pacer.stop();
      clearTimeout(this.retryTimer);
      this.files?.abort();
      this.transports.close();
    }
    this.emit('status', status);
  }
}

function atMost(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void work.finally(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
