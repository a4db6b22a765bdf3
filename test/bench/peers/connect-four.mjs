// boardgame.io's MCTSBot on given rules for two, as it runs in a shipped game.
import { createRequire } from 'node:module';

process.env.NODE_ENV = 'production';
const require = createRequire(import.meta.url);
const { MCTSBot } = require('boardgame.io/ai');
const { InitializeGame } = require('boardgame.io/internal');

/** Gives a function from a state, and the seat to move, to the bot's move. */
export function mctsBot(rules, iterations, seed) {
  const enumerate = (state) => rules.moves(state).map((move) => ({ move: 'make', args: [move] }));
  return async (state, seat) => {
    const game = {
      setup: () => structuredClone(state),
      turn: { minMoves: 1, maxMoves: 1, order: { first: () => seat, next: ({ ctx }) => 1 - ctx.playOrderPos } },
      moves: { make: ({ G }, move) => void rules.apply(G, move) },
      endIf({ G }) {
        const scores = rules.result(G);
        return scores && (scores[0] === scores[1] ? { draw: true } : { winner: String(scores.indexOf(1)) });
      },
    };
    const bot = new MCTSBot({ game, enumerate, iterations, seed: `${seed} ${JSON.stringify(state)}` });
    const { action } = await bot.play(InitializeGame({ game, numPlayers: 2 }), String(seat));
    return action.payload.args[0];
  };
}
