// The packaged extension, as a file. It needs no editor, and is here to share the one that the editor's tests install.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { deadLinks, PAGES } from '../manual/pages.ts';
import { packaged } from '../support/editor.ts';
import { ROOT, sampleFiles } from '../support/project.ts';

describe('the .vsix', () => {
  it("holds the bundled libraries' licences and notices whole", () => {
    const shipped = strFromU8(unzipSync(readFileSync(packaged()))['extension/dist/licences.txt']);
    const TEXTS = ['vega/LICENSE', '@stdlib/math-base-special-exp/NOTICE', 'typescript/ThirdPartyNoticeText.txt'];
    for (const path of TEXTS) assert.ok(shipped.includes(readFileSync(join(ROOT, 'node_modules', path), 'utf8')), path);
    for (const entry of shipped.split('\n\n----\n\n')) assert.match(entry, /copyright|licen[cs]e/i);
  });

  it('holds the whole manual, and no link or picture that leads out of it', () => {
    const files = unzipSync(readFileSync(packaged()));
    const read = (path) => files[`extension/${path}`] && strFromU8(files[`extension/${path}`]);
    assert.deepEqual(deadLinks(['readme.md', ...PAGES], read), []);
  });

  it('holds the samples whole, but for their trials, which a run can do without', () => {
    const files = unzipSync(readFileSync(packaged()));
    assert.deepEqual(
      sampleFiles().filter((path) => !path.includes('.runs/trials/') && !files[`extension/${path}`]),
      [],
    );
  });

  it('is under 10 MB, and holds only what it needs', () => {
    assert.ok(statSync(packaged()).size < 10e6);
    const names = Object.keys(unzipSync(readFileSync(packaged()))).filter((name) => name.startsWith('extension/'));
    const needed =
      /^extension\/(package\.json|readme\.md|changelog\.md|license\.txt|(dist|docs|media|samples|node_modules\/ga-run-types)\/.*)$/i;
    assert.deepEqual(
      names.filter((name) => !needed.test(name) || /\.cache\/|\.map$|\.report\.html$/.test(name)),
      [],
    );
  });
});
