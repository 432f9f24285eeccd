import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import type { AuditPage } from '../../api/types.ts';
import { usePages } from '../data/read.ts';
import { FilterInput, Select } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { Panel, Row } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';

const TYPING_PAUSE_MS = 200;

const ACTIONS: Record<AuditPage['events'][number]['action'], string> = {
  'signed-in': 'Signed in',
  'signed-out': 'Signed out',
  'link.issued': 'Made a sign-in link',
  'token.created': 'Created a token',
  'token.renewed': 'Gave a token a new secret',
  'token.revoked': 'Revoked a token',
  'webhook.set': 'Set the webhook',
  'keys.rotated': 'Rotated the keys',
  'agent.registered': 'Registered an agent',
  'agent.removed': 'Removed an agent',
  'simulator.registered': 'Registered a simulator',
  'simulator.removed': 'Removed a simulator',
  exported: 'Exported',
  erased: 'Erased',
};

export function AuditTab(): ReactNode {
  const [action, setAction] = useState('');
  const [typed, setTyped] = useState('');
  const [by] = useDebounce(typed.trim(), TYPING_PAUSE_MS);
  const pages = usePages<AuditPage>('/audit', { action, by }, { by: 'before' });
  const events = pages.data?.flatMap((page) => page.events) ?? [];
  const choices = Object.entries(ACTIONS).map(([value, label]) => ({ value, label }));
  const filters = (
    <Row>
      <FilterInput label="Exact name" value={typed} onChange={setTyped} />
      <Select aria-label="Action" blank="All actions" choices={choices} value={action} onChange={setAction} />
    </Row>
  );
  return (
    <Panel flush title="Audit log" hint="newest first" actions={filters}>
      <Loaded query={pages}>
        {() =>
          events.length === 0 ? (
            <Empty icon={ScrollText} title="No event matches" />
          ) : (
            <>
              <Table label="Audit log">
                <Head columns={['Who', 'Did', 'What', '#When']} />
                <tbody>
                  {events.map((event) => (
                    <tr key={event.seq}>
                      <th scope="row">{event.by}</th>
                      <td>{ACTIONS[event.action]}</td>
                      <td>
                        {event.subject} <Muted>{event.detail}</Muted>
                      </td>
                      <td data-number>{moment(event.at)}</td>
                    </tr>
                  ))}
                </tbody>
              </Table>
              <More query={pages} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
