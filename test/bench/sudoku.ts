// A Sudoku solver that plays as a person might. It looks for a cell that only one digit fits, or a digit that has only
// one place, and takes longer where there are few such cells (after Pelánek 2014).
const UNITS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((at, _, nine) => [
  nine.map((i) => 9 * at + i),
  nine.map((i) => 9 * i + at),
  nine.map((i) => 27 * Math.floor(at / 3) + 3 * (at % 3) + 9 * Math.floor(i / 3) + (i % 3)),
]);
const PEERS = Array.from({ length: 81 }, (_, cell) => [...new Set(UNITS.filter((unit) => unit.includes(cell)).flat())]);

/** Each cell's digit as a bit, or 0; and for an empty cell, the bits of those that fit. */
const place = ({ digits, fits }, cell, bit) => {
  for (const peer of PEERS[cell]) fits[peer] &= ~bit;
  [digits[cell], fits[cell]] = [bit, 0];
};

function gridOf(puzzle) {
  const grid = { digits: new Int32Array(81), fits: new Int32Array(81).fill(511) };
  [...puzzle].forEach((sign, cell) => sign !== '.' && place(grid, cell, 1 << (sign - 1)));
  return grid;
}

const isSingle = (bits) => bits !== 0 && (bits & (bits - 1)) === 0;
const countOf = (bits) => bits.toString(2).replaceAll('0', '').length;
const tightest = ({ digits, fits }) =>
  [...digits.keys()].filter((cell) => !digits[cell]).sort((a, b) => countOf(fits[a]) - countOf(fits[b]))[0];

function solved(grid) {
  const cell = tightest(grid);
  if (cell === undefined) return grid.digits;
  for (let bit = 1; bit < 512; bit <<= 1) {
    if (!(grid.fits[cell] & bit)) continue;
    const next = { digits: grid.digits.slice(), fits: grid.fits.slice() };
    place(next, cell, bit);
    const digits = solved(next);
    if (digits) return digits;
  }
  return undefined;
}

function singlesIn({ fits }) {
  const cells = [];
  for (const unit of UNITS) {
    let [once, twice] = [0, 0];
    for (const cell of unit) [once, twice] = [once | fits[cell], twice | (once & fits[cell])];
    for (const cell of unit) if (fits[cell] & once & ~twice || isSingle(fits[cell])) cells.push(cell);
  }
  return [...new Set(cells)];
}

const solutions = new Map();

/** The cells that it looks at. Where no cell is plain, it looks at each empty one twice, and then sees the tightest. */
export function effortOf(puzzle, rng) {
  if (!solutions.has(puzzle)) solutions.set(puzzle, solved(gridOf(puzzle)));
  const grid = gridOf(puzzle);
  let looks = 0;
  for (let empty = grid.digits.filter((digit) => !digit).length; empty > 0; empty--) {
    const singles = singlesIn(grid);
    const cell = singles.length > 0 ? rng.pick(singles) : tightest(grid);
    looks += singles.length > 0 ? empty / singles.length : 2 * empty;
    place(grid, cell, solutions.get(puzzle)[cell]);
  }
  return looks;
}
