// The Cholesky factor of a matrix, for the models' linear systems.
/**
 * The rows of the inverse of a Cholesky factor. The matrix is given by the rows of its lower half, and `added` joins
 * its diagonal. This is the inner loop of the model's fit, and several times quicker than a general library's.
 */
export function inverseFactorOf(lower: readonly Float64Array[], added: readonly number[]): Float64Array[] {
  const factor: Float64Array[] = [];
  const inverse: Float64Array[] = [];
  lower.forEach((given, i) => {
    const row = new Float64Array(i + 1);
    const inverted = new Float64Array(i + 1);
    let rest = given[i] + added[i];
    for (let j = 0; j < i; j++) {
      const other = factor[j];
      const earlier = inverse[j];
      let value = given[j];
      for (let k = 0; k < j; k++) value -= row[k] * other[k];
      row[j] = value /= other[j];
      rest -= value * value;
      for (let k = 0; k <= j; k++) inverted[k] -= value * earlier[k];
    }
    row[i] = Math.sqrt(Math.max(rest, added[i]));
    inverted[i] = 1;
    for (let k = 0; k <= i; k++) inverted[k] /= row[i];
    factor.push(row);
    inverse.push(inverted);
  });
  return inverse;
}

/**
 * Solves one large system, given as to `inverseFactorOf`, in a third of its time. It overwrites `lower` with the
 * factor.
 */
export function solveInPlace(
  lower: readonly Float64Array[],
  added: readonly number[],
  right: ArrayLike<number>,
): Float64Array {
  const result = Float64Array.from(right);
  for (let i = 0; i < lower.length; i++) {
    const row = lower[i];
    let rest = row[i] + added[i];
    for (let j = 0; j < i; j++) {
      const other = lower[j];
      let value = row[j];
      for (let k = 0; k < j; k++) value -= row[k] * other[k];
      row[j] = value /= other[j];
      rest -= value * value;
      result[i] -= value * result[j];
    }
    result[i] /= row[i] = Math.sqrt(Math.max(rest, 1e-6 * added[i]));
  }
  for (let i = lower.length - 1; i >= 0; i--) {
    result[i] /= lower[i][i];
    for (let j = 0; j < i; j++) result[j] -= lower[i][j] * result[i];
  }
  return result;
}

/** `dot` meets every sort of array, which makes it several times slower than this. */
export function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The lower half of a matrix's inverse, from the `inverse` of its factor. */
export function inverseOf(inverse: readonly Float64Array[]): Float64Array[] {
  return inverse.map((_, i) => {
    const line = new Float64Array(i + 1);
    for (let k = i; k < inverse.length; k++) {
      const other = inverse[k];
      const weight = other[i];
      for (let j = 0; j <= i; j++) line[j] += weight * other[j];
    }
    return line;
  });
}

/** Multiplies by the inverse of the matrix whose inverse factor is given. */
export function solveWith(inverse: readonly Float64Array[], vector: Float64Array): Float64Array {
  const result = new Float64Array(inverse.length);
  for (const row of inverse) {
    const along = inner(row, vector);
    for (let j = 0; j < row.length; j++) result[j] += along * row[j];
  }
  return result;
}
