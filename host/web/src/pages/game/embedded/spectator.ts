import { Client, type MapFiles, type View } from '../../../client/index.js';
import { Director } from '../camera/director.js';
import { FrameLoop } from '../frame-loop.js';
import { drawFloorPlan } from '../hud/floor-plan.js';
import { ReplayHud } from '../hud/replay-hud.js';
import { NO_MEANS } from '../input/means.js';
import { Scheme } from '../input/scheme.js';
import { preferredTurn } from '../input/sensitivity.js';
import { placeMarkers } from '../markers.js';
import { Palette } from '../palette.js';
import { loadingScreen } from '../screens/loading.js';
import type { Overlay } from '../screens/overlay.js';
import { refusalScreen } from '../screens/refusal.js';
import { Soundscape } from '../sound/soundscape.js';
import type { Ticket } from '../ticket.js';
import type { WorldView } from '../view/world-view.js';

const RADIANS_PER_PIXEL = 0.005;
const EMPTY_HANDS = {
  device: 'keyboard',
  scheme: new Scheme(NO_MEANS),
  target: null,
  crosshair: null,
  firing: false,
} as const;

/** Takes the place of `Game` in a replay: the same world and panels, with nothing to steer but the camera. */
export class Spectator {
  readonly client: Client;
  private readonly loop = new FrameLoop();
  private readonly director: Director;
  private readonly hud: ReplayHud;
  private readonly soundscape: Soundscape;
  private palette: Palette | null = null;

  constructor(
    { joinUrl }: Ticket,
    private readonly world: WorldView,
    private readonly overlay: Overlay,
  ) {
    const client = (this.client = new Client(joinUrl, { predict: false, showMap: (files) => this.showMap(files) }));
    this.director = new Director(client, world.stage.camera);
    this.hud = new ReplayHud(client);
    this.soundscape = new Soundscape(client, (caption) => this.hud.caption(caption));
    world.listen(client);
    client.on('status', (status) => {
      if (status.is === 'closed') overlay.show('refusal', ...refusalScreen(status.refusal, false));
    });
    // The keyboard stays with the page outside, whose keys pause and skip.
    addEventListener('mousedown', (event) => event.preventDefault());
    this.turnByDragging(world.stage.canvas);
  }

  async start(): Promise<void> {
    this.overlay.show('loading', ...loadingScreen(this.client));
    if (!(await this.client.join().catch(() => null))) return;
    document.body.prepend(this.world.stage.canvas, this.hud.element);
    this.overlay.hide();
    this.loop.start((now) => this.frame(now));
  }

  private async showMap(files: MapFiles): Promise<void> {
    this.palette = new Palette(files.scene.mission);
    const map = await this.world.showMap(files);
    this.hud.minimap.plan = drawFloorPlan(map.root, files.geometry.bounds);
  }

  /** By positions, since some browsers give a finger no `movementX`. */
  private turnByDragging(canvas: HTMLElement): void {
    let last = { x: 0, y: 0 };
    canvas.addEventListener('pointerdown', ({ isPrimary, pointerId, x, y }) => {
      if (!isPrimary) return;
      canvas.setPointerCapture(pointerId);
      last = { x, y };
    });
    canvas.addEventListener('pointermove', ({ isPrimary, pointerId, x, y }) => {
      if (!isPrimary || !canvas.hasPointerCapture(pointerId)) return;
      this.director.turn(preferredTurn([(last.x - x) * RADIANS_PER_PIXEL, (last.y - y) * RADIANS_PER_PIXEL]));
      last = { x, y };
    });
  }

  private frame(now: number): void {
    const { client, world, director, loop, palette } = this;
    const seconds = loop.secondsToDraw(now, world.stage.low);
    if (!palette || seconds === null || client.status.is === 'closed') return;

    // The followed pawn is not ours: its shots come from the states, like anyone's.
    const view: View = Object.assign(client.view(), { pawn: null });
    loop.attempt('camera', () => director.update(view, seconds, world.overview));
    const { inside, firstPerson, listener, shown, subject, cutscene } = director;
    const markers = placeMarkers(client.hud.markers, view);
    loop.attempt('picture', () => world.draw({ view, markers, firing: null, seconds, inside, firstPerson }));
    loop.attempt('sound', () => this.soundscape.update({ view, listener, seconds }));

    // The panels show the health of whoever is in the picture.
    const theirs = Object.assign(Object.create(view) as View, { pawn: view.watching });
    const picture = { camera: world.stage.camera, look: shown.look, subject, cutscene };
    loop.attempt('HUD', () => this.hud.update({ client, view: theirs, palette, markers, ...picture, ...EMPTY_HANDS }));
  }
}
