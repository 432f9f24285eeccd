import { type UseMutationOptions, type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { refresh } from './client.ts';
import { request } from './request.ts';

interface Writing<Answer, Body> extends Pick<UseMutationOptions<Answer, Error, Body>, 'onSuccess' | 'onError'> {
  method?: 'POST' | 'PUT';
  /** What the write's id starts with. People see the ids of incidents and evidence. */
  prefix?: string;
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
function randomHex(): string {
  return [...crypto.getRandomValues(new Uint8Array(5))].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Gives each write its id. Sending the same body again after a failure reuses it, so that nothing happens twice. Sending
 * it again before the answer, as a double click does, shares that answer, since only the first holds a new secret.
 */
export function useWrite<Body extends object, Answer = unknown>(
  path: string,
  { method = 'POST', prefix = 'console', ...handlers }: Writing<Answer, Omit<Body, 'id'>> = {},
): UseMutationResult<Answer, Error, Omit<Body, 'id'>> {
  const unanswered = useRef<{ sent: string; id: string; answer?: Promise<Answer> | undefined }>({ sent: '', id: '' });
  return useMutation({
    async mutationFn(body) {
      const sent = JSON.stringify([path, body]);
      if (unanswered.current.sent !== sent) unanswered.current = { sent, id: `${prefix}-${randomHex()}` };
      const write = unanswered.current;
      write.answer ??= request<Answer>(path, { method, body: { ...body, id: write.id } }).finally(() => {
        write.answer = undefined;
      });
      const answer = await write.answer;
      write.sent = '';
      refresh('/incidents', '/attention');
      return answer;
    },
    ...handlers,
  });
}
