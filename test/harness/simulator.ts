import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { lastingPort } from './ports.ts';

/** Two wards that share six patients. Only a split of 2 and 4, with a second van, passes once north's secret is out. */
export const WARDS = {
  domain: 'external',
  simulator: 'wards',
  name: 'Two wards',
  world: { beds: { north: 5, south: 5 } },
  choices: [
    { id: 'toNorth', min: 0, max: 6 },
    { id: 'vans', options: ['one', 'two'] },
  ],
  parties: [
    {
      id: 'north',
      targets: [{ metric: 'northFree', aspiration: 4, floor: 1, unit: 'beds' }],
      observations: [{ id: 'sick', text: 'Nurses are off sick.', fact: { north: -2 } }],
    },
    { id: 'south', targets: [{ metric: 'southFree', aspiration: 4, floor: 1, unit: 'beds' }] },
  ],
};

export function forecastWards({ world, evidence, facts, plan }) {
  const beds = (ward) => [...evidence, ...facts].reduce((sum, news) => sum + (news[ward] ?? 0), world.beds[ward]);
  return {
    metrics: { northFree: beds('north') - plan.toNorth, southFree: beds('south') - (6 - plan.toNorth) },
    violations: plan.vans === 'one' ? [{ code: 'too-few-vans', message: 'one van cannot move six' }] : [],
  };
}

/**
 * A simulator on loopback. Change `version`, or `answer`, which gives JSON or `[status, text]`. `asked` has each question
 * that got a 200. `stop` and `start` keep the port.
 */
export async function simulatorServer(answer = forecastWards) {
  const simulator = { version: '1', answer, asked: [], url: '' };
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(JSON.stringify({ version: simulator.version }));
    const question = await json(request);
    const given = await simulator.answer(question);
    const [status, text] = Array.isArray(given) ? given : [200, JSON.stringify(given)];
    if (status === 200) simulator.asked.push({ ...question, version: simulator.version });
    response.writeHead(status).end(text);
  });
  const start = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  await start(await lastingPort());
  const { port } = server.address();
  onTestFinished(stop);
  return Object.assign(simulator, { url: `http://127.0.0.1:${port}`, stop, start: () => start(port) });
}
