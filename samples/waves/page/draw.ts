import { ARENA, BODY, isBlocking, isDashing, type Fighter, type Point } from '../fighter.ts';
import type { Game } from '../game.ts';

type Pen = CanvasRenderingContext2D;

const colours = { floor: '#232932', faint: '#4a5463', block: '#ffffff', player: '#56b4e9', enemy: '#e69f00' };

export function draw(pen: Pen, game: Game): void {
  const middle = pen.canvas.width / 2;
  pen.reset();
  pen.setTransform(middle / ARENA, 0, 0, middle / ARENA, middle, middle);
  disc(pen, { x: 0, y: 0 }, ARENA, colours.floor);
  ring(pen, game.player, game.player.stats.range, colours.faint, 0.04);
  for (const enemy of game.fighting) drawFighter(pen, enemy, colours.enemy);
  drawFighter(pen, game.player, colours.player);
  for (const shot of game.enemyShots) disc(pen, shot, 0.15, colours.enemy);
  for (const shot of game.playerShots) disc(pen, shot, 0.15, colours.player);
}

function drawFighter(pen: Pen, fighter: Fighter, colour: string): void {
  const { x, y, stats } = fighter;
  const melee = fighter.build.attack === 'melee';
  if (fighter.windup > 0) ring(pen, fighter, melee ? stats.range : BODY + 0.15 + fighter.windup, colour, 0.05);
  if (isBlocking(fighter)) ring(pen, fighter, BODY + 0.3, colours.block, 0.16);

  pen.globalAlpha = isDashing(fighter) ? 0.5 : 1;
  if (melee) box(pen, x - BODY, y - BODY, 2 * BODY, 2 * BODY, colour);
  else disc(pen, fighter, BODY, colour);
  pen.globalAlpha = 1;

  box(pen, x - 0.7, y - 1.1, 1.4, 0.16, colours.faint);
  box(pen, x - 0.7, y - 1.1, (1.4 * fighter.health) / stats.health, 0.16, colour);
}

function box(pen: Pen, x: number, y: number, width: number, height: number, colour: string): void {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

function disc(pen: Pen, { x, y }: Point, radius: number, colour: string): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function ring(pen: Pen, { x, y }: Point, radius: number, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}
