/** Running a lap ahead of time, to find the room that it takes and whether the body clears the obstacles. */

/** @import { Actor } from '../stage/actor.js' */
/** @import { Rules } from './course.js' */

import { Extent } from '../stage/framing.js';
import { gatesOf, lapSeconds, momentOf } from './course.js';

const STEP_SECONDS = 1 / 30;
/** Less than this many metres is a graze that no one sees. */
const GRAZE = 0.02;

/**
 * @param {Actor} actor
 * @param {Rules} rules
 * @param {(time: number, seconds: number) => void} step Poses the actor at the end of a step.
 */
export function rehearse(actor, rules, step) {
  const { height: tall } = actor.character;
  const [gates, depths] = [gatesOf(rules, tall), { hurdle: 0, barrier: 0 }];
  // The room to either side shows what is coming, and keeps the scale still while a slider moves.
  const extent = new Extent().add([0, 1.05 * tall + rules.jumpHeight].map((y) => ({ radius: 0.5 * tall, y })));
  /** @type {{moment: ReturnType<typeof momentOf>, points: {y: number, z: number}[]} | undefined} */
  let last;
  actor.clear();
  for (let time = 0; time <= lapSeconds(rules); time += STEP_SECONDS) {
    const moment = momentOf(rules, time);
    step(time, time && STEP_SECONDS);
    actor.body.position.y = moment.height;
    const points = actor.hull.points().map(({ x, y, z }) => ({ x, y, z }));
    extent.addPoints(points);
    for (const gate of /** @type {const} */ (['hurdle', 'barrier'])) {
      const [was, now, before] = [last?.moment[gate] ?? null, moment[gate], last?.points ?? []];
      // An obstacle that is far behind comes round to the front again.
      if (was === null || now === null || now > was) continue;
      for (const [i, point] of points.entries()) {
        const [from, to] = [before[i].z - was, point.z - now];
        if (from * to > 0 || from === to) continue;
        const y = Math.max(0, before[i].y + ((point.y - before[i].y) * from) / (from - to));
        depths[gate] = Math.max(depths[gate], gate === 'hurdle' ? gates.hurdle.top - y : y - gates.barrier.bottom);
      }
    }
    last = { moment, points };
  }
  const hits = Object.entries(depths).map(([gate, metres]) => ({ gate, metres }));
  return { extent, hits: hits.filter(({ metres }) => metres > GRAZE) };
}
