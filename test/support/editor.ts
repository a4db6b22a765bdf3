// The packaged extension in a real VS Code (code-server), driven in Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ownProgram, release } from '../../src/host/owned.ts';
import { launchChromium, needs } from './programs.ts';
import { newFolder, project, ROOT, until, WAIT_MS } from './project.ts';

let vsix;

export function packaged() {
  if (vsix) return vsix;
  const path = join(newFolder(), 'ga-run.vsix');
  execFileSync('npm', ['run', '--silent', '--ignore-scripts', 'package', '--', '-o', path], {
    cwd: ROOT,
    stdio: 'pipe',
  });
  return (vsix = path);
}

const SETTINGS = {
  'security.workspace.trust.startupPrompt': 'never',
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Light Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  // An editor that is still opening takes the focus, which would close a picker.
  'workbench.quickOpen.closeOnFocusLost': false,
  // Without a graphics card, the processor draws every frame of an animation.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
};

let extensions;

async function startServer(context, isTrusted) {
  const home = needs(context, 'code-server');
  const data = project({
    'User/settings.json': JSON.stringify(SETTINGS),
    'Machine/settings.json': '{}',
  });
  // No `node` is on this PATH.
  const bin = newFolder();
  for (const name of ['git', 'sh', 'bash'])
    symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(bin, name));
  const env = { PATH: bin, HOME: data.folder, EXTENSIONS_GALLERY: '{}' };
  const isInstalled = extensions !== undefined;
  extensions ??= newFolder();
  const node = join(home, 'bin/node');
  const common = [
    join(home, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', data.folder, '--extensions-dir', extensions],
  ];
  if (!isInstalled) execFileSync(node, [...common, '--install-extension', packaged()], { env, stdio: 'pipe' });
  const flags = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  const server = spawn(node, [...common, ...flags.split(' '), ...(isTrusted ? ['--disable-workspace-trust'] : [])], {
    env,
    detached: true,
  });
  let log = '';
  server.stdout.on('data', (text) => (log += text));
  server.stderr.resume();
  const owned = ownProgram(server);
  const stop = () => release([owned]);
  process.once('exit', stop);
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(log), 'code-server listens');
  const writeSettings = (values) => data.write('Machine/settings.json', JSON.stringify(values));
  return { url, writeSettings, close: () => (process.off('exit', stop), stop(), once(server, 'exit')) };
}

/**
 * For an act that the editor may drop without a sign. Each attempt is given twice as long as the last to show that it
 * took, so that on a slow machine one is given long enough.
 */
export function retried(attempt, what, firstMs = 5000) {
  let attempts = 0;
  return until(() => attempt(firstMs * 2 ** attempts++), what);
}

/** Whether it is on screen in that time. */
export const appears = (locator, timeout) =>
  locator.waitFor({ timeout }).then(
    () => true,
    () => false,
  );

