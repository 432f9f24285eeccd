'use client';

import { CSPProvider } from '@base-ui/react/csp-provider';
import { QueryClientProvider } from '@tanstack/react-query';
import { redirect, usePathname } from 'next/navigation';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, Suspense, useEffect } from 'react';
import { client } from '../data/client.ts';
import { useSession } from '../data/session.ts';
import { Failed, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import styles from './console.module.css';
import { useRowKeys } from './keys.ts';
import { useCalls } from './notifications.tsx';
import { OutageBanner } from './outage-banner.tsx';
import { Sidebar } from './sidebar.tsx';
import { Doorstep, SignIn } from './sign-in.tsx';
import { applyTheme, savedTheme } from './theme.ts';

type Children = { children: ReactNode };

export function Console({ children }: Children): ReactNode {
  useEffect(() => applyTheme(savedTheme()), []);
  return (
    <QueryClientProvider client={client}>
      <CSPProvider disableStyleElements>
        <Gate>{children}</Gate>
      </CSPProvider>
    </QueryClientProvider>
  );
}

function Gate({ children }: Children): ReactNode {
  const { data: session, error, refetch } = useSession();
  const path = usePathname();
  if (session && !session.permissions.includes('read') && !path.startsWith('/seat')) redirect('/seats');
  if (session) return <Frame>{children}</Frame>;
  if (session === null) return <SignIn />;
  return <Doorstep title="Muster">{error ? <Failed error={error} onRetry={refetch} /> : <Loading />}</Doorstep>;
}

function Frame({ children }: Children): ReactNode {
  useCalls();
  useRowKeys();
  return (
    <div className={styles.frame}>
      <Sidebar />
      <main id="main" className={styles.main} tabIndex={-1}>
        <OutageBanner />
        <Suspense fallback={<Loading />}>
          <NuqsAdapter>{children}</NuqsAdapter>
        </Suspense>
      </main>
      <Toasts />
    </div>
  );
}
