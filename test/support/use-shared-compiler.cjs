// Loaded before the command: where that would start a compiler, it gets a line to the one of shared-compiler.ts.
const [processes, { EventEmitter }, { connect }, { deserialize, serialize }] = [
  'child_process',
  'events',
  'net',
  'v8',
].map(process.getBuiltinModule);

const path = process.env.SHARED_COMPILER;
delete process.env.SHARED_COMPILER;

const handle = () => Object.assign(new EventEmitter(), { ref() {}, unref() {} });

function lineToCompiler() {
  const line = Object.assign(handle(), { connected: true, stderr: handle(), kill() {} });
  line.send = async (request) => {
    const answer = deserialize(Buffer.concat(await connect(path).end(serialize(request)).toArray()));
    line.emit(answer ? 'message' : 'close', answer);
  };
  return line;
}

const { fork } = processes;
processes.fork = (script, ...rest) => (script.endsWith('compiler.js') ? lineToCompiler() : fork(script, ...rest));
