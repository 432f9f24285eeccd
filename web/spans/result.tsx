import type { ReactNode } from 'react';
import type { Span } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';

export function SpanResult({ span: { status, errorClass } }: { span: Span }): ReactNode {
  if (errorClass || status === 'error') return <Badge tone="bad">{errorClass ?? 'Failed'}</Badge>;
  return status === 'cancelled' ? <Badge>Cut short</Badge> : <Badge tone="good">OK</Badge>;
}
