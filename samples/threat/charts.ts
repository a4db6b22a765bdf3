// The notebook's own chart, as a Vega-Lite spec for `show`.
import { difficultyOf } from './platform.ts';

/** A bar for each platform's threat, in the order of play, under the line that the designer asked for. */
export function pacingCurve(platforms: readonly { name: string; wanted: number; threat: number }[]): object {
  const x = { field: 'name', type: 'ordinal', title: 'Platform', sort: null, axis: { labelAngle: 0 } };
  const y = { type: 'quantitative', title: 'Threat', scale: { domain: [0, 1] } };
  const scale = { domain: ['easy', 'medium', 'hard'], range: ['#56b4e9', '#e69f00', '#d55e00'] };
  const color = { field: 'difficulty', title: 'Difficulty', scale };
  return {
    title: 'Pacing: the threat found (bars) and wanted (line)',
    width: 560,
    height: 220,
    data: { values: platforms.map((platform) => ({ ...platform, difficulty: difficultyOf(platform.threat) })) },
    layer: [
      { mark: { type: 'bar', tooltip: true }, encoding: { x, y: { ...y, field: 'threat' }, color } },
      {
        mark: { type: 'line', color: 'gray', point: { color: 'gray' } },
        encoding: { x, y: { ...y, field: 'wanted' } },
      },
    ],
  };
}
