/** Where joints are: in the model's own space, as an avatar has them, and in the picture. It needs no three.js. */

/** @import { View } from './server.js' */
/** @import { Session } from './session.js' */

/** The decimal places that keep a joint to about a thousandth of the body. @param {View} view */
export function placesOf({ world_from_bind: matrix, source }) {
  return 3 - Math.floor(Math.log10(source.height / Math.hypot(...matrix.slice(0, 3))));
}

/**
 * @param {View} view
 * @param {number[]} point
 */
export function rounded(view, point) {
  return point.map((number) => Number(number.toFixed(Math.max(0, Math.min(placesOf(view), 20)))));
}

/**
 * @param {Session} session
 * @param {string} slot
 * @returns {number[] | undefined}
 */
export function jointOf({ draft, view, record, file }, slot) {
  if (file?.is_shared) return undefined;
  const found = view?.joints[slot] ?? record.offers[slot];
  return draft.value(`joints.${slot}`) ?? (view && found && rounded(view, found));
}

/** Whether it has a mesh and no skeleton of its own, so that it is mapped by its joints. @param {View | undefined} view */
export function isBare(view) {
  const { has_mesh: hasMesh = false, has_bones: hasBones = true, humanoid = true } = view?.source ?? {};
  return Boolean(view?.has_fitted_bones) || (hasMesh && !hasBones && !humanoid);
}

/**
 * Its mirror image in the body's middle, which in the picture is at X = 0.
 * @param {View} view
 * @param {number[]} point
 */
export function reflected(view, point) {
  const { world_from_bind: matrix } = view;
  const across = [matrix[0], matrix[4], matrix[8]];
  const aside = point.reduce((sum, number, axis) => sum + number * across[axis], matrix[12]);
  const image = point.map((number, axis) => number - (2 * aside * across[axis]) / Math.hypot(...across) ** 2);
  return rounded(view, image);
}
