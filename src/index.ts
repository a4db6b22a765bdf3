// `ga-run`: the whole library.
export * from './runtime.ts';
