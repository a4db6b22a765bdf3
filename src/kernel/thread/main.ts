// Where each of the kernel's threads starts. A worker loads none of the lead's code, and so is ready sooner.
import { leadPort } from './state.ts';

Error.stackTraceLimit = 30;

if (leadPort) (await import('../worker/worker.ts')).followNotebook(leadPort);
else await (await import('../lead/lead.ts')).leadNotebook();
