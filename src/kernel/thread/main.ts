// Where each of the kernel's threads starts.
import { leadNotebook } from '../lead/lead.ts';
import { leadPort } from './thread.ts';
import { followNotebook } from '../worker/worker.ts';

Error.stackTraceLimit = 30;

if (leadPort) followNotebook(leadPort);
else await leadNotebook();
