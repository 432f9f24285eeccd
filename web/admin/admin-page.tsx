'use client';

import { Lock } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useCan } from '../data/session.ts';
import { Page } from '../shell/page.tsx';
import { Scroll } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentsTab } from './agents-tab.tsx';
import { AuditTab } from './audit-tab.tsx';
import { SimulatorsTab } from './simulators-tab.tsx';
import { TokensTab } from './tokens-tab.tsx';
import { WebhookTab } from './webhook-tab.tsx';

const TABS = [
  { value: 'tokens', label: 'Access tokens', content: <TokensTab /> },
  { value: 'agents', label: 'Remote agents', content: <AgentsTab /> },
  { value: 'simulators', label: 'Simulators', content: <SimulatorsTab /> },
  { value: 'webhook', label: 'Webhook', content: <WebhookTab /> },
  { value: 'audit', label: 'Audit log', content: <AuditTab /> },
];

const tabParser = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('tokens');

export function AdminPage(): ReactNode {
  const [tab, setTab] = useQueryState('tab', tabParser.withOptions({ history: 'push' }));
  const administers = useCan('administer');
  return (
    <Page title="Admin" agentKinds={[]}>
      {administers ? (
        <>
          <Tabs label="Settings" look="line" tabs={TABS} value={tab} onChange={setTab} />
          <Scroll>{TABS.find(({ value }) => value === tab)?.content}</Scroll>
        </>
      ) : (
        <Empty icon={Lock} title="Only an admin can see this page">
          Sign out, and sign in with an admin’s token.
        </Empty>
      )}
    </Page>
  );
}
