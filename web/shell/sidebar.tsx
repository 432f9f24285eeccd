import { Bell, BellOff, LogOut, type LucideIcon, Monitor, Moon, Search, Sun } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useAttention } from '../data/attention.ts';
import { forgetDrafts } from '../data/draft.ts';
import { BASE_PATH, request } from '../data/request.ts';
import { useSession } from '../data/session.ts';
import { SearchDialog } from '../search/search-dialog.tsx';
import { Kbd } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { capital } from '../ui/format.ts';
import { Unseen } from '../ui/text.tsx';
import { toast } from '../ui/toast.tsx';
import { isShortcut, useKeys } from './keys.ts';
import { NAVIGATION } from './navigation.ts';
import { useNotificationSwitch } from './notifications.tsx';
import styles from './sidebar.module.css';
import { applyTheme, savedTheme, THEMES, type Theme } from './theme.ts';

export function Sidebar(): ReactNode {
  const session = useSession().data;
  const path = usePathname();
  const waiting = useAttention().data?.waiting ?? 0;
  return (
    <aside className={styles.sidebar} aria-label="Muster">
      <a href="#main" className={styles.skip}>
        Skip to the page
      </a>
      <div className={styles.brand}>
        <span className={styles.label}>Muster</span>
      </div>
      {session?.permissions.includes('read') && <SearchButton />}
      <nav aria-label="Pages">
        {NAVIGATION.filter(({ needs }) => session?.permissions.includes(needs)).map(
          ({ href, label, icon: Icon, also }) => {
            const here = path === href || path.startsWith(`${href}/`) || also?.includes(path);
            return (
              <Link
                key={href}
                href={href}
                className={styles.item}
                title={label}
                aria-current={here ? 'page' : undefined}
              >
                <Icon />
                <span className={styles.label}>{label}</span>
                {href === '/' && waiting > 0 && (
                  <span className={styles.count}>
                    {waiting}
                    <Unseen> waiting</Unseen>
                  </span>
                )}
              </Link>
            );
          },
        )}
      </nav>
      <p className={styles.caution}>
        Every world here is a simulation. Muster dispatches nothing and forecasts no real event.
      </p>
      <div className={styles.account}>
        <p className={styles.label}>
          <strong>{session?.name}</strong>
          {capital(session?.role ?? '')}
        </p>
        <NotificationButton />
        <ThemeButton />
        <IconButton label="Sign out" icon={LogOut} onClick={signOut} />
      </div>
    </aside>
  );
}

function signOut(): void {
  request('/session', { method: 'DELETE' }).then(
    () => {
      forgetDrafts();
      location.assign(`${BASE_PATH}/`);
    },
    (error) => toast('bad', 'You are still signed in', error.message),
  );
}

function SearchButton(): ReactNode {
  const [open, setOpen] = useState(false);
  useKeys((event) => {
    const chord = event.key === 'k' && (event.ctrlKey || event.metaKey);
    if (!chord && !(event.key === '/' && isShortcut(event))) return;
    event.preventDefault();
    setOpen(true);
  });
  return (
    <>
      <button type="button" className={styles.search} aria-label="Search" onClick={() => setOpen(true)}>
        <Search />
        <span className={styles.label}>Search</span>
        <Kbd>/</Kbd>
      </button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}

const THEME_ICONS: Record<Theme, LucideIcon> = { system: Monitor, light: Sun, dark: Moon };

function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? 'system';
  const change = (): void => {
    applyTheme(next);
    setTheme(next);
  };
  return <IconButton label={`Theme: ${theme}. Switch to ${next}`} icon={THEME_ICONS[theme]} onClick={change} />;
}

function NotificationButton(): ReactNode {
  const [on, toggle] = useNotificationSwitch();
  return <IconButton label={`Turn notifications ${on ? 'off' : 'on'}`} icon={on ? Bell : BellOff} onClick={toggle} />;
}
