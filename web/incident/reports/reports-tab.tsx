import { MessageSquareText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReportForm as Form } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { count } from '../../ui/format.ts';
import { Panel, Scroll, Stack } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { EvidenceReceipt, type Sent } from '../evidence/receipt.tsx';
import { Conversation } from './conversation.tsx';
import { EventCard } from './event-card.tsx';
import { ReportForm } from './report-form.tsx';
import styles from './reports.module.css';

export function ReportsTab(): ReactNode {
  const { state, operates } = useIncident();
  const [sent, setSent] = useState<Sent | null>(null);
  const form = useRead<Form>(incidentPath(state.id, '/reports/form'), {}, { ...SETTLED, enabled: operates });
  const events = (state.reports ?? []).toReversed().toSorted((a, b) => b.lastSeconds - a.lastSeconds);
  const reports = events.flatMap(({ sources }) => sources).reduce((sum, source) => sum + source.reports, 0);
  return (
    <>
      {sent && <EvidenceReceipt key={sent.id} sent={sent} onDismiss={() => setSent(null)} />}
      <Scroll>
        <div className={styles.page}>
          <Panel
            flush
            title="Report feed"
            hint={`${count(reports, 'report')} merged into ${count(events.length, 'event')}`}
          >
            {events.length === 0 && (
              <Empty icon={MessageSquareText} title="No reports yet">
                Reports of one event are merged here, each with its source.
              </Empty>
            )}
            {events.map((event) => (
              <EventCard key={event.id} event={event} />
            ))}
          </Panel>
          {operates && (
            <div className={styles.side}>
              <Stack>
                <Panel title="Dispatcher">
                  <Loaded query={form}>{(data) => <Conversation form={data} onSent={setSent} />}</Loaded>
                </Panel>
                <Panel title="Report by form">
                  <Loaded query={form}>{(data) => <ReportForm form={data} onSent={setSent} />}</Loaded>
                </Panel>
              </Stack>
            </div>
          )}
        </div>
      </Scroll>
    </>
  );
}
