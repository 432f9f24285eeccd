import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { expect, inject, it, onTestFinished } from 'vitest';
import which from 'which';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';

const lacksOpenssl = !which.sync('openssl', { nothrow: true }) && !process.env.CI;

function selfSigned(folder, name) {
  const [key, cert] = ['key', 'crt'].map((ending) => join(folder, `${name}.${ending}`));
  const extensions = ['subjectAltName=DNS:localhost', 'basicConstraints=critical,CA:FALSE'].flatMap((one) => [
    '-addext',
    one,
  ]);
  const kind = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '2'];
  execFileSync(
    'openssl',
    ['req', '-x509', ...kind, '-subj', `/CN=${name}`, ...extensions, '-keyout', key, '-out', cert],
    { stdio: 'pipe' },
  );
  return { key, cert };
}

/** The development server has neither TLS nor keys, so this front demands both and passes gRPC on to it. */
async function secureFront(server, client, apiKey) {
  const upstream = connect(`http://${inject('temporalAddress')}`);
  const refused = [];
  const tls = {
    key: readFileSync(server.key),
    cert: readFileSync(server.cert),
    ca: readFileSync(client.cert),
    requestCert: true,
  };
  const front = createSecureServer(tls).on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      refused.push(headers[':path']);
      stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '16' }, { endStream: true });
      return;
    }
    const request = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers = {};
    request.on('trailers', (received) => {
      trailers = received;
    });
    request.on('response', (response) => {
      if (stream.destroyed) return;
      const isBare = 'grpc-status' in response;
      stream.respond(response, { endStream: isBare, waitForTrailers: !isBare });
      if (!isBare) request.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream.on('close', () => request.destroy()).pipe(request);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    upstream.destroy();
    front.close();
  });
  return { port: front.address().port, refused };
}

it.skipIf(lacksOpenssl)('reaches a cluster that demands mutual TLS and an API key', async () => {
  const folder = scratch();
  const [server, client] = [selfSigned(folder, 'server'), selfSigned(folder, 'client')];
  const front = await secureFront(server, client, 'the-key');
  const env = {
    MUSTER_DATA: folder,
    TEMPORAL_ADDRESS: `127.0.0.1:${front.port}`,
    TEMPORAL_API_KEY: 'the-key',
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: server.cert,
    TEMPORAL_TLS_CLIENT_CERT_PATH: client.cert,
    TEMPORAL_TLS_CLIENT_KEY_PATH: client.key,
  };

  const run = await muster(['run', 'table/clinic', '--json'], env);
  expect([run.stderr, front.refused]).toEqual(['', []]);
  expect(JSON.parse(run.stdout)).toMatchObject({ status: 'closed' });
  expect((await muster(['run', 'table/clinic'], { ...env, TEMPORAL_API_KEY: 'another' })).code).toBe(1);
});
