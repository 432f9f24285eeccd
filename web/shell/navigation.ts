import {
  Activity,
  Armchair,
  KeyRound,
  Library,
  ListTree,
  type LucideIcon,
  Megaphone,
  Scale,
  Siren,
} from 'lucide-react';
import type { Permission } from '../../api/types.ts';

interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  needs: Permission;
  /** Other paths that belong to it. Those below `href` do already. */
  also?: string[];
}

/** The sidebar and the search box both list these. */
export const NAVIGATION: Destination[] = [
  { href: '/', label: 'Incidents', icon: Siren, needs: 'read', also: ['/incident', '/compare'] },
  { href: '/seats', label: 'Seats', icon: Armchair, needs: 'play', also: ['/seat'] },
  { href: '/advisories', label: 'Advisories', icon: Megaphone, needs: 'read' },
  { href: '/memory', label: 'Memory', icon: Library, needs: 'read-secrets' },
  { href: '/health', label: 'Health', icon: Activity, needs: 'read' },
  { href: '/spans', label: 'Spans', icon: ListTree, needs: 'read', also: ['/trace'] },
  { href: '/evaluation', label: 'Evaluation', icon: Scale, needs: 'read' },
  { href: '/admin', label: 'Admin', icon: KeyRound, needs: 'administer' },
];
