import * as THREE from 'three';
import type { Vec3, View } from '../../../client/index.js';
import { embedding } from '../../common/embedding.js';
import { Backend } from '../../tool/backend.js';
import { takeTicket } from '../ticket.js';
import { coneDrawing, pathDrawing, polygonDrawing, type Cone, type Path } from './drawings.js';
import { Sketch } from './sketch.js';

const POLL_MS = 80;

/** The answer of `GET /dev/survey`. */
interface Survey {
  paths: Path[];
  cones: Cone[];
}

/** The answer of `GET /dev/mesh`. */
interface Mesh {
  map: string;
  polygons: Vec3[][];
}

/** The layers that only the room knows: its navigation mesh, and its people's paths and cones of sight. */
export class RoomLayers {
  /** The map on show. */
  map: string | null = null;
  private readonly mesh = new Sketch('mesh', { color: '#3d8bff', faceOpacity: 0.25, hiddenOpacity: 0.1 });
  private readonly paths = new Sketch('paths', { color: '#ffffff', faceOpacity: 0.85, hiddenOpacity: 0.5 });
  private readonly cones = new Sketch('cones', { color: '#ffe14d', faceOpacity: 0.2, hiddenOpacity: 0.15 });
  /** The cones that have someone in sight. */
  private readonly alerts = new Sketch('alerts', { color: '#ff3b30', faceOpacity: 0.3, hiddenOpacity: 0.4 });
  readonly root = new THREE.Group().add(this.mesh.root, this.cones.root, this.alerts.root, this.paths.root);
  private readonly backend = joinUrlBackend();
  private meshedMap: string | null = null;
  /** The one that the next frame is to draw. */
  private survey: Survey | null = null;

  constructor() {
    void this.backend.poll(POLL_MS, () => this.ask());
  }

  update(view: View): void {
    const { mesh, paths, cones, alerts, survey } = this;
    mesh.root.visible = embedding.mesh === 'on' && this.meshedMap === this.map;
    paths.root.visible = embedding.paths === 'on';
    cones.root.visible = alerts.root.visible = embedding.cones === 'on';
    if (!survey) return;
    this.survey = null;
    const shownCones = cones.root.visible ? survey.cones : [];
    paths.draw(survey.paths.map((path) => pathDrawing(path, view)));
    cones.draw(shownCones.filter(({ sees }) => sees.length === 0).map((cone) => coneDrawing(cone, view)));
    alerts.draw(shownCones.filter(({ sees }) => sees.length > 0).map((cone) => coneDrawing(cone, view)));
  }

  /** Only for what is switched on, and no faster than frames draw it. */
  private async ask(): Promise<void> {
    if (this.map === null) return;
    if (embedding.mesh === 'on' && this.meshedMap !== this.map) {
      const mesh = await this.backend.call<Mesh>('GET', 'dev/mesh');
      this.mesh.draw(mesh?.polygons.map(polygonDrawing) ?? []);
      this.meshedMap = mesh?.map ?? null;
    }
    if (embedding.paths === 'on' || embedding.cones === 'on') {
      this.survey ??= await this.backend.call<Survey>('GET', 'dev/survey');
    }
  }
}

/** `mission dev` takes its join URL's token for its own routes too. The page outside reports any trouble. */
function joinUrlBackend(): Backend {
  const joinUrl = takeTicket()?.joinUrl;
  const token = joinUrl && new URL(joinUrl).searchParams.get('token');
  return new Backend({ token: token ?? '', renew: () => Promise.resolve(false), words: { refused: '', silent: '' } });
}
