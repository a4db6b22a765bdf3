// Attaches VS Code's JavaScript debugger to a run, and lets it see cells, of which it knows nothing.
import * as vscode from 'vscode';
import { cellSourcePath } from '../../kernel/debug-map.ts';
import { isOnDisk } from '../document.ts';

/** Left to itself, the debugger lets a program run on after a second, with its breakpoints placed or not. */
const MOST_PLACING_MS = 60_000;

/** A file as the Debug Adapter Protocol names it. */
interface Source {
  name?: string;
  path?: string;
  sourceReference?: number;
}

/** Those of a request, a response or an event. */
function sourcesIn(part: unknown): Source[] {
  if (typeof part !== 'object' || part === null) return [];
  return Object.entries(part).flatMap(([key, value]) =>
    key === 'source' && value ? [value as Source] : sourcesIn(value),
  );
}

/** Renames cells in the messages as they pass, so it also serves a session that attaches to `ga-run run --inspect`. */
function trackCells(): vscode.DebugAdapterTracker {
  // As they stood at the start, which is what runs.
  const cells = vscode.workspace.notebookDocuments.filter(isOnDisk).flatMap((notebook) =>
    notebook.getCells().map(({ index, document, metadata }) => ({
      uri: document.uri.toString(),
      path: cellSourcePath(notebook.uri.fsPath, index),
      name: String(metadata.title || `cell ${index + 1}`),
    })),
  );
  if (cells.length === 0) return {};
  return {
    onWillReceiveMessage(message) {
      for (const source of sourcesIn(message).filter(({ path }) => path?.startsWith('vscode-notebook-cell:'))) {
        const uri = vscode.Uri.parse(source.path!).toString();
        source.path = cells.find((cell) => cell.uri === uri)?.path ?? source.path;
      }
    },
    onDidSendMessage(message) {
      for (const source of sourcesIn(message).filter(({ path }) => path?.includes('.cell-'))) {
        const cell = cells.find(({ path }) => path === vscode.Uri.file(source.path!).fsPath);
        if (cell) Object.assign(source, { path: cell.uri, name: cell.name, sourceReference: 0 });
      }
    },
  };
}

export const registerCellTracker = (): vscode.Disposable =>
  vscode.debug.registerDebugAdapterTrackerFactory('pwa-node', { createDebugAdapterTracker: trackCells });

/** Settles when the session has ended, and fails if none starts. */
export async function debugAt(url: string, notebook: vscode.NotebookDocument, ownFolder: string): Promise<void> {
  let listener: vscode.Disposable | undefined;
  const ended = new Promise<void>((resolve) => {
    listener = vscode.debug.onDidTerminateDebugSession(
      ({ configuration }) => configuration.websocketAddress === url && resolve(),
    );
  });
  try {
    const configuration = {
      type: 'node',
      request: 'attach',
      name: vscode.workspace.asRelativePath(notebook.uri),
      websocketAddress: url,
      cwd: vscode.Uri.joinPath(notebook.uri, '..').fsPath,
      // The notebook is compiled in memory, so its breakpoints can be placed only as it loads.
      pauseForSourceMap: true,
      timeouts: { sourceMapMinPause: MOST_PLACING_MS, sourceMapCumulativePause: MOST_PLACING_MS },
      outFiles: [],
      resolveSourceMapLocations: null,
      skipFiles: ['<node_internals>/**', `${ownFolder.replaceAll('\\', '/')}/dist/**`],
      autoAttachChildProcesses: false,
      internalConsoleOptions: 'neverOpen',
    };
    // A notebook runs as it is on screen, saved or not.
    if (!(await vscode.debug.startDebugging(undefined, configuration, { suppressSaveBeforeStart: true })))
      throw new Error('The debugger did not start. See that the built-in extension JavaScript Debugger is enabled.');
    await ended;
  } finally {
    listener?.dispose();
  }
}
