import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { inject, onTestFinished } from 'vitest';
import { lastingPort } from './ports.ts';

/** A line to the shared Temporal server that the test can cut. It starts cut. */
export async function temporalLine() {
  const port = await lastingPort();
  const sockets = [];
  const line = createServer((near) => {
    const far = connect(Number(inject('temporalAddress').split(':')[1]), '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  const cut = () => {
    line.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  onTestFinished(cut);
  return { address: `127.0.0.1:${port}`, cut, mend: () => once(line.listen(port, '127.0.0.1'), 'listening') };
}
