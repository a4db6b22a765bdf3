import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readTable } from 'ga-run';
import { telemetry } from '../../samples/telemetry/people.ts';

const pathOf = (name) => fileURLToPath(new URL(`../../samples/telemetry/${name}`, import.meta.url));
const resultOf = (name) => JSON.parse(readFileSync(pathOf(`telemetry.runs/${name}.json`), 'utf8')).result;

describe('the telemetry sample', () => {
  it('has the games of its simulated players in its sheet', async () => {
    const rows = telemetry();
    const columns = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, 'number']));
    assert.deepEqual(await readTable(pathOf('levels.csv'), columns), rows);
  });

  it("is met for its players only once it is calibrated, and that estimate's interval holds their truth", () => {
    const [forBot, forPlayers] = resultOf('truth').candidates;
    const [{ verdict, metrics }] = resultOf('for-players').finalists;
    assert.deepEqual(
      [resultOf('for-the-bot').finalists[0].verdict, forBot.verdict, verdict, forPlayers.verdict],
      ['met', 'missed', 'met', 'met'],
    );
    assert.ok(metrics.cleared.low < forPlayers.metrics.cleared.mean);
    assert.ok(metrics.cleared.high > forPlayers.metrics.cleared.mean);
  });
});
