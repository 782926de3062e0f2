import { Client, type MapFiles, type View } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';
import { Announcer } from '../hud/announcer.js';
import { drawFloorPlan } from '../hud/floor-plan.js';
import type { Frame } from '../hud/frame.js';
import { Labels } from '../hud/labels.js';
import { Minimap } from '../hud/minimap.js';
import { Objectives } from '../hud/objectives.js';
import { RosterPanel } from '../hud/roster.js';
import { Vitals } from '../hud/vitals.js';
import { placeMarkers } from '../markers.js';
import { Palette } from '../palette.js';
import { loadingScreen } from '../screens/loading.js';
import type { Overlay } from '../screens/overlay.js';
import { refusalScreen } from '../screens/refusal.js';
import type { Ticket } from '../ticket.js';
import type { WorldView } from '../view/world-view.js';

const RADIANS_PER_PIXEL = 0.005;
const LOW_QUALITY_FRAME_MS = 28;
const LONGEST_FRAME_S = 0.25;
const EMPTY_HANDS = {
  device: 'keyboard',
  target: null,
  driving: false,
  riding: false,
  firing: false,
  mouseFree: false,
} as const;

/** Takes the place of `Game` in a replay: the same world and panels, with nothing to steer but the camera. */
export class Spectator {
  readonly client: Client;
  private readonly labels = new Labels();
  private readonly roster = new RosterPanel();
  private readonly objectives = new Objectives();
  private readonly minimap = new Minimap();
  private readonly vitals = new Vitals();
  private readonly caption = el('div', 'subline caption');
  private palette: Palette | null = null;
  private lastFrameAt = 0;

  constructor(
    { joinUrl }: Ticket,
    private readonly world: WorldView,
    private readonly overlay: Overlay,
  ) {
    this.client = new Client(joinUrl, { predict: false, showMap: (files) => this.showMap(files) });
    this.client.on('state', ({ shots }) => world.gunfire.reported(shots));
    this.client.on('status', (status) => {
      if (status.is === 'closed') overlay.show('refusal', ...refusalScreen(status.refusal, false));
    });
    // The keyboard stays with the page outside, whose keys pause and skip.
    addEventListener('mousedown', (event) => event.preventDefault());
    world.stage.canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (buttons !== 0) world.chase.turn([-movementX * RADIANS_PER_PIXEL, -movementY * RADIANS_PER_PIXEL]);
    });
  }

  async start(): Promise<void> {
    // Never updated, it shows only notices: its countdowns go by the wall clock, and its other words are for a player.
    const notices = new Announcer(this.client).element;
    this.overlay.show('loading', ...loadingScreen(this.client));
    if (!(await this.client.join().catch(() => null))) return;
    const hud = el(
      'div',
      'hud',
      this.labels.element,
      el('div', 'left', this.roster.element),
      el('div', 'middle', this.objectives.element, notices),
      el('div', 'right', this.minimap.element),
      this.vitals.element,
      this.caption,
    );
    document.body.prepend(this.world.stage.canvas, hud);
    this.overlay.hide();
    this.frame(performance.now());
  }

  private async showMap(files: MapFiles): Promise<void> {
    this.palette = new Palette(files.scene.mission);
    const map = await this.world.showMap(files);
    this.minimap.plan = drawFloorPlan(map.root, files.geometry.bounds);
  }

  private frame(now: number): void {
    const { client, world, palette } = this;
    if (client.status.is !== 'closed') requestAnimationFrame((now) => this.frame(now));
    if (!palette || (world.stage.low && now - this.lastFrameAt < LOW_QUALITY_FRAME_MS)) return;
    const seconds = Math.min(LONGEST_FRAME_S, Math.max(0, now - this.lastFrameAt) / 1000);
    this.lastFrameAt = now;

    // The welcome names a seat, but its pawn is not ours: the camera and the gunfire must treat it like any other.
    const view: View = Object.assign(client.view(), { pawn: null });
    world.moveCamera(view, seconds);
    const markers = placeMarkers(client.hud.markers, view);
    world.draw(view, markers, null, seconds);

    // The panels tell friend from foe by the welcome, which knows nothing of whom the viewer has chosen since.
    const followed = client.roster.seats.find(({ seat }) => seat === view.watching?.seat);
    if (client.welcome && followed) client.welcome = { ...client.welcome, seat: followed.seat, team: followed.team };
    const { look, subject } = world.chase;
    const frame: Frame = { client, view, palette, markers, camera: world.stage.camera, look, subject, ...EMPTY_HANDS };
    for (const panel of [this.labels, this.roster, this.objectives, this.minimap]) panel.update(frame);
    this.vitals.update({ ...frame, view: Object.assign(view, { pawn: view.watching }) });
    setText(this.caption, followed ? `Following ${followed.name}` : '');
  }
}
