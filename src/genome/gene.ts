// `gene`: what may vary. Every value is plain JSON, frozen, and valid by construction.
export { allocation } from './allocation.ts';
export { array } from './array.ts';
export { bool, choice, fixed } from './choice.ts';
export { curve } from './curve.ts';
export { custom } from './custom.ts';
export { list } from './list.ts';
export { int, real } from './number.ts';
export { object } from './object.ts';
export { permutation } from './permutation.ts';
