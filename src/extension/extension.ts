// The extension's entry point. It only registers the other parts.
import * as vscode from 'vscode';
import { LanguageClient } from '../language/client.ts';
import { registerCommands } from './commands.ts';
import { NOTEBOOK } from './document.ts';
import { registerMarkers } from './files/markers.ts';
import { registerRenames } from './files/renames.ts';
import { serializer } from './files/serializer.ts';
import { registerUnreadable } from './files/unreadable.ts';
import { registerDiagnostics } from './language/diagnostics.ts';
import { registerFileRenames } from './language/file-renames.ts';
import { registerOwnTypes } from './language/own-types.ts';
import { registerProviders } from './language/providers.ts';
import { registerManual } from './manual.ts';
import { registerCellBar } from './running/cell-bar.ts';
import { Controller } from './running/controller.ts';
import { registerCellTracker } from './running/debugger.ts';
import { registerOutputActions } from './running/output-actions.ts';
import { registerRecords } from './running/record-outputs.ts';
import { registerSettings } from './settings.ts';
import { registerSweepPanel } from './sweep/panel.ts';

export function activate(context: vscode.ExtensionContext): void {
  const language = new LanguageClient();
  const controller = new Controller(context.extension);
  context.subscriptions.push(
    language,
    controller,
    vscode.workspace.registerNotebookSerializer(NOTEBOOK, serializer, { transientOutputs: true }),
    ...registerSettings(context.secrets),
    ...registerRecords(controller),
    ...registerUnreadable(),
    ...registerRenames(controller),
    ...registerMarkers(),
    registerCellTracker(),
    ...registerManual(context.extensionUri),
    ...registerCellBar(controller),
    ...registerCommands(controller),
    ...registerProviders(language),
    ...registerFileRenames(language),
    ...registerDiagnostics(language),
    ...registerOwnTypes(context.extensionUri),
    registerSweepPanel(context.extensionUri, controller, language),
    registerOutputActions(language),
  );
}
