// What keeps the source easy to find one's way in.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ESLint } from 'eslint';
import { ROOT } from '../support/project.ts';

const files = ['src', 'webview'].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.\w+$/.test(name))
    .map((name) => join(ROOT, folder, name)),
);

describe('the source', () => {
  it('has at most 15 files in a folder', () => {
    const folders = files.map((file) => dirname(file));
    assert.deepEqual(
      [...new Set(folders)].filter((one) => folders.filter((other) => other === one).length > 15),
      [],
    );
  });

  it('opens each file with a comment on what it does', () => {
    const isBare = (file) => file.endsWith('.ts') && !/^(#!.*\n)?\/\/ \S/.test(readFileSync(file, 'utf8'));
    assert.deepEqual(files.filter(isBare), []);
  });

  const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');

  it('has every file and folder that the page on its architecture names', () => {
    const named = [...page.matchAll(/`((?:src|test)\/[\w./-]+)`/g)].map(([, path]) => path);
    assert.ok(named.length > 40);
    assert.deepEqual(
      named.filter((path) => !path.includes('NAME') && !existsSync(join(ROOT, path))),
      [],
    );
  });

  it('needs a glossary of at most 30 words', () => {
    const rows = page
      .split('## Glossary')[1]
      .split('\n## ')[0]
      .match(/^\| [a-z][^|]*/gm);
    const words = rows.flatMap((row) => row.split(','));
    assert.ok(words.length > 10 && words.length <= 30, `${words.length}`);
  });

  it('is refused by the linter for an import circle, even of types, and for an import from a later folder', async () => {
    const [eslint, filePath] = [new ESLint({ cwd: ROOT }), join(ROOT, 'src/numeric/keys.ts')];
    const rulesBrokenBy = async (text) =>
      (await eslint.lintText(text, { filePath }))[0].messages.map(({ ruleId }) => ruleId);
    assert.deepEqual(await rulesBrokenBy("export type { Rng } from './rng.ts';"), ['local/no-import-circles']);
    assert.deepEqual(await rulesBrokenBy("export { quote } from '../input/messages.ts';"), [
      '@typescript-eslint/no-restricted-imports',
    ]);
  });
});
