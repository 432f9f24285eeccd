'use client';

import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Page } from '../shell/page.tsx';
import { LinkButton } from '../ui/button.tsx';
import { Empty } from '../ui/states.tsx';

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found" agentKinds={[]}>
      <Empty icon={Compass} title="There is no such page" action={<LinkButton href="/">Go to incidents</LinkButton>} />
    </Page>
  );
}
