// The keys that move, attack and defend.
import type { Input } from '../fighter.ts';

/** Listens to the keyboard, and gives a function that reads one tick's input. */
export function listen(isPlaying: () => boolean): () => Input {
  const held = new Set<string>();
  // A quick tap can begin and end between two ticks.
  const tapped = new Set<string>();
  addEventListener('keydown', (event) => {
    if (!isPlaying()) return;
    if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
    held.add(event.code);
    tapped.add(event.code);
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  const down = (...codes: string[]): boolean => codes.some((code) => held.has(code) || tapped.has(code));
  return () => {
    const input = {
      x: Number(down('ArrowRight', 'KeyD')) - Number(down('ArrowLeft', 'KeyA')),
      y: Number(down('ArrowDown', 'KeyS')) - Number(down('ArrowUp', 'KeyW')),
      attack: down('Space'),
      defend: down('ShiftLeft', 'ShiftRight'),
    };
    tapped.clear();
    return input;
  };
}
