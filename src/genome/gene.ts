// `gene`: what may vary. Every value is plain JSON, frozen, and valid by construction.

export { allocation } from './kinds/allocation.ts';
export { array } from './kinds/array.ts';
export { bool, choice, fixed } from './kinds/choice.ts';
export { curve } from './kinds/curve.ts';
export { custom } from './kinds/custom.ts';
export { list } from './kinds/list.ts';
export { int, real } from './kinds/number.ts';
export { object } from './kinds/object.ts';
export { oneOf } from './kinds/one-of.ts';
export { permutation } from './kinds/permutation.ts';
