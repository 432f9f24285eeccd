import { Check, Gavel, Pencil, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Advisory } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { useDraft } from '../data/draft.ts';
import { useWrite } from '../data/write.ts';
import { Button } from '../ui/button.tsx';
import { Checkbox, Field, TextArea } from '../ui/field.tsx';
import { list } from '../ui/format.ts';
import { Row, Stack } from '../ui/layout.tsx';
import { ReasonField } from '../ui/reason-field.tsx';
import { Refusal, RefusalContext } from '../ui/refusal.tsx';
import { Callout } from '../ui/states.tsx';
import { Muted } from '../ui/text.tsx';
import { isOpen } from './status.ts';
import { Update } from './update.tsx';

type Deed = { action: 'approve'; unscored: string[] } | Form;
type Form = { action: 'edit'; text: string; noticeSeq?: number } | { action: 'overrule' | 'reject'; reason: string };

const SUBMIT = { edit: 'Save and judge', overrule: 'Overrule the hold', reject: 'Reject it' } as const;

const hashOf = ({ revisions }: Advisory): string | null => revisions.at(-1)?.textHash ?? null;

export function Actions({ advisory, path }: { advisory: Advisory; path: string }): ReactNode {
  const latest = advisory.revisions.at(-1);
  // The page keeps itself up to date, so a click must not land on a text that has only just replaced the one read.
  const [draft, setDraft] = useDraft<{ form: Form; readHash: string | null }>(path);
  const [readHash, setReadHash] = useState(draft ? draft.readHash : hashOf(advisory));
  const [checkedHash, setCheckedHash] = useState<string | null>(null);
  const form = draft?.form;
  const setForm = (next: Form | null): void => setDraft(next && { form: next, readHash });
  const write = useWrite<object, Advisory>(path, {
    onSuccess(after) {
      setReadHash(hashOf(after));
      setForm(null);
      refresh('/advisories');
    },
    onError: () => refresh('/advisories'),
  });
  const send = (deed: Deed): void => write.mutate({ ...deed, stateVersion: advisory.stateVersion, textHash: readHash });
  const open = isOpen(advisory);
  const refusal = <Refusal error={write.error} />;
  const changed = open && readHash !== hashOf(advisory) && (
    <Callout tone="warn" action={<Button onClick={() => setReadHash(hashOf(advisory))}>I have read it</Button>}>
      The text has changed since this page first showed it.
    </Callout>
  );

  if (form) {
    return (
      <form
        onSubmit={(event) => {
          event.preventDefault();
          send(form);
        }}
      >
        <Stack gap={2}>
          {form.action === 'overrule' && (
            <Muted>You answer for this text in place of the judge. It then waits for approval.</Muted>
          )}
          <RefusalContext value={write.error}>
            {form.action !== 'edit' ? (
              <ReasonField value={form.reason} onChange={(reason) => setForm({ ...form, reason })} />
            ) : (
              <Field
                label="Text"
                hint="The first line is the headline. It is judged again before anyone can approve it."
              >
                {(control) => (
                  <TextArea
                    {...control}
                    required
                    rows={8}
                    maxLength={4_000}
                    value={form.text}
                    onChange={(event) => setForm({ ...form, text: event.target.value })}
                  />
                )}
              </Field>
            )}
          </RefusalContext>
          {changed || refusal}
          <Row>
            <Button type="submit" variant="primary" disabled={!open || Boolean(changed)} busy={write.isPending}>
              {SUBMIT[form.action]}
            </Button>
            <Button onClick={() => setForm(null)}>Cancel</Button>
          </Row>
        </Stack>
      </form>
    );
  }
  if (!open || changed) return changed || refusal;

  const approvable = advisory.status === 'pending';
  // Whoever overruled has answered for them already.
  const unscored = latest && !latest.overruled ? latest.scores.filter(({ verdict }) => verdict === 'unscored') : [];
  const criteria = unscored.map(({ criterion }) => criterion);
  return (
    <Stack gap={2}>
      <Update
        path={path}
        textHash={readHash}
        onTake={(text, noticeSeq) => setForm({ action: 'edit', text, noticeSeq })}
      />
      {approvable && unscored.length > 0 && (
        <Callout tone="warn">
          <strong>The judge did not score {list(criteria)}, and that is no pass.</strong>{' '}
          {[...new Set(unscored.map(({ explanation }) => explanation))].join(' ')}
          <Checkbox
            label={`I have checked ${list(criteria)} myself`}
            checked={checkedHash === readHash}
            onChange={(checked) => setCheckedHash(checked ? readHash : null)}
          />
        </Callout>
      )}
      {refusal}
      <Row>
        {approvable && (
          <Button
            variant="primary"
            icon={Check}
            disabled={unscored.length > 0 && checkedHash !== readHash}
            busy={write.isPending}
            // It appears where the button of an edit or an overrule was, so the second half of a double click must not approve.
            onClick={({ detail }) => detail < 2 && send({ action: 'approve', unscored: criteria })}
          >
            Approve
          </Button>
        )}
        <Button icon={Pencil} onClick={() => setForm({ action: 'edit', text: latest?.text ?? '' })}>
          Edit
        </Button>
        {advisory.status === 'held' && latest && (
          <Button icon={Gavel} onClick={() => setForm({ action: 'overrule', reason: '' })}>
            Overrule
          </Button>
        )}
        <Button icon={X} onClick={() => setForm({ action: 'reject', reason: '' })}>
          Reject
        </Button>
      </Row>
    </Stack>
  );
}
