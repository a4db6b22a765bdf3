// A plugin for VS Code's own TypeScript server, so that a game's files can import 'ga-run' with nothing installed.
import { join } from 'node:path';
import type ts from 'typescript';

const TYPES = new Map([
  ['ga-run', 'index.d.ts'],
  ['ga-run/runtime', 'runtime.d.ts'],
]);

/** `folder` holds the package's types. A copy of ga-run that the project has installed comes first. */
export function pluginFor(folder: string): ts.server.PluginModule {
  return {
    create({ languageService, languageServiceHost: host }) {
      const resolveAll = host.resolveModuleNameLiterals?.bind(host);
      if (!resolveAll) return languageService;
      host.resolveModuleNameLiterals = (literals, ...rest) =>
        resolveAll(literals, ...rest).map((found, i) => {
          const file = TYPES.get(literals[i].text);
          if (found.resolvedModule || !file) return found;
          const resolvedFileName = join(folder, file).replaceAll('\\', '/');
          return { ...found, resolvedModule: { resolvedFileName, extension: '.d.ts', isExternalLibraryImport: true } };
        });
      return languageService;
    },
  };
}
