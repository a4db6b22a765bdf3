import { installHost } from '../../src/host/current-host.ts';
import { plainHost } from '../../src/host/plain-host.ts';

/** The report of the last call that the work makes, as a notebook would get it. */
export async function reported(work) {
  let report;
  const watched = (call) => async (context) => {
    const result = await call.perform({ ...context, watch() {} });
    report = result.report;
    return result;
  };
  installHost({ ...plainHost, call: (call) => plainHost.call({ ...call, perform: watched(call) }) });
  await work().finally(() => installHost(plainHost));
  return report;
}
