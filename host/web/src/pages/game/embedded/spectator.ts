import { Client, type MapFiles, type View } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';
import { Announcer } from '../hud/announcer.js';
import { drawFloorPlan } from '../hud/floor-plan.js';
import type { Frame } from '../hud/frame.js';
import { Frost } from '../hud/frost.js';
import { Labels } from '../hud/labels.js';
import { hudLayout } from '../hud/layout.js';
import { Minimap } from '../hud/minimap.js';
import { Objectives } from '../hud/objectives.js';
import { RosterPanel } from '../hud/roster.js';
import { Vitals } from '../hud/vitals.js';
import { NO_MEANS } from '../input/means.js';
import { Scheme } from '../input/scheme.js';
import { placeMarkers } from '../markers.js';
import { Palette } from '../palette.js';
import { loadingScreen } from '../screens/loading.js';
import type { Overlay } from '../screens/overlay.js';
import { refusalScreen } from '../screens/refusal.js';
import type { Ticket } from '../ticket.js';
import type { WorldView } from '../view/world-view.js';
import { Choices } from '../widgets/choices.js';
import { Meters } from '../widgets/meters.js';
import { Tables } from '../widgets/tables.js';

const RADIANS_PER_PIXEL = 0.005;
const LOW_QUALITY_FRAME_MS = 28;
const LONGEST_FRAME_S = 0.25;
const EMPTY_HANDS = { device: 'keyboard', scheme: new Scheme(NO_MEANS), target: null, firing: false } as const;

/** Takes the place of `Game` in a replay: the same world and panels, with nothing to steer but the camera. */
export class Spectator {
  readonly client: Client;
  private readonly roster = new RosterPanel();
  private readonly objectives = new Objectives();
  private readonly minimap = new Minimap();
  private readonly vitals = new Vitals();
  private readonly frost = new Frost();
  private readonly meters = new Meters();
  private readonly labels = new Labels([this.objectives.element, this.meters.element]);
  private readonly tables = new Tables();
  private readonly choices = new Choices(null);
  private readonly caption = el('div', 'subline caption');
  private palette: Palette | null = null;
  private lastFrameAt = 0;

  constructor(
    { joinUrl }: Ticket,
    private readonly world: WorldView,
    private readonly overlay: Overlay,
  ) {
    this.client = new Client(joinUrl, { predict: false, showMap: (files) => this.showMap(files) });
    this.client.on('state', (state) => world.gunfire.reported(state));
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
    const hud = hudLayout({
      behind: [this.labels.element, this.frost.rime],
      topLeft: [this.roster.element, this.tables.element],
      bottomLeft: [el('div', 'condition', this.vitals.element)],
      top: [this.objectives.element, this.meters.element, notices],
      bottom: [el('div', 'cues', this.frost.sign), this.choices.element],
      topRight: [this.minimap.element],
      bottomRight: [this.caption],
    });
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
    const { labels, roster, objectives, minimap, meters, tables, choices } = this;
    for (const panel of [labels, roster, objectives, minimap, meters, tables, choices]) panel.update(frame);
    Object.assign(view, { pawn: view.watching });
    for (const panel of [this.vitals, this.frost]) panel.update(frame);
    setText(this.caption, followed ? `Following ${followed.name}` : '');
  }
}
