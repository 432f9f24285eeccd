import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { RouteList } from '../../api/types.ts';
import { request } from '../data/request.ts';
import { Button } from '../ui/button.tsx';
import { Field, Input } from '../ui/field.tsx';
import { duration, words } from '../ui/format.ts';
import { Row, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { useSeat } from './context.tsx';

export function RouteFinder(): ReactNode {
  const { path } = useSeat();
  const [query, setQuery] = useState({ from: '', to: '' });
  const find = useMutation({ mutationFn: () => request<RouteList>(path('/routes'), { query }) });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    find.mutate();
  };
  return (
    <form onSubmit={submit}>
      <Stack gap={2}>
        <Row>
          {(['from', 'to'] as const).map((end) => (
            <Field key={end} label={words(end)}>
              {(control) => (
                <Input
                  {...control}
                  required
                  value={query[end]}
                  onChange={({ target }) => setQuery({ ...query, [end]: target.value })}
                />
              )}
            </Field>
          ))}
        </Row>
        <div>
          <Button type="submit" busy={find.isPending}>
            Find routes
          </Button>
        </div>
        {find.error && <Callout tone="bad">{find.error.message}</Callout>}
        {find.data?.routes.length === 0 && <p>No way is known. Name both places by their ids, as above.</p>}
        {find.data?.routes.map(({ via, seconds }) => (
          <p key={via.join()}>
            {duration(1000 * seconds)} by {via.join(', ')}
          </p>
        ))}
      </Stack>
    </form>
  );
}
