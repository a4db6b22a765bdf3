import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { readTable, stats } from 'ga-run';
import { columns, heading, INVENTORY, QUESTIONS } from '../../samples/playtest/form.ts';
import { answer, paired, score, type Response } from '../../samples/playtest/score.ts';

/** A response to the four statements on enjoyment, of which the last is reversed. */
const rated = (...ratings: (number | null)[]): Response => ({
  Participant: 'P01',
  ...Object.fromEntries(INVENTORY.enjoyment.map(({ statement }, i) => [heading('A', statement), ratings[i]])),
});

describe('the playtest sample', () => {
  it('scores a dimension as the mean of its items, with reversed ones turned round', () => {
    assert.equal(score(rated(7, 7, 7, 1), 'A', 'enjoyment'), 7);
    assert.equal(score(rated(5, 4, 2, 6), 'A', 'enjoyment'), 3.25);
  });

  it('bears one skipped item, but not two', () => {
    assert.equal(score(rated(5, null, 2, 6), 'A', 'enjoyment'), 3);
    assert.equal(score(rated(5, null, null, 6), 'A', 'enjoyment'), null);
  });

  it('names the participant and column of an answer that is off its scale', () => {
    for (const rating of [0, 8, 4.5]) {
      assert.throws(() => score(rated(4, rating, 4, 4), 'A', 'enjoyment'), /P01 .*The time flew by.* 1 to 7/);
    }
    const response = { Participant: 'P02', [heading('B', QUESTIONS.difficulty.question)]: 6 };
    assert.throws(() => answer(response, 'B', 'difficulty'), /P02 .* 1 to 5/);
  });

  it('drops a participant from both lists when one value is missing', () => {
    const responses = [
      { a: 1, b: 2 },
      { a: null, b: 3 },
      { a: 4, b: null },
      { a: 0, b: 5 },
    ];
    const column = (name: string) => (response: Response) => response[name] as number | null;
    assert.deepEqual(paired(responses, column('a'), column('b')), [
      [1, 0],
      [2, 5],
    ]);
  });

  it('gets from the export what SciPy gets', async () => {
    const path = fileURLToPath(new URL('../../samples/playtest/made-up-responses.csv', import.meta.url));
    const responses = await readTable(path, columns);
    const { z, p } = stats.wilcoxon(
      ...paired(
        responses,
        (response) => score(response, 'A', 'enjoyment'),
        (response) => score(response, 'B', 'enjoyment'),
      ),
    );
    const { r } = stats.pearson(
      ...paired(
        responses,
        (response) => answer(response, 'B', 'winning'),
        (response) => answer(response, 'B', 'difficulty'),
      ),
    );
    // SciPy 1.17: wilcoxon(method='approx', correction=False) and pearsonr, on scores worked out as exact fractions.
    assert.deepEqual(
      [Math.abs(z), p, r].map((value) => value.toFixed(6)),
      ['0.533776', '0.593496', '-0.329506'],
    );
  });
});
