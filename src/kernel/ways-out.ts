// What a project's code may do in its own home and cannot in a notebook, each with a way out.

const SIMULATOR = 'run that part in a program of its own, through simulator()';

const WAYS_OUT: [sign: RegExp, advice: string][] = [
  [
    /Module did not self-register|non context-aware native (addon|module)/,
    `A notebook runs on threads, which cannot load this addon. Build it with Node-API, or ${SIMULATOR}.`,
  ],
  [
    /NODE_MODULE_VERSION/,
    `In VS Code a notebook runs on the editor's own Node. Use ga-run run in a terminal, or ${SIMULATOR}.`,
  ],
  [
    /is not supported in workers/,
    `A notebook runs on threads, which share one process. Give full paths, from import.meta.dirname, or ${SIMULATOR}.`,
  ],
  [
    /\b(window|document|localStorage|requestAnimationFrame) is not defined/,
    "A notebook runs in Node, with no browser. Import only the game's rules, from files that draw nothing.",
  ],
  [
    /Unknown file extension "\.[cm]?tsx?"|Stripping types is currently unsupported/,
    'Node loads installed packages as they are. Build this one, or import its source by a path or through "paths" in tsconfig.json.',
  ],
  [
    /of undefined \(reading '(DEV|PROD|MODE|SSR|BASE_URL|VITE_\w+)'\)/,
    'Only a bundler has import.meta.env. Write import.meta.env?.NAME, which is undefined in a notebook.',
  ],
  [
    /import\.meta\.glob\w* is not a function/,
    'Only a bundler has that. Use import(`./levels/${name}.js`), with readdirSync for the names.',
  ],
];

export function withWayOut(message: string): string {
  const advice = WAYS_OUT.find(([sign]) => sign.test(message))?.[1];
  return advice ? `${message}\n${advice}` : message;
}
