// The arena. Each weapon has a colour, which the player shows while holding it and an enemy if armoured against it.
import { ARENA, BODY, isBlocking, isDashing, nearest, type Fighter, type Point } from '../fighter.ts';
import type { Game } from '../game.ts';
import { armourOf, type Weapon } from './weapons.ts';

type Pen = CanvasRenderingContext2D;

export const colours = {
  floor: '#232932',
  faint: '#4a5463',
  block: '#a9b1bc',
  player: '#ffffff',
  danger: '#ff6b5e',
  sword: '#f0e442',
  sling: '#56b4e9',
  bow: '#e08fc0',
};

export function draw(pen: Pen, game: Game, weapon: Weapon): void {
  const { player, fighting } = game;
  // With a margin for the labels of those who stand at the wall.
  const [middle, scale] = [pen.canvas.width / 2, pen.canvas.width / 2 / (ARENA + 1)];
  pen.reset();
  pen.setTransform(scale, 0, 0, scale, middle, middle);
  disc(pen, { x: 0, y: 0 }, ARENA, colours.floor);
  ring(pen, player, player.stats.range, colours[weapon], 0.03);
  const target = nearest(player, fighting);
  if (target) ring(pen, target, BODY + 0.35, colours.player, 0.05);
  for (const enemy of fighting) {
    const armour = armourOf(enemy);
    drawFighter(pen, enemy, colours[armour]);
    label(pen, enemy, `resists ${armour}${armour === weapon ? '!' : ''}`, colours[armour]);
  }
  drawFighter(pen, player, colours.player);
  disc(pen, player, BODY / 2, colours[weapon]);
  for (const shot of game.enemyShots) disc(pen, shot, 0.15, colours.danger);
  for (const shot of game.playerShots) disc(pen, shot, 0.15, colours[weapon]);
}

function label(pen: Pen, { x, y }: Point, text: string, colour: string): void {
  Object.assign(pen, { font: 'bold 0.6px system-ui', textAlign: 'center', fillStyle: colour });
  pen.fillText(text, Math.max(1.5 - ARENA, Math.min(ARENA - 1.5, x)), y + 1.35);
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
