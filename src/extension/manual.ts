// Open Manual: shows the pages that ship with the extension, in the editor's Markdown preview.
import * as vscode from 'vscode';

export const registerManual = (extension: vscode.Uri): vscode.Disposable =>
  vscode.commands.registerCommand('ga-run.openManual', () =>
    vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.joinPath(extension, 'docs/README.md')),
  );
