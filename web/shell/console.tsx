'use client';

import { CSPProvider } from '@base-ui/react/csp-provider';
import { QueryClientProvider } from '@tanstack/react-query';
import { Unplug } from 'lucide-react';
import { redirect, usePathname } from 'next/navigation';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, Suspense, useEffect } from 'react';
import { useAttention } from '../data/attention.ts';
import { client } from '../data/client.ts';
import { useSession } from '../data/session.ts';
import { Callout, Failed, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import styles from './console.module.css';
import { useRowKeys } from './keys.ts';
import { useCalls } from './notifications.tsx';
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
  const disconnected = useConnectionLost();
  useCalls();
  useRowKeys();
  return (
    <div className={styles.frame}>
      <Sidebar />
      <main id="main" className={styles.main} tabIndex={-1}>
        {disconnected && (
          <Callout banner tone="warn" icon={Unplug}>
            <strong>Disconnected.</strong> What you see may be out of date. The console catches up when the server
            answers.
          </Callout>
        )}
        <Suspense fallback={<Loading />}>
          <NuqsAdapter>{children}</NuqsAdapter>
        </Suspense>
      </main>
      <Toasts />
    </div>
  );
}

/** When the connection returns, whatever failed meanwhile is asked for again. */
function useConnectionLost(): boolean {
  const lost = useAttention().isError;
  useEffect(() => {
    if (!lost) void client.refetchQueries({ type: 'active', predicate: ({ state }) => state.status === 'error' });
  }, [lost]);
  return lost;
}
