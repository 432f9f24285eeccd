import { LOOKBACK, type Sources, say } from '../review/sections.ts';
import type { BriefingStatement as Statement } from '../review/shapes.ts';
import { advisoryIdOf } from './entries.ts';

const ADVISORY_STAGES = {
  'advisory.drafted': 'is a draft, and nobody has approved it',
  'advisory.edited': 'has been edited, and nobody has approved it',
  'advisory.held': 'is held',
  'advisory.overruled': 'was held, a person has overruled that, and nobody has approved it',
  'advisory.approved': 'is approved for export. Muster has not sent it',
  'advisory.rejected': 'was rejected',
} as const;

/** Those of the current state version, since the rest are stale. */
export async function advisoriesSection({ setting, ledger: { head }, latest }: Sources): Promise<Statement[]> {
  const audiences = head.closed ? [] : (setting.domain.advisories?.audiences ?? []);
  const types = Object.keys(ADVISORY_STAGES) as (keyof typeof ADVISORY_STAGES)[];
  const entries = audiences.length > 0 ? await latest(types, LOOKBACK) : [];
  return audiences.flatMap((audience) => {
    const last = entries.find(({ data }) => data.advisoryId === advisoryIdOf(head.stateVersion, audience));
    return last ? say(`The advisory for ${audience} ${ADVISORY_STAGES[last.type]}`, last) : [];
  });
}
