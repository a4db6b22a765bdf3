// The samples' committed records are what their notebooks give.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { readRecords } from '../../src/records/read.ts';
import { needs } from '../support/programs.ts';
import { project, ROOT } from '../support/project.ts';
import { itIf } from '../support/tiers.ts';

/** Neither engine can be installed from Debian or conda-forge, so these have no records. */
const NEVER_RUN = ['godot4', 'unity'];
const PROGRAMS = { godot: 'godot3-server', python: 'python3', wesnoth: 'wesnoth' };

describe('the records of the sample', function () {
  this.timeout(1_800_000);
  for (const name of readdirSync(`${ROOT}/samples`).filter((one) => !NEVER_RUN.includes(one))) {
    itIf(name === 'boss')(`${name} verify`, async function () {
      if (PROGRAMS[name]) needs(this, PROGRAMS[name]);
      const { code, stdout, stderr } = await project().run('verify', `${ROOT}/samples/${name}/${name}.ga-run`);
      for (const { id } of readRecords(`${ROOT}/samples/${name}/${name}.runs`))
        assert.ok(stdout.includes(`  ${id}: same\n`), stdout + stderr);
      assert.equal(code, 0, stdout + stderr);
    });
  }
});
