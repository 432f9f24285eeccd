import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { useAttention } from '../data/attention.ts';
import { incidentLink } from '../data/links.ts';
import { useCan } from '../data/session.ts';
import { TextLink } from '../ui/text.tsx';
import { toast } from '../ui/toast.tsx';

const MUTED = 'muster.notifications.muted';
/** An outage can stop every incident at once. */
const TOLD_AT_ONCE = 3;

const notifies = (): boolean =>
  'Notification' in window && Notification.permission === 'granted' && !localStorage.getItem(MUTED);

export function useNotificationSwitch(): [on: boolean, toggle: () => Promise<void>] {
  const [on, setOn] = useState(notifies);
  const toggle = async (): Promise<void> => {
    if (on) localStorage.setItem(MUTED, 'yes');
    else {
      localStorage.removeItem(MUTED);
      if ('Notification' in window) await Notification.requestPermission();
      if (notifies())
        toast('good', 'Notifications are on', 'While a tab is open, you are told when a decision is needed.');
      else
        toast(
          'warn',
          'The browser blocks notifications',
          'Allow them in its settings for this site. It must be on HTTPS or localhost.',
        );
    }
    setOn(notifies());
  };
  return [on, toggle];
}

function isLookingAtDecision(incidentId: string): boolean {
  const address = new URLSearchParams(location.search);
  return address.get('id') === incidentId && address.get('tab') === 'decision' && !address.has('seq');
}

/** Tells an operator of each escalation that is raised while the console is open. */
export function useCalls(): void {
  const calls = useAttention().data?.calls;
  const decides = useCan('operate');
  const router = useRouter();
  const known = useRef<Set<string>>(null);
  useEffect(() => {
    if (!calls || !decides) return;
    const tagged = calls.map((call) => ({ ...call, tag: `${call.incidentId}/${call.escalationId}` }));
    const fresh = tagged.filter(({ tag }) => known.current?.has(tag) === false);
    known.current = new Set([...(known.current ?? []), ...tagged.map(({ tag }) => tag)]);
    for (const { incidentId, name, reason, tag } of fresh.slice(0, TOLD_AT_ONCE)) {
      const link = incidentLink(incidentId, { tab: 'decision' });
      if (!isLookingAtDecision(incidentId))
        toast('warn', 'A decision is needed', <TextLink href={link}>{name}</TextLink>);
      if (!notifies()) continue;
      // With the same tag, several tabs show one notification.
      new Notification(`Simulation: ${name} needs a decision`, { body: reason, tag }).onclick = () => {
        focus();
        router.push(link);
      };
    }
  }, [calls, decides, router]);
}
