import { isProposal } from '../../../protocol/message.ts';
import type { Setting } from '../../../protocol/record/situation.ts';
import { SimulatorFault } from '../../../simulator/faults.ts';
import type { Simulators } from '../../../simulator/pool.ts';
import type { BriefingStatement } from '../shapes.ts';
import type { Said } from './bargaining.ts';
import { faultsDueJob } from './jobs.ts';
import { namesOf, planName, sentence } from './wording.ts';

/** Each pair of an observation and a plan costs two forecasts. */
const PAIRS_AT_MOST = 200;

/**
 * A disclosure changed a mind if another agent had put a plan forward or accepted it before it could have heard, that plan
 * lost, and it has a fault that it would not have but for the disclosure.
 */
export async function explainDisclosures(
  simulators: Simulators,
  setting: Setting,
  said: Said[],
  committed: string,
): Promise<BriefingStatement[]> {
  const disclosures = said.flatMap(({ seq, data: { envelope, disclosed } }) =>
    disclosed.map((one) => ({ ...one, seq, envelope })),
  );
  const pairs = disclosures.flatMap(({ id: observation, envelope: { from, exchange } }) => {
    const backing = said.filter(
      ({ data: { envelope } }) =>
        envelope.from !== from &&
        envelope.exchange <= exchange &&
        envelope.planHash !== committed &&
        (isProposal(envelope) || envelope.kind === 'ACCEPT'),
    );
    const planHashes = new Set(backing.map(({ data }) => data.envelope.planHash ?? ''));
    return [...planHashes].map((planHash) => ({
      observation,
      planHash,
      backing: backing.filter(({ data }) => data.envelope.planHash === planHash),
    }));
  });
  const asked = pairs.slice(0, PAIRS_AT_MOST).map(({ observation, planHash }) => ({ observation, planHash }));
  const options = { at: { seq: said.at(-1)?.seq ?? 1 }, lane: 'reading' } as const;
  const faults = await (asked.length === 0
    ? []
    : simulators.run(faultsDueJob, setting.opening.incidentId, asked, options).catch((error: unknown): string[][] => {
        if (error instanceof SimulatorFault) return [];
        throw error;
      }));

  return disclosures.map(({ id, text, seq, envelope }) => {
    const own = pairs.flatMap((pair, index) => (pair.observation === id ? { ...pair, faults: faults[index] } : []));
    const changed = own.filter((pair) => pair.faults?.length);
    const effects = changed.map(({ planHash, backing, faults: due = [] }) => {
      const backers = namesOf(setting, [...new Set(backing.map(({ data }) => data.envelope.from))]);
      return `That turned ${backers} from ${planName(planHash)}: ${due.join('; ')}.`;
    });
    const none = own.some((pair) => !pair.faults)
      ? 'What it ruled out could not be worked out.'
      : 'By itself it ruled out no plan that another agent had backed.';
    return {
      text: `${namesOf(setting, [envelope.from])} disclosed: ${sentence(text)} ${effects.join(' ') || none}`,
      entries: [seq, ...changed.flatMap(({ backing }) => backing[0]?.seq ?? [])],
    };
  });
}
