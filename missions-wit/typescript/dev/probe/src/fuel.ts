import { eachRound, Formation, type Mission, vec3 } from 'runhost-sdk';
import { expectNear } from './expect.js';

/** Long enough that the bucket can't hide a cost of a twentieth more than a tick's fuel. */
const SECONDS = 10;

const grid = (count: number) => Array.from({ length: count }, (_, i) => vec3(i % 20, 3, Math.floor(i / 20)));

export const fuel = {
  formation: (): Mission =>
    eachRound((run) => {
      const props = grid(200).map((place) => run.spawnProp('pickup', place));
      const wave = new Formation(props);
      return {
        tick() {
          const { seconds } = run;
          for (let i = 0; i < props.length; i++) wave.y[i] = 3 + Math.sin(seconds + i);
          wave.place();
          if (seconds < SECONDS) return;
          expectNear(props[199]?.position, vec3(19, 3 + Math.sin(seconds + 199), 9));
          run.complete();
        },
      };
    }),

  placing: (): Mission =>
    eachRound((run) => {
      const props = grid(25).map((place) => run.spawnProp('pickup', place));
      return {
        tick() {
          const { seconds } = run;
          props.forEach((prop, i) => prop.place(vec3(i, 3 + Math.sin(seconds + i), 0)));
          if (seconds >= SECONDS) run.complete();
        },
      };
    }),
};
