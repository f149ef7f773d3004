/** The room that a body takes, and how far away a camera must be to see all of it from any side. */

/** @typedef {{radius: number, y: number}} Ring A level circle about the upright axis through the origin. */

/** @param {number} count @param {number} radians */
const spread = (count, radians) => Array.from({ length: count + 1 }, (_, i) => (i / count) * radians);
const OUTWARDS = spread(16, Math.PI).map((angle) => ({ radius: Math.sin(angle), y: Math.cos(angle) }));
const AROUND = spread(12, Math.PI);

/** A solid of revolution, so that turning the camera changes no scale. It always holds the floor's origin. */
export class Extent {
  /** The outermost in each of `OUTWARDS`, so the first is the highest and the last the lowest. @type {Ring[]} */
  rings = OUTWARDS.map(() => ({ radius: 0, y: 0 }));

  /** @param {Ring[]} rings */
  add(rings) {
    for (const [i, { radius, y }] of OUTWARDS.entries()) {
      const reach = (/** @type {Ring} */ ring) => ring.radius * radius + ring.y * y;
      for (const ring of rings) if (reach(ring) > reach(this.rings[i])) this.rings[i] = ring;
    }
    return this;
  }

  /** @param {{x: number, y: number, z: number}[]} points */
  addPoints(points) {
    return this.add(points.map(({ x, y, z }) => ({ radius: Math.hypot(x, z), y })));
  }

  get middle() {
    return (this.rings[0].y + this.rings[this.rings.length - 1].y) / 2;
  }

  /**
   * From the middle to a camera that looks at it.
   * @param {number} pitch Radians downwards.
   * @param {number} across The tangent of half the angle that it may fill from side to side.
   * @param {number} upwards The same from bottom to top.
   */
  distance(pitch, across, upwards) {
    const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
    const needs = this.rings.flatMap(({ radius, y }) =>
      AROUND.map((angle) => {
        const [aside, ahead, above] = [radius * Math.sin(angle), radius * Math.cos(angle), y - this.middle];
        return ahead * cos + above * sin + Math.max(aside / across, Math.abs(above * cos - ahead * sin) / upwards);
      }),
    );
    return Math.max(...needs) || 1;
  }
}

/** @param {Extent[]} extents */
export const union = (extents) => new Extent().add(extents.flatMap(({ rings }) => rings));