function controlsOf(page, folder) {
  const picker = page.locator('.quick-input-widget');
  const input = picker.locator('input.input');
  const cells = page.locator('.notebook-editor:visible .code-cell-row');

  /** Chooses the first entry that reads `label`. */
  async function pick(typed, label = typed) {
    // Rows without a highlight are from before the typing, and about to give their place to others.
    const row = picker.locator('.monaco-list-row:has(.highlight)', { hasText: label }).first();
    await retried(async (ms) => {
      await input.fill('');
      await input.fill(typed);
      return appears(row, ms);
    }, `the picker offers ${label}`);
    await row.click();
  }
  async function palette(typed, label) {
    await retried(async (ms) => {
      // Keys that go to a webview may never reach the editor.
      await page.locator('.part.statusbar').click();
      await page.keyboard.press('F1');
      return appears(input, ms);
    }, 'the palette opens');

    await pick(typed, label);
  }
  const command = (name) => palette(`>${name}`, name);

  /** The visible webview that holds the selector. */
  const frameWith = (selector) =>
    until(async () => {
      for (const frame of page.frames().filter((one) => one !== page.mainFrame())) {
        const found = await frame
          .locator(selector)
          .count()
          .catch(() => 0);
        if (found > 0) return frame;
      }
      return undefined;
    }, `a webview with ${selector}`);

  return {
    page,
    cells,
    pick,
    command,
    frameWith,
    outputs: () => frameWith('.ga-run'),
    /** Waits until an output says so. */
    async shows(text) {
      const selector =
        text instanceof RegExp ? `#container >> text=${text}` : `#container :text(${JSON.stringify(text)})`;
      return (await frameWith(selector)).locator(selector).first();
    },
    async open(name) {
      await palette(join(folder, name), basename(name));
      await page.locator('.tab.active', { hasText: basename(name) }).waitFor();
    },
    /** Renames a file in the explorer, which drops its input whenever it hears that some file has changed. */
    rename: (from, to) =>
      retried(async (ms) => {
        if (existsSync(join(folder, to))) return true;
        await command('View: Show Explorer');
        const [explorer, briefly] = [page.locator('.explorer-folders-view'), { timeout: ms }];
        const attempt = async () => {
          await explorer.getByText(from, { exact: true }).click(briefly);
          await page.keyboard.press('F2');
          await explorer.locator('input').fill(to, briefly);
          await explorer.locator('input').press('Enter', briefly);
          await explorer.getByText(from, { exact: true }).waitFor({ state: 'detached', ...briefly });
        };
        await attempt().catch(() => page.keyboard.press('Escape'));
        return existsSync(join(folder, to));
      }, `${from} is renamed`),
    async toolbar(label) {
      // A button that needs trust stays disabled for a while after a slow start, and would ignore the click.
      const enabled = page.locator('.notebook-toolbar-container:visible .action-item:not(.disabled)');
      const button = enabled.getByText(label, { exact: true });
      await button.hover();
      // The bar is drawn anew whenever a run starts or ends, which could come between a press and its release.
      await button.dispatchEvent('click');
    },
    async shot(name) {
      if (process.env.GA_RUN_SHOTS) await page.screenshot({ path: join(process.env.GA_RUN_SHOTS, `${name}.png`) });
    },
    notice: (text) => page.locator('.notification-toast', { hasText: text }).waitFor(),
    isDirty: async () => (await page.locator('.tab.dirty').count()) > 0,
    /** Puts the cursor at the end of the cell that holds the text. */
    async enter(text) {
      await cells.filter({ hasText: text }).first().locator('.view-line').last().click();
      await page.keyboard.press('Control+End');
    },
  };
}

let browser;
/** By whether it trusts its folders. */
const servers = new Map();

export async function closeEditors() {
  await browser?.close();
  await Promise.all([...servers.values()].map((server) => server.close()));
}

/** Gives a suite a window on a folder of its own. With GA_RUN_SHOTS set to a folder, each test leaves a screenshot there. */
export function useEditor(prepare, { isTrusted = true } = {}) {
  const editor = {};
  before(async function () {
    needs(this, 'code-server');
    browser ??= await launchChromium(this);
    Object.assign(editor, project());
    await prepare(editor);
    if (!servers.has(isTrusted)) servers.set(isTrusted, await startServer(this, isTrusted));
    const server = servers.get(isTrusted);
    const page = await browser.newPage({
      viewport: { width: 1400, height: 1300 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(WAIT_MS);
    Object.assign(editor, controlsOf(page, editor.folder));
    /** Replaces the settings. A title that comes with them shows when the editor has read them. */
    editor.setSettings = async (values) => {
      const title = randomUUID();
      server.writeSettings({ ...values, 'window.title': title });
      await until(async () => (await page.title()) === title, 'the settings are read');
    };
    await page.goto(`${server.url}/?folder=${editor.folder}`);
    await page.locator('.part.statusbar').waitFor();
    // A notebook that is opened before the extension is registered opens as text.
    await retried(
      async (ms) => {
        await page.keyboard.press('F1');
        await page.keyboard.insertText('ga-run: New Notebook');
        const row = page.locator('.quick-input-widget .monaco-list-row', { hasText: 'ga-run: New Notebook' });
        const isListed = await appears(row.first(), ms);
        await page.keyboard.press('Escape');
        return isListed;
      },
      'the extension is registered',
      1000,
    );
  });
  afterEach(async function () {
    const name = this.currentTest.title.replace(/\W+/g, '-').slice(0, 50);
    await editor.shot?.(name);
  });
  after(() => editor.page?.context().close());
  return editor;
}
