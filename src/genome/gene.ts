import { allocation } from './allocation.ts';
import { array } from './array.ts';
import { bool, choice, fixed } from './choice.ts';
import { curve } from './curve.ts';
import { custom } from './custom.ts';
import { list } from './list.ts';
import { int, real } from './number.ts';
import { object } from './object.ts';
import { permutation } from './permutation.ts';

/** What may vary. Every value is plain JSON, frozen, and valid by construction. */
export const gene = { real, int, bool, choice, fixed, object, array, list, allocation, permutation, curve, custom };
