// Packages the extension. `-o PATH` says where to.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { strToU8, unzipSync, zipSync } from 'fflate';

const { name, version, contributes } = JSON.parse(readFileSync('package.json', 'utf8'));
const { out } = parseArgs({
  options: { out: { type: 'string', short: 'o', default: `${name}-${version}.vsix` } },
}).values;

await createVSIX({
  packagePath: out,
  dependencies: false,
  allowMissingRepository: true,
  readmePath: 'media/extension.md',
});

// TypeScript's server loads a plugin only from node_modules, of which vsce packages nothing.
const plugin = `extension/node_modules/${contributes.typescriptServerPlugins[0].name}/index.js`;
const source = `const { pluginFor } = require('../../dist/server-plugin.cjs');
module.exports = () => pluginFor(require('node:path').join(__dirname, '../../dist/types'));
`;
writeFileSync(out, zipSync({ ...unzipSync(readFileSync(out)), [plugin]: strToU8(source) }));
