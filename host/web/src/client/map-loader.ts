import { Refusal } from './refusal.js';
import type { RoomFiles } from './room-files.js';
import type { Asset, MapGeometry, Scene } from './wire.js';

/** A downloaded map, for a renderer to build. */
export interface MapFiles {
  name: string;
  scene: Scene;
  geometry: MapGeometry;
  /** The map's GLB. */
  model: ArrayBuffer;
  /** The mission's GLB files, by their keys in `scene.models`. */
  models: Map<string, ArrayBuffer>;
}

export interface Progress {
  map: string;
  loadedBytes: number;
  totalBytes: number;
}

export type ShowMap = (files: MapFiles) => void | Promise<void>;

/** Downloads a map's geometry. With a `show`, it also downloads the models, and waits until they are shown. */
export async function loadMap(
  files: RoomFiles,
  scene: Scene,
  name: string,
  hooks: { show: ShowMap | undefined; onProgress: (progress: Progress) => void },
): Promise<MapGeometry> {
  const map = scene.maps[name];
  if (!map) throw new Refusal('loadFailed', `the scene has no map "${name}"`);
  let [loadedBytes, totalBytes] = [0, 0];
  // Every download starts before the first piece arrives, so the total is whole by then.
  const download = (asset: Asset) => {
    totalBytes += asset.bytes;
    return files.download(asset, (count) => {
      loadedBytes = Math.min(loadedBytes + count, totalBytes);
      hooks.onProgress({ map: name, loadedBytes, totalBytes });
    });
  };
  const [json, model, models] = await Promise.all([
    download(map.geometry),
    hooks.show && download(map.model),
    Promise.all(
      Object.entries(hooks.show ? scene.models : {}).map(async ([key, asset]) => [key, await download(asset)] as const),
    ),
  ]);
  const geometry = JSON.parse(new TextDecoder().decode(json)) as MapGeometry;
  if (model) await hooks.show?.({ name, scene, geometry, model, models: new Map(models) });
  return geometry;
}
