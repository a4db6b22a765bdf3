// The language service's thread. Its first check takes over a second, which the editor's own thread cannot spare.
import { parentPort } from 'node:worker_threads';
import { ANSWERS } from './answers.ts';
import { Project } from './project.ts';
import type { Reply, Request } from './protocol.ts';

const projects = new Map<string, Project>();

parentPort!.on('message', (request: Request) => {
  if (request.id === undefined) {
    projects.get(request.close)?.service.dispose();
    return void projects.delete(request.close);
  }
  const { id, question, notebook, args } = request;
  try {
    const project = projects.get(notebook.path) ?? new Project(notebook.path);
    projects.set(notebook.path, project);
    project.update(notebook);
    const answer: unknown = Reflect.apply(ANSWERS[question], undefined, [project, ...args]);
    parentPort!.postMessage({ id, answer } satisfies Reply);
  } catch (error) {
    parentPort!.postMessage({ id, error: (error as Error).message } satisfies Reply);
  }
});
