// Programs that some suites need. Without one, its suites are skipped and named at the end; in CI they fail.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const tools = process.env.GA_RUN_TOOLS ?? join(import.meta.dirname, '../../.tools');
const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
const conda = (folder, what) => `micromamba create -y -p .tools/${folder} -c conda-forge ${what}`;

const programs = {
  chromium: { paths: onPath('chromium'), install: 'apt-get install chromium fonts-dejavu-core' },
  'godot3-server': { paths: onPath('godot3-server'), install: 'apt-get install godot3-server' },
  'redis-server': { paths: onPath('redis-server'), install: 'apt-get install redis-server' },
  soffice: { paths: onPath('soffice'), install: 'apt-get install --no-install-recommends libreoffice-calc-nogui' },
  openssl: { paths: onPath('openssl'), install: 'apt-get install openssl' },
  python3: { paths: onPath('python3'), install: 'apt-get install python3' },
  mono: { paths: onPath('mono'), install: 'apt-get install mono-runtime' },
  mcs: { paths: onPath('mcs'), install: 'apt-get install mono-mcs' },
  wesnoth: {
    paths: [...onPath('wesnoth-1.16'), '/usr/games/wesnoth-1.16'],
    install: 'apt-get install --no-install-recommends wesnoth-1.16-core',
  },
  wine: { paths: onPath('wine'), install: 'apt-get install --no-install-recommends wine64 wine' },
  'code-server': { paths: [join(tools, 'code-server')], install: conda('code-server', 'code-server') },
  node20: { paths: [join(tools, 'node20/bin/node')], install: conda('node20', 'nodejs=20') },
  node22: { paths: [join(tools, 'node22/bin/node')], install: conda('node22', 'nodejs=22') },
  node24: { paths: [join(tools, 'node24/bin/node')], install: conda('node24', 'nodejs=24') },
  node26: { paths: [join(tools, 'node26/bin/node')], install: conda('node26', 'nodejs=26') },
  'node-windows': {
    paths: [join(tools, 'node-windows/node.exe')],
    install: conda('node-windows', '--platform win-64 --no-deps nodejs=22'),
  },
  npm12: {
    paths: [join(tools, 'npm12/node_modules/.bin/npm')],
    install: 'npm install --prefix .tools/npm12 npm@12',
  },
};

const pathOf = (name) => programs[name].paths.find(existsSync);

const skipped = new Set();

const adviceFor = (name) => `needs ${name}. Get it with: ${programs[name].install}`;

export function needed(name) {
  if (!pathOf(name)) throw new Error(`This suite ${adviceFor(name)}`);
  return pathOf(name);
}

/** Call it in a test or a `before` hook, with Mocha's `this`. Gives the program's path. */
export function needs(context, name) {
  if (pathOf(name) || process.env.GA_RUN_REQUIRE_ALL) return needed(name);
  skipped.add(`Skipped "${context.test.parent.fullTitle()}", which ${adviceFor(name)}`);
  return context.skip();
}

process.on('exit', () => skipped.forEach((line) => console.log(line)));

/** A browser that can reach nothing but this machine. */
export const launchChromium = (context) =>
  chromium.launch({
    executablePath: needs(context, 'chromium'),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
