import assert from 'node:assert/strict';

export const near = (value, expected, within) =>
  assert.ok(Math.abs(value - expected) <= within, `${value} is not within ${within} of ${expected}`);
