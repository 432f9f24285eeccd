import { memo, type ReactNode } from 'react';
import { AdvisoriesTab } from '../advisories/advisories-tab.tsx';
import { useOpenAdvisories } from '../advisories/queue.tsx';
import { useCan } from '../data/session.ts';
import { domainView } from '../domains/registry.ts';
import type { IncidentTab } from '../domains/view.ts';
import { Badge } from '../ui/badge.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { BriefTab } from './brief/brief-tab.tsx';
import { useIncident } from './context.ts';
import { DecisionTab } from './decision/decision-tab.tsx';
import { ProposalsTab } from './plans/proposals-tab.tsx';
import { RecordTab } from './record/record-tab.tsx';
import { ReportsTab } from './reports/reports-tab.tsx';
import { ReviewTab } from './review/review-tab.tsx';
import { TasksTab } from './tasks/tasks-tab.tsx';
import { TimelineTab } from './timeline/timeline-tab.tsx';
import { useView } from './view.tsx';
import { WorkflowTab } from './workflow/workflow-tab.tsx';
import { WorldTab } from './world/world-tab.tsx';

const LEADING: IncidentTab[] = [
  { value: 'world', label: 'World', Body: WorldTab },
  { value: 'brief', label: 'Brief', Body: BriefTab },
  { value: 'timeline', label: 'Timeline', Body: TimelineTab },
  { value: 'proposals', label: 'Proposals', Body: ProposalsTab },
  { value: 'decision', label: 'Decision', Body: DecisionTab },
];

const REPORTS: IncidentTab = { value: 'reports', label: 'Reports', Body: ReportsTab };
const TASKS: IncidentTab = { value: 'tasks', label: 'Tasks', Body: TasksTab };
const ADVISORIES: IncidentTab = { value: 'advisories', label: 'Advisories', Body: AdvisoriesTab };

const REVIEW: IncidentTab = { value: 'review', label: 'Review', Body: ReviewTab };
const WORKFLOW: IncidentTab = { value: 'workflow', label: 'Workflow', Body: WorkflowTab };
const RECORD: IncidentTab = { value: 'record', label: 'Record', Body: RecordTab };

export const IncidentTabs = memo(function IncidentTabs(): ReactNode {
  const { state, live } = useIncident();
  const [view, setView] = useView();
  const readsSecrets = useCan('read-secrets');
  const advises = state.audiences.length > 0 && !state.forkedFrom;
  const drafts = useOpenAdvisories({ incident: state.id, seq: live ? undefined : state.seq }, advises).data?.advisories
    .length;
  const tabs = [
    ...LEADING,
    ...(state.reports ? [REPORTS] : []),
    ...(state.tasks ? [TASKS] : []),
    ...((readsSecrets && domainView(state.domain).tabs) || []),
    ...(advises ? [ADVISORIES] : []),
    REVIEW,
    ...(readsSecrets ? [WORKFLOW] : []),
    RECORD,
  ];
  const { value, Body } = tabs.find((tab) => tab.value === view.tab) ?? { value: 'world', Body: WorldTab };
  const waiting: Record<string, number | undefined> = { decision: state.escalations.length, advisories: drafts };
  const badgeOf = (tab: string): ReactNode => (waiting[tab] ? <Badge tone="warn">{waiting[tab]}</Badge> : undefined);
  return (
    <>
      <Tabs
        label="Views of the incident"
        look="line"
        tabs={tabs.map((tab) => ({ ...tab, badge: badgeOf(tab.value) }))}
        value={value}
        onChange={(tab) => setView({ tab, entry: null, round: null }, { history: 'push' })}
      />
      <Body />
    </>
  );
});
