import { Client, type MapFiles, type RunResult, type Status, type View } from '../../client/index.js';
import { Director } from './camera/director.js';
import { SkipButton } from './camera/skip-button.js';
import { FrameLoop } from './frame-loop.js';
import { isLoaded } from './hud/arms.js';
import { drawFloorPlan } from './hud/floor-plan.js';
import { Hud } from './hud/hud.js';
import { Controls, type Reading } from './input/controls.js';
import type { ChoiceKey, Command } from './input/device.js';
import { keyMap } from './input/key-map.js';
import { legend } from './input/legend.js';
import { showResult } from './kept-result.js';
import { placeMarkers, type PlacedMarker } from './markers.js';
import { Palette } from './palette.js';
import { PartyLink } from './party/party-link.js';
import { Pilot } from './pilot.js';
import { loadingScreen } from './screens/loading.js';
import { menuScreen } from './screens/menu.js';
import type { Overlay } from './screens/overlay.js';
import { refusalScreen } from './screens/refusal.js';
import { Soundscape } from './sound/soundscape.js';
import { keepResult, type Kept, type Ticket } from './ticket.js';
import type { WorldView } from './view/world-view.js';

/** Joins the client, the controls, the camera, the 3D view, the sound, the HUD and the screens. */
export class Game {
  readonly client: Client;
  private readonly loop = new FrameLoop();
  private readonly controls: Controls;
  private readonly director: Director;
  private readonly pilot: Pilot;
  private readonly hud: Hud;
  private readonly skipButton = new SkipButton(() => this.obey('skip'));
  private readonly soundscape: Soundscape;
  private readonly party: PartyLink;
  private palette: Palette | null = null;
  /** What is on the screen. */
  private view: View | null = null;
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
    this.director = new Director(client, world.stage.camera);
    this.pilot = new Pilot(client, this.director);
    this.controls = new Controls(world.stage.canvas, {
      changed: () => this.steerBetweenFrames(),
      command: (command) => this.obey(command),
      offer: (key) => this.offer(key),
      playing: () => overlay.showing === null,
      gear: () => client.gear,
    });
    this.hud = new Hud(client, this.controls, () => this.toggleMenu());
    this.soundscape = new Soundscape(client, (caption) => this.hud.caption(caption));
    this.party = new PartyLink(ticket, client);
    world.listen(client);
    client.on('status', (status) => this.statusChanged(status));
    client.on(
      'vote',
      ({ target, status }) => (this.votedOut ||= status === 'passed' && target === client.welcome?.seat),
    );
    client.on('result', ({ result }) => this.finish(result));
  }

  async start(): Promise<void> {
    this.overlay.show('loading', ...loadingScreen(this.client));
    // The status says why, and has its own listener.
    if (!(await this.client.join().catch(() => null))) return;
    document.body.prepend(this.world.stage.canvas, this.hud.element, this.skipButton.element);
    if (this.overlay.showing === 'loading') this.overlay.hide();
    this.loop.start((now) => this.frame(now));
  }

  private async showMap(files: MapFiles): Promise<void> {
    const { mission, kinds } = files.scene;
    document.title = `${mission.title} · runhost`;
    this.palette = new Palette(mission);
    keyMap.useMission(mission.id, kinds.abilities ?? []);
    const map = await this.world.showMap(files);
    this.hud.minimap.plan = drawFloorPlan(map.root, files.geometry.bounds);
  }

  private frame(now: number): void {
    const { client, world, loop, palette } = this;
    loop.attempt('gamepad', () => this.controls.poll());
    // Behind the last screen the picture stands still, and costs no battery.
    if (!palette || (loop.hasDrawn && client.status.is === 'closed')) return;
    const seconds = loop.secondsToDraw(now, world.stage.low);
    if (seconds === null) return;

    const view = (this.view = client.view());
    const markers = placeMarkers(client.hud.markers, view);
    this.pilot.observe(view);
    this.controls.adopt(this.pilot.means);
    const reading = this.readControls(seconds);
    loop.attempt('camera', () => this.director.update(view, seconds, world.overview));
    loop.attempt('steering', () => this.pilot.steer(reading, view));
    loop.attempt('picture', () => this.draw(view, markers, seconds));
    loop.attempt('sound', () => this.soundscape.update({ view, listener: this.director.listener, seconds }));
    loop.attempt('HUD', () => this.updateHud(view, markers, palette));
    this.shareMouse();
  }

  private readControls(seconds: number): Reading {
    const reading = this.controls.read(seconds);
    this.director.turn(reading.turn);
    return reading;
  }

  private draw(view: View, markers: PlacedMarker[], seconds: number): void {
    const { inside, firstPerson } = this.director;
    const firing = isLoaded(this.client.gear) ? this.pilot.firing : null;
    if (!this.world.draw({ view, markers, firing, seconds, inside, firstPerson })) return;
    this.hud.reticle.kick();
    this.soundscape.ownShot();
  }

  private updateHud(view: View, markers: PlacedMarker[], palette: Palette): void {
    const { device, scheme } = this.controls;
    const { shown, subject, cutscene } = this.director;
    const { target, crosshair, firing } = this.pilot;
    const picture = { camera: this.world.stage.camera, look: shown.look, subject, cutscene };
    const hands = { device, scheme, target, crosshair, firing: firing !== null };
    if (document.body.dataset.device !== device) document.body.dataset.device = device;
    this.skipButton.update(device, scheme);
    this.hud.update({ client: this.client, view, palette, markers, ...picture, ...hands });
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
    if (this.view) this.pilot.steer(this.readControls(0), this.view);
  }

  private obey(command: Command): void {
    const { overlay, hud } = this;
    const actions: Record<Command, () => void> = {
      menu: () => this.toggleMenu(),
      help: () => hud.toggleLegend(),
      skip: () => this.director.skipCutscene(),
      ping: () => this.view && this.pilot.ping(this.view),
      yes: () => hud.ballot.cast(true),
      no: () => hud.ballot.cast(false),
      previous: () => overlay.moveFocus(-1),
      next: () => overlay.moveFocus(1),
      less: () => overlay.adjustFocused(-1),
      more: () => overlay.adjustFocused(1),
      confirm: () => overlay.pressFocused(),
      back: () => overlay.showing === 'menu' && this.toggleMenu(),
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
      const menu = menuScreen({
        client,
        palette,
        party: this.ticket.party,
        resume,
        // Keys can be rebound while the menu is open.
        get legend() {
          return legend(controls.device, controls.scheme);
        },
      });
      overlay.show('menu', ...menu);
      controls.release();
      client.pause(true);
    }
  }

  private finish(result: RunResult): void {
    const { welcome, roster } = this.client;
    if (!welcome) return;
    const names = roster.seats.map(({ seat, name }): [number, string] => [seat, name]);
    const kept: Kept = { result, mission: welcome.scene.mission, names, seat: welcome.seat };
    keepResult(this.ticket, kept);
    showResult(this.overlay, kept, this.party);
  }

  private statusChanged(status: Status): void {
    const wasConnected = this.connected;
    this.connected = status.is === 'connected';
    if (status.is !== 'closed' || this.overlay.showing === 'result') return;
    // In an outage the lobby may be away too, and the browser would show only its own error.
    if (status.refusal.reason === 'left' && wasConnected) location.replace(this.party.afterLeaving());
    else this.overlay.show('refusal', ...refusalScreen(status.refusal, this.votedOut, this.party.actions()));
  }
}
