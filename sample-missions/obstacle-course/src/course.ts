// The stages: what moves in each, and the way through it.

import { backAndForth, type Run, vec3, type Vec3, type Zone } from 'runhost-sdk';
import type { Racer } from './racer.js';

/** Leads a racer from the stage's start until its goal is in plain reach. */
type Guide = (racer: Racer) => Promise<void>;

export interface Stage {
  hint: string;
  guide: Guide;
  goal: Zone;
}

export function buildCourse(run: Run): Stage[] {
  return [
    { hint: 'Jump from stone to stone', guide: along(run.route('stones'), 'Jump'), goal: run.zone('after-stones') },
    { hint: 'Jump the sweepers', guide: sweepers(run), goal: run.zone('after-sweepers') },
    { hint: 'Ride the ferries', guide: ferries(run), goal: run.zone('after-ferries') },
    { hint: 'Bounce up the towers', guide: jumpPads(run), goal: run.zone('after-pads') },
    { hint: 'Cross the turntables', guide: turntables(run), goal: run.zone('after-turntables') },
    { hint: 'Dodge the rams', guide: rams(run), goal: run.zone('finish') },
  ];
}

function along(places: Vec3[], label: string): Guide {
  return async (racer) => {
    for (const place of places) {
      racer.pointTo(place, label);
      await racer.drawsLevelWith(place);
    }
  };
}

function sweepers(run: Run): Guide {
  run.part('sweeper-1').setMotion({ spin: vec3(0, -roughly(1.4), 0) });
  run.part('sweeper-2').setMotion({ spin: vec3(0, roughly(0.8), 0) });
  return along(run.route('sweepers'), 'Run');
}

function ferries(run: Run): Guide {
  const crossings = ['ferry-1', 'ferry-2'].map((name) => {
    const [near, far] = run.route(name) as [Vec3, Vec3];
    const ferry = run.spawnProp('ferry', near);
    ferry.setMotion(backAndForth({ offset: far.minus(near), seconds: roughly(2.6) }, 1));
    const deck = run.addZone(name, { floor: vec3(0, 0.5, 0), size: vec3(2, 1, 2) }, ferry);
    return { ferry, deck, far, landing: run.marker(`${name}-landing`).position };
  });

  return async (racer) => {
    for (const { ferry, deck, far, landing } of crossings) {
      racer.pointTo(ferry, 'Ferry');
      await run.until(() => racer.position.z < far.z || racer.isIn(deck));
      racer.pointTo(landing, 'Get off');
      await racer.drawsLevelWith(landing);
    }
  };
}

function jumpPads(run: Run): Guide {
  const pads = run.markers('pad').map(({ position }) => position);
  for (const pad of pads) run.spawnProp('pad', pad);

  return async (racer) => {
    for (const pad of pads) {
      racer.pointTo(pad, 'Jump pad');
      await run.until(() => racer.position.y > pad.y + 0.5 && racer.position.z < pad.z + 2);
    }
  };
}

function turntables(run: Run): Guide {
  const middles = run.markers('turntable').map(({ position }, index) => {
    const turn = index % 2 === 0 ? 1 : -1;
    run.spawnProp('turntable', position).setMotion({ spin: vec3(0, turn * roughly(0.9), 0) });
    return position.plus(vec3(0, 0.6, 0));
  });
  return along(middles, 'Jump');
}

function rams(run: Run): Guide {
  const strokes = { 'ram-1': 10, 'ram-2': -10, 'ram-3': 10 };
  for (const [name, metres] of Object.entries(strokes)) {
    run.part(name).setMotion(backAndForth({ offset: vec3(metres, 0, 0), seconds: roughly(1.6) }, 0.5));
  }
  return along(run.route('bridge'), 'Run');
}

/** Within a tenth, by the run's seed, so that no timing can be learnt by heart. */
function roughly(value: number): number {
  return value * (0.9 + Math.random() / 5);
}
