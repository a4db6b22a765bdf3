// `stats`: an interval and two tests of significance, for the notebook's own data.
import { estimateOf, type Estimate } from '../estimates/estimate.ts';
import { quote, requireNumber } from '../input/messages.ts';
import { pearson, wilcoxon } from '../numeric/significance.ts';
import { addValue, type Moments } from '../trials/tally.ts';

function numbersIn(where: string, name: string, values: readonly (number | boolean)[], least: number): number[] {
  const isList = Array.isArray(values) || ArrayBuffer.isView(values);
  if (!isList || values.length < least) {
    throw new Error(
      `${where} needs a list of at least ${least} ${least === 1 ? 'value' : 'values'}, but ${name} is ${quote(values, 80)}.`,
    );
  }
  return Array.from(values, (value, i) => {
    if (typeof value !== 'boolean') requireNumber(`${where}: ${name}[${i}]`, value);
    return Number(value);
  });
}

function pairsIn(where: string, x: readonly number[], y: readonly number[], least: number): [number[], number[]] {
  const pairs: [number[], number[]] = [numbersIn(where, 'x', x, least), numbersIn(where, 'y', y, least)];
  if (x.length !== y.length)
    throw new Error(`${where} needs pairs, but x has ${x.length} values and y has ${y.length}.`);
  return pairs;
}

/** Statistics for data of your own, such as a playtest. */
export const stats = {
  /** The correlation of paired values, and its two-sided p. */
  pearson(x: readonly number[], y: readonly number[]): { r: number; p: number } {
    const pairs = pairsIn('stats.pearson', x, y, 3);
    const flat = pairs.findIndex((values) => values.every((value) => value === values[0]));
    if (flat >= 0)
      throw new Error(
        `stats.pearson: every value of ${'xy'[flat]} is ${pairs[flat][0]}, so there is no correlation to give.`,
      );
    return pearson(...pairs);
  },

  /** Wilcoxon's signed-rank test of paired values, two-sided. As in SPSS, `z` is never positive. */
  wilcoxon: (x: readonly number[], y: readonly number[]): { z: number; p: number } =>
    wilcoxon(...pairsIn('stats.wilcoxon', x, y, 1)),

  /**
   * A mean with its 95% interval: Wilson's for booleans, and for numbers Student's, widened where they are lopsided.
   */
  estimate: (values: readonly (number | boolean)[]): Estimate =>
    estimateOf(
      numbersIn('stats.estimate', 'values', values, 1).reduce<Moments | null>(
        (moments, value) => addValue(moments, value),
        null,
      ),
      { isShare: Array.from(values).every((value) => typeof value === 'boolean') },
    ),
};
