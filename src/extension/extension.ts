import * as vscode from 'vscode';
import { LanguageClient } from '../language/client.ts';
import { registerCellBar } from './cell-bar.ts';
import { registerCommands } from './commands.ts';
import { Controller } from './controller.ts';
import { registerDiagnostics } from './diagnostics.ts';
import { NOTEBOOK } from './document.ts';
import { registerProviders } from './providers.ts';
import { registerRecords } from './records.ts';
import { registerRenames } from './renames.ts';
import { serializer } from './serializer.ts';
import { registerSettings } from './settings.ts';
import { registerSweepPanel } from './sweep-panel.ts';
import { registerUnreadable } from './unreadable.ts';
import { registerWishes } from './wishes.ts';

export function activate(context: vscode.ExtensionContext): void {
  const language = new LanguageClient();
  const controller = new Controller(context.extension.id);
  context.subscriptions.push(
    language,
    controller,
    vscode.workspace.registerNotebookSerializer(NOTEBOOK, serializer, { transientOutputs: true }),
    ...registerSettings(context.secrets),
    ...registerRecords(controller),
    ...registerUnreadable(),
    registerRenames(),
    ...registerCellBar(controller),
    ...registerCommands(controller),
    ...registerProviders(language),
    ...registerDiagnostics(language),
    registerSweepPanel(context.extensionUri, controller, language),
    registerWishes(language),
  );
}
