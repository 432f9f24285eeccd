import type { Advisory } from '../../api/types.ts';
import type { Tone } from '../ui/tone.ts';

export const STATUS: Record<Advisory['status'], { label: string; tone: Tone }> = {
  redrafting: { label: 'Being redrafted', tone: 'neutral' },
  held: { label: 'Held', tone: 'bad' },
  pending: { label: 'Waiting for approval', tone: 'warn' },
  stale: { label: 'Stale', tone: 'neutral' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'neutral' },
};

export const isOpen = ({ status }: Advisory): boolean => ['redrafting', 'held', 'pending'].includes(status);
