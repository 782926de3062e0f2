/** Reads the 3D picture off the screen. */

import type { Vec3 } from '../../../host/web/src/client/index.js';
import type { Stage } from '../../../host/web/src/pages/game/view/stage.js';
import type { Player } from './player.js';

declare const runhostStage: Stage;

/** A strong colour by its channels, such as `rb` for magenta. A pale or dark one is `grey`, and a glare is `white`. */
export type Hue = 'r' | 'g' | 'b' | 'rg' | 'rb' | 'gb' | 'grey' | 'white';

/** The hues at these places of the world, and all that are anywhere in the picture. */
export async function hues({ page }: Player, ...places: Vec3[]): Promise<{ at: Hue[]; anywhere: Hue[] }> {
  await page.locator('.hud').evaluate((hud) => hud.style.setProperty('opacity', '0'));
  const png = (await page.screenshot()).toString('base64');
  return page.evaluate(
    async ([png, places]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const { width, height } = image;
      const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
      if (!pen) throw new Error('there is no 2D canvas');
      pen.drawImage(image, 0, 0);
      const { data } = pen.getImageData(0, 0, width, height);
      const all = Array.from({ length: width * height }, (_, pixel) => {
        const color = [...data.subarray(4 * pixel, 4 * pixel + 3)];
        const [least, most] = [Math.min(...color), Math.max(...color)];
        if (most - least < 60 || least > 0.55 * most) return least > 240 ? 'white' : 'grey';
        return color.map((value, channel) => (value > 0.7 * most ? 'rgb'[channel] : '')).join('') as Hue;
      });
      const { camera } = runhostStage;
      const at = places.map((place) => {
        const { x, y } = camera.position.clone().fromArray(place).project(camera);
        const hue = all[Math.floor(((1 - y) / 2) * height) * width + Math.floor(((1 + x) / 2) * width)];
        if (!hue || Math.abs(x) > 1) throw new Error(`${place.join()} is out of the picture`);
        return hue;
      });
      return { at, anywhere: [...new Set(all)] };
    },
    [png, places] as const,
  );
}

/** The last frame's draw calls, and how many copies each mesh that is drawn many times had. */
export function lastFrame({ page }: Player): Promise<{ calls: number; copies: number[]; shadows: boolean }> {
  return page.evaluate(() => {
    const copies: number[] = [];
    runhostStage.scene.traverseVisible((node) => {
      if ('isInstancedMesh' in node && 'count' in node) copies.push(Number(node.count));
    });
    return { calls: runhostStage.drawCalls, copies, shadows: !runhostStage.low };
  });
}
