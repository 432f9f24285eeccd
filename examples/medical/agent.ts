// A medical specialist for simulated wildfires, in a process of its own. docs/remote-agents.md says how to run it.
import { parseArgs } from 'node:util';
import { defineAgent, type Forecast, type Turn } from 'muster';

/** What rules a plan out for a medic: a violation, or a wait beyond its floor. */
function faultOf({ violations, targets }: Forecast): string | undefined {
  const late = targets.find(({ id, value, floor }) => id === 'patientWait' && value > floor);
  return violations[0]?.code ?? late?.id;
}

function takeTurn(turn: Turn): void {
  const cites = turn.getLocalObservations().map(({ id }) => id);
  let objected = false;
  for (const { plan, planHash } of turn.plans) {
    const forecast = turn.evaluatePlan(plan);
    const grounds = faultOf(forecast);
    if (grounds === undefined) {
      turn.submitMessage({ kind: 'ACCEPT', planHash, text: 'The patients are picked up in time.' });
      continue;
    }
    turn.submitMessage({ kind: 'WITHDRAW', planHash, text: 'What has been disclosed since rules this plan out.' });
    // A violation that all can see needs no word from a medic.
    if (grounds !== 'patientWait') continue;
    const text = `The patients would wait until minute ${forecast.metrics.patientWait}, which is too long.`;
    objected = turn.submitMessage({ kind: 'CHALLENGE', planHash, grounds, cites, text }).sent || objected;
  }

  const plan = objected && turn.search().find((found) => faultOf(turn.evaluatePlan(found)) === undefined);
  if (plan) turn.submitMessage({ kind: 'COUNTERPROPOSE', plan, cites, text: 'This fetches the patients sooner.' });
}

const medical = defineAgent({
  name: 'Medical',
  description: 'Objects to wildfire plans that leave patients waiting.',
  skills: [{ id: 'wildfire-medical', description: 'Weighs an evacuation by how soon patients are picked up.' }],
  takeTurn,
});

const { values } = parseArgs({
  options: { port: { type: 'string', default: '7411' }, 'key-file': { type: 'string', default: 'medical.key' } },
});
const { url, publicKey } = await medical.listen({ port: Number(values.port), keyFile: values['key-file'] });
console.log(`The medical agent is at ${url}, with the key ${publicKey}`);
