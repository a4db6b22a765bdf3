// The functions of the language and the library that change nothing, given plain data.

const list = (names: string): string[] => names.split(' ');

/** The library's calls. They return a copy that shares nothing with what they were given, but for a calibration's problem. */
export const CALLS = list('evolve sweep measure check patch explain explore playtest calibrate replay');

/** They keep their fields without looking into them. */
export const PROBLEMS = list('problem duel wave');

/** They only read what they are given, and hand it on. */
export const OUTPUTS = /^(show|console\.(log|info|warn|error|table|dir))$/;

const FUNCTIONS = [
  /^(gene|stats)\.\w+$/,
  /^(target|between|atLeast|atMost|maximize|minimize|perCase|each|follows|curveAt)$/,
  /^Math\.(?!random$)\w+$/,
  /^(Number|String|Boolean|Number\.is\w+|JSON\.(parse|stringify))$/,
  /^(Array\.(from|isArray)|Object\.(keys|values|entries|fromEntries))$/,
];

/** Also true of the constants, such as Math.PI. */
export const isPureBuiltIn = (name = ''): boolean =>
  ['undefined', 'NaN', 'Infinity'].includes(name) || FUNCTIONS.some((pattern) => pattern.test(name));

export const PURE_METHODS = list(
  'at concat every filter find findIndex findLast flat flatMap forEach includes indexOf join map reduce slice some ' +
    'toReversed toSorted with toFixed toPrecision padEnd padStart repeat split startsWith endsWith toLowerCase ' +
    'toUpperCase toString toLocaleString trim get has',
);

export const MUTATING_METHODS = list('push pop shift unshift splice sort reverse fill add set delete clear');

/** A field of this name may be a method that changes its object, or the way to a prototype. */
export const isInherited = (name: string): boolean => name !== 'length' && (name in [] || name in new Map());

/** The globals on which all of the above rests. */
export const GLOBALS = list('Math Number String Boolean JSON Array Object Function Map Set console');
