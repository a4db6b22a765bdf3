import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const resultOf = (name) =>
  JSON.parse(readFileSync(new URL(`../../samples/cards/cards.runs/${name}.json`, import.meta.url), 'utf8')).result;
const namedIn = ({ findings }) => [findings.strong, findings.useless.map(({ kind }) => kind)];

describe('the cards sample', () => {
  it('names the cards that its prose does, and none after its patch', () => {
    assert.deepEqual(namedIn(resultOf('playtest')), [['Fireball'], ['Prayer', 'Venom']]);
    assert.equal(resultOf('patch').best.verdict, 'met');
    assert.deepEqual(namedIn(resultOf('playtest-again')), [[], []]);
  });
});
