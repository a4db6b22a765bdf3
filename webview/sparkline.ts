// A curve as a small drawing in a table's cell, with its lowest and highest value beside it.
import { plain } from '../src/views/figures.ts';
import { element } from './dom.ts';

const [WIDTH, HEIGHT] = [150, 26];

function shape(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** `scale` has the heights of all curves that are to compare with it. */
export function sparkline(heights: readonly number[], scale: readonly number[], label: string): HTMLElement {
  const [low, high] = [Math.min(...scale), Math.max(...scale)];
  const points = heights.map((height, i) => {
    const share = high > low ? (height - low) / (high - low) : 0.5;
    return `${(WIDTH * i) / (heights.length - 1)},${1 + (HEIGHT - 2) * (1 - share)}`;
  });
  const svg = shape('svg', { width: String(WIDTH), height: String(HEIGHT), role: 'img', 'aria-label': label });
  svg.append(shape('polyline', { points: points.join(' ') }));
  const reach = Math.max(-low, high);
  const ends = [Math.min(...heights), Math.max(...heights)].map((end) =>
    plain(Math.abs(end) < reach / 200 ? 0 : end, 2),
  );
  return element('span', { class: 'curve' }, svg, element('span', { class: 'note' }, ends.join(' to ')));
}
