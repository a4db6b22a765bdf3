// Keeps work that is only for show or for safety from taking much of a run's time.

/** After each time, the work waits at least `ms`, and `times` what it took. The function says whether it did it. */
export function throttle({ ms, times }: { ms: number; times: number }, firstAfter = ms): (work: () => void) => boolean {
  let next = performance.now() + firstAfter;
  return (work) => {
    const start = performance.now();
    if (start < next) return false;
    work();
    next = performance.now() + Math.max(ms, times * (performance.now() - start));
    return true;
  };
}
