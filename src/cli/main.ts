#!/usr/bin/env node
// The `ga-run` command: its subcommands, flags and exit codes.
import { existsSync } from 'node:fs';
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { messageOf, suggest } from '../input/messages.ts';
import { LEAST_MEMORY_MB } from '../kernel/process/memory.ts';
import { MOST_WORKERS } from '../kernel/run-notebook.ts';
import { addOverride, notebookFile, redisFlag, wholeNumber, withoutPasswords } from './arguments.ts';
import { EXIT, run, type Flags } from './run.ts';
import { printJson, say } from './terminal.ts';
import { verify } from './verify.ts';

const program = new Command('ga-run')
  .description('Balance games by search.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) });

const exit = (code: number): void => void (process.exitCode = code);

const sized = (command: Command): Command =>
  command
    .option('--workers <n>', 'threads that play trials (default: one for each core)', wholeNumber(1, MOST_WORKERS))
    .option(
      '--memory <mb>',
      "the most memory for the notebook (default: half the machine's or container's, up to 8192)",
      wholeNumber(LEAST_MEMORY_MB, 1_000_000),
    );

const computing = (command: Command): Command =>
  sized(command)
    .option('--redis <url>', 'leave the work to `ga-run worker` processes on this Redis', redisFlag)
    .option('--json', 'print one JSON document to stdout');

computing(program.command('run'))
  .description('run a notebook and write its records')
  .argument('<file>', 'a .ga-run notebook', notebookFile)
  .option('--fresh', 'ignore the cache')
  .option('--set <name=value>', 'change a setting, or params.NAME; writes nothing without --out', addOverride)
  .option('--out <dir>', 'write records and saved files here')
  .addOption(
    new Option(
      '--inspect',
      'wait for a debugger on 127.0.0.1; one thread, no timeouts, and nothing is written',
    ).conflicts(['out', 'redis', 'workers']),
  )
  .addOption(
    new Option('--inspect-port <n>', 'the port for that (default: 9229; 0 for any free one)')
      .argParser(wholeNumber(0, 65535))
      .implies({ inspect: true }),
  )
  .action(async (file: string, flags: Flags) => exit(await run(file, flags)));

computing(program.command('verify'))
  .description('recompute the records without the cache, and compare; writes nothing')
  .argument('<file...>', '.ga-run notebooks', (file: string, earlier: string[] = []) => [
    ...earlier,
    notebookFile(file),
  ])
  .action(async (files: string[], flags: Flags) => exit(await verify(files, flags)));

program
  .command('report')
  .description('write one offline HTML page of prose, charts and winners')
  .argument('<file>', 'a .ga-run notebook', notebookFile)
  .option('-o, --output <path>', 'default: NAME.report.html, beside the notebook')
  .action(async (file: string, flags: { output?: string }) =>
    exit(await (await import('./report.ts')).report(file, flags)),
  );

program
  .command('diff')
  .description('say what changed in settings, winners and metrics since a git revision')
  .argument('<file>', 'a .ga-run notebook', notebookFile)
  .argument('[rev]', 'a git revision', 'HEAD')
  .option('--json', 'print one JSON document to stdout')
  .action(async (file: string, revision: string, { json }: Flags) => {
    const { diffNotebook, diffText } = await import('../actions/diff.ts');
    const { openNotebook } = await import('../actions/open.ts');
    const records = await diffNotebook(openNotebook(file), revision);
    if (json) printJson({ notebook: file, revision, records });
    else console.log(diffText(records, revision));
    if (records.some(({ status }) => status === 'unreadable')) exit(EXIT.failed);
  });

program
  .command('new')
  .description('write a starter notebook, or copy a sample')
  .argument(
    '[sample]',
    "a sample's name, or starter; unity, godot, godot4 and python hold a file to copy into your game",
    'starter',
  )
  .argument('[dir]', 'where to put it (default: here for the starter, and a folder of its name for a sample)')
  .action(async (name: string, folder: string | undefined, _, command: Command) => {
    const { copySample, sampleNames, writeStarter } = await import('../actions/samples.ts');
    const isSample = sampleNames().includes(name);
    const isFolder = folder === undefined && name !== 'starter' && (/[\\/]/.test(name) || existsSync(name));
    if (!isSample && !isFolder && name !== 'starter')
      command.error(`There is no sample "${name}". ${suggest(name, ['starter', ...sampleNames()])}`);
    const path = isSample ? copySample(name, folder ?? name) : writeStarter(isFolder ? name : (folder ?? '.'));
    console.log(`Wrote ${path}`);
    say(`Open it in VS Code, or run it: ga-run run ${path}`);
  });

sized(program.command('worker'))
  .description('serve trials and runs for other machines, with the packages and simulators of this folder')
  .requiredOption('--redis <url>', 'redis://host:6379, or rediss:// for TLS', redisFlag)
  .addHelpText(
    'after',
    '\nA worker runs whatever code its queue holds, with your rights. Use only a Redis that no stranger can write to.' +
      '\nA password may be in the URL, or in GA_RUN_REDIS_PASSWORD.',
  )
  .action(async (flags: Flags) => exit(await (await import('./worker.ts')).worker(flags)));

// A reader such as `head` may go away.
process.stdout.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) exit(error.exitCode === 0 ? EXIT.done : EXIT.usage);
  else {
    say(messageOf(error));
    if (program.commands.some((command) => command.opts().json))
      printJson({ status: 'failed', error: messageOf(error) });
    exit(EXIT.failed);
  }
}
