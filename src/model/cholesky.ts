// The Cholesky factor of a matrix, for the models' linear systems.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/**
 * Factors a symmetric matrix. Huge metrics can overflow its entries; it then factors the identity, and the search goes
 * on.
 */
export function choleskyOf(rows: readonly ArrayLike<number>[]): CholeskyDecomposition {
  const matrix = new Matrix(rows as ArrayLike<number>[]);
  return new CholeskyDecomposition(Number.isFinite(matrix.sum()) ? matrix : Matrix.eye(rows.length));
}
