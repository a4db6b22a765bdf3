// A notebook that tunes a shell script's two numbers. The script notes each game in games.log.
import { existsSync } from 'node:fs';
import { project } from '../support/project.ts';

export const UNITS = '; The ogre\n[ogre]\nhp=30\nspeed=1.50 ; slow\n';

const GAME = `hp=$(sed -n 's/^hp=\\([0-9]*\\).*/\\1/p' "$1/units.ini")
echo "$hp $2" >> games.log
echo "pid $$"
echo "$hp" > "$1/result"
if [ $(($2 % 100)) -lt "$hp" ]; then echo WON; else echo LOST; fi
`;

export const READ = "(log) => (/WON|LOST/.test(log) ? { won: log.includes('WON') } : undefined)";

export const tuning = (more = '') => ({
  'game/units.ini': UNITS,
  'game.sh': GAME,
  'a.ga-run': `// %% Game
import { readFileSync } from 'node:fs';
import { evolve, gameData, gene, measure, problem, save, show, simulator, target } from 'ga-run';
const data = await gameData('game', { hp: { file: 'units.ini', at: ['ogre', 'hp'] }, speed: { file: 'units.ini', at: ['ogre', 'speed'] } });
const game = simulator({ command: 'sh', args: ['game.sh', '{dir}', '{seed}'], protocol: 'log', data, read: ${READ} });
const fight = problem({
  genome: gene.object({ hp: gene.int(10, 99), speed: gene.int(2, 4) }),
  fitness: (ogre, { seed }) => game({ ...ogre, seed }),
  goal: { won: target(0.8, { within: 0.1 }) },${more}
});
show(data.shipped);

// %% Tune
const run = await evolve(fight, { budget: 80 });

// %% Ship
await save('x.patch', data.diff(run.best.genome));
`,
});

export function tuned(files = tuning()) {
  const home = project(files);
  const games = () => (existsSync(home.path('games.log')) ? home.read('games.log').split('\n').length - 1 : 0);
  return {
    ...home,
    apply: () => home.git('apply', '--directory=game', 'x.patch'),
    async play(...flags) {
      const before = games();
      const json = await home.json('a.ga-run', '--workers', '2', ...flags);
      return { ...json, played: games() - before, winner: json.results[0].result.finalists?.[0].genome };
    },
  };
}
