import { judgeBy } from './judge.ts';
import { modelServer } from './model-server.ts';

/** The variables for a loopback judge that passes every advisory, and is given no turns. */
export async function passingJudge() {
  const { env } = await modelServer((body) => judgeBy({}, body));
  return { ...env, MUSTER_JUDGE: 'claude', MUSTER_JUDGE_SAMPLE: '0' };
}
