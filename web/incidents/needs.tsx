import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  Gavel,
  GitFork,
  Hand,
  type LucideIcon,
  Pause,
  RefreshCw,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { IncidentState, Need, Standing } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';
import type { Tone } from '../ui/tone.ts';

/** Most pressing first. */
export const NEEDS: Record<Need, { label: string; tone: Tone; icon: LucideIcon }> = {
  waiting: { label: 'Waiting for a person', tone: 'warn', icon: Hand },
  retrying: { label: 'Retrying', tone: 'bad', icon: RefreshCw },
  negotiating: { label: 'Negotiating', tone: 'accent', icon: CircleDashed },
  agreed: { label: 'Settled', tone: 'good', icon: CircleCheck },
  closed: { label: 'Closed', tone: 'neutral', icon: CircleDot },
};

/** The status `agreed` only says that nothing is left to decide, so the plan says whether anyone agreed. */
export function StatusBadge({
  status,
  plan,
  decision,
}: Pick<IncidentState, 'status' | 'plan' | 'decision'>): ReactNode {
  const { label, ...look } = NEEDS[status === 'awaiting-human' ? 'waiting' : status];
  if (status !== 'agreed' || !plan) return <Badge {...look}>{label}</Badge>;
  if (plan.basis === 'inherited') return <Badge {...look}>{label}</Badge>;
  if (!decision) return <Badge {...look}>Agreed</Badge>;
  return (
    <Badge tone="warn" icon={Gavel}>
      {decision.standing ? 'Standing instruction' : `Decided by ${decision.by}`}
    </Badge>
  );
}

export function Flags({ paused, stuck, forkedFrom }: Pick<Standing, 'paused' | 'stuck' | 'forkedFrom'>): ReactNode {
  return (
    <>
      {forkedFrom && (
        <Badge tone="accent" icon={GitFork}>
          Fork of {forkedFrom.incidentId}
        </Badge>
      )}
      {paused && <Badge icon={Pause}>Paused</Badge>}
      {stuck && (
        <Badge tone="bad" icon={TriangleAlert} title="Evidence overtakes every plan, even that of a protected round.">
          Stuck
        </Badge>
      )}
    </>
  );
}
