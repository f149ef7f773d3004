/**
 * What rigmap tells a page about a character.
 *
 * @typedef {'ok' | 'unset' | 'missing' | 'invalid'} Status
 * @typedef {'green' | 'weak' | 'red'} Verdict
 *
 * @typedef {object} Chip
 * @property {string} slot
 * @property {string | null} bone
 * @property {Status} status
 * @property {string} reason
 * @property {string | null} next_step
 * @property {boolean} weak
 * @property {number[]} [joint] If it is about a joint that was placed.
 *
 * @typedef {object} Bone
 * @property {number} node Its index in the character's GLB.
 * @property {number} id Its index in the source.
 * @property {number | null} parent An `id`.
 * @property {string} name As an avatar spells it.
 * @property {string | null} slot
 * @property {number} weight Its share of the mesh.
 *
 * @typedef {object} Character
 * @property {string} name
 * @property {string} rig
 * @property {Verdict} verdict
 * @property {boolean} humanoid
 * @property {number} height
 * @property {boolean} converted If not, it is shown on its own skeleton and plays nothing.
 * @property {boolean} has_mesh
 * @property {boolean} has_bones If not, its `bones` are all its nodes.
 * @property {Chip[]} chips
 * @property {Bone[]} bones
 * @property {{kind: string, message: string}[]} warnings
 */

export {};
