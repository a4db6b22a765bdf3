// Writes a JSON value as TypeScript, for copied winners and new cells.

const WIDEST = 100;

const keyOf = (key: string): string =>
  key === '__proto__' ? `['${key}']` : /^[A-Za-z_$][\w$]*$/.test(key) ? key : sourceOf(key);

/** JSON as a TypeScript expression. */
export function sourceOf(value: unknown, indent = ''): string {
  if (typeof value === 'string' && !/['"]/.test(value)) return `'${JSON.stringify(value).slice(1, -1)}'`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(([key, part]) => (isList ? '' : `${keyOf(key)}: `) + sourceOf(part, inner));
  const [open, close] = isList ? '[]' : '{}';
  const line = isList || parts.length === 0 ? open + parts.join(', ') + close : `{ ${parts.join(', ')} }`;
  if (indent.length + line.length <= WIDEST && !line.includes('\n')) return line;
  return `${open}\n${parts.map((part) => `${inner}${part},\n`).join('')}${indent}${close}`;
}
