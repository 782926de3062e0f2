import { Client, type MapFiles, type Status, type View } from '../../client/index.js';
import { isLoaded } from './hud/arms.js';
import { drawFloorPlan } from './hud/floor-plan.js';
import { Hud } from './hud/hud.js';
import { Controls } from './input/controls.js';
import type { ChoiceKey, Command } from './input/device.js';
import { legend } from './input/legend.js';
import { placeMarkers } from './markers.js';
import { Palette } from './palette.js';
import { Pilot } from './pilot.js';
import { loadingScreen } from './screens/loading.js';
import { menuScreen } from './screens/menu.js';
import type { Overlay } from './screens/overlay.js';
import { refusalScreen } from './screens/refusal.js';
import { resultScreen } from './screens/result.js';
import type { Ticket } from './ticket.js';
import type { WorldView } from './view/world-view.js';

/** Every second frame of a 60 Hz screen. */
const LOW_QUALITY_FRAME_MS = 28;
/** A longer frame is a stall, which animations shouldn't leap over. */
const LONGEST_FRAME_S = 0.25;

/** Joins the client, the controls, the 3D view, the HUD and the screens. */
export class Game {
  readonly client: Client;
  private readonly controls: Controls;
  private readonly pilot: Pilot;
  private readonly hud: Hud;
  private palette: Palette | null = null;
  /** What is on the screen. */
  private view: View | null = null;
  private lastFrameAt = 0;
  private votedOut = false;
  private connected = false;
  private choosing = false;

  constructor(
    private readonly ticket: Ticket,
    private readonly world: WorldView,
    private readonly overlay: Overlay,
  ) {
    const showMap = (files: MapFiles) => this.showMap(files);
    const client = (this.client = new Client(ticket.joinUrl, { showMap, waitForServer: true }));
    this.pilot = new Pilot(client, world.chase);
    this.controls = new Controls(world.stage.canvas, {
      changed: () => this.steerBetweenFrames(),
      command: (command) => this.obey(command),
      offer: (key) => this.offer(key),
      playing: () => overlay.showing === null,
      gear: () => client.gear,
    });
    this.hud = new Hud(client, this.controls, () => this.toggleMenu());
    client.on('state', (state) => world.gunfire.reported(state));
    client.on('status', (status) => this.statusChanged(status));
    client.on(
      'vote',
      ({ target, status }) => (this.votedOut ||= status === 'passed' && target === client.welcome?.seat),
    );
    client.on('result', ({ result }) => {
      if (this.palette) overlay.show('result', ...resultScreen(result, client, this.palette));
    });
  }

  async start(): Promise<void> {
    this.overlay.show('loading', ...loadingScreen(this.client));
    // The status says why, and has its own listener.
    if (!(await this.client.join().catch(() => null))) return;
    document.body.prepend(this.world.stage.canvas, this.hud.element);
    if (this.overlay.showing === 'loading') this.overlay.hide();
    this.frame((this.lastFrameAt = performance.now()), true);
  }

  private async showMap(files: MapFiles): Promise<void> {
    document.title = `${files.scene.mission.title} · runhost`;
    this.palette = new Palette(files.scene.mission);
    const map = await this.world.showMap(files);
    this.hud.minimap.plan = drawFloorPlan(map.root, files.geometry.bounds);
  }

  private frame(now: number, first = false): void {
    requestAnimationFrame((now) => this.frame(now));
    this.controls.poll();
    const { client, world, pilot, controls, palette } = this;
    const tooSoon = world.stage.low && now - this.lastFrameAt < LOW_QUALITY_FRAME_MS;
    // Behind the last screen the picture stands still, and costs no battery.
    if (!palette || (!first && (tooSoon || client.status.is === 'closed'))) return;
    const seconds = Math.min(LONGEST_FRAME_S, Math.max(0, now - this.lastFrameAt) / 1000);
    this.lastFrameAt = now;

    const view = (this.view = client.view());
    pilot.observe(view);
    controls.adopt(pilot.means);
    const reading = controls.read(seconds);
    world.chase.turn(reading.turn);
    world.moveCamera(view, seconds);
    pilot.steer(reading, view);
    const markers = placeMarkers(client.hud.markers, view);
    if (world.draw(view, markers, isLoaded(client.gear) ? pilot.firing : null, seconds)) this.hud.reticle.kick();

    const { device, scheme } = controls;
    const { look, subject } = world.chase;
    const hands = { device, scheme, target: pilot.target, firing: pilot.firing !== null };
    const { camera } = world.stage;
    if (document.body.dataset.device !== device) document.body.dataset.device = device;
    this.hud.update({ client, view, palette, markers, camera, look, subject, ...hands });
    this.shareMouse();
  }

  /** A mission's menu has the mouse for as long as it is open. */
  private shareMouse(): void {
    const { pointer } = this.controls.mouse;
    const { wantsMouse } = this.hud.choices;
    if (wantsMouse) pointer.lend();
    else if (this.choosing && this.overlay.showing === null) pointer.takeBack();
    this.choosing = wantsMouse;
  }

  private offer(key: ChoiceKey): boolean {
    const taken = this.hud.choices.take(key);
    // A browser would free the mouse again for the same Escape, which would open the page's menu.
    if (key === 'back') this.choosing = false;
    return taken;
  }

  private steerBetweenFrames(): void {
    if (!this.view) return;
    const reading = this.controls.read(0);
    this.world.chase.turn(reading.turn);
    this.pilot.steer(reading, this.view);
  }

  private obey(command: Command): void {
    const { overlay, hud } = this;
    const actions: Record<Command, () => void> = {
      menu: () => this.toggleMenu(),
      help: () => hud.toggleLegend(),
      yes: () => hud.ballot.cast(true),
      no: () => hud.ballot.cast(false),
      previous: () => overlay.moveFocus(-1),
      next: () => overlay.moveFocus(1),
      confirm: () => overlay.pressFocused(),
    };
    actions[command]();
  }

  private toggleMenu(): void {
    const { client, overlay, controls, palette } = this;
    if (overlay.showing === 'menu') {
      overlay.hide();
      client.pause(false);
    } else if (overlay.showing === null && palette) {
      const resume = () => {
        this.toggleMenu();
        if (controls.device === 'keyboard' && !this.choosing) controls.mouse.pointer.capture();
      };
      const rows = legend(controls.device, controls.scheme);
      overlay.show('menu', ...menuScreen({ client, palette, legend: rows, party: this.ticket.party, resume }));
      controls.release();
      client.pause(true);
    }
  }

  private statusChanged(status: Status): void {
    const wasConnected = this.connected;
    this.connected = status.is === 'connected';
    if (status.is !== 'closed' || this.overlay.showing === 'result') return;
    // In an outage the lobby may be away too, and the browser would show only its own error.
    if (status.refusal.reason === 'left' && wasConnected) location.assign('./');
    else this.overlay.show('refusal', ...refusalScreen(status.refusal, this.votedOut));
  }
}
