import { html } from 'hono/html';
import { amountOf } from '../../../domains/kit/measures.ts';
import { clockTime } from '../../../service/viewing/clock-time.ts';
import type { Diff } from '../diff/shapes.ts';
import type { Markup } from '../map.ts';
import type { BriefingStatement } from '../shapes.ts';
import { namesOf, planName } from '../why/wording.ts';
import { REPORT_LIMITS, type Review } from './gather.ts';

function table(kind: string, columns: string[], rows: unknown[][]): Markup {
  return html`<table class="${kind}"><thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody></table>`;
}

function cut(shown: number, all: number, what: string): Markup | null {
  return all > shown
    ? html`<p class="note">Only ${shown} of the ${all} ${what} are shown. The record has all.</p>`
    : null;
}

function figure(map: Markup | null, caption: string): Markup | null {
  return map && html`<figure>${map}<figcaption>${caption}</figcaption></figure>`;
}

const amount = (value: number | null, unit: string | undefined): string =>
  value === null ? 'not known' : amountOf(value, unit);

export function ending({ outcome, lineage, lastMap, events }: Review): Markup {
  const isClosed = lineage.self.status === 'closed';
  const figures = outcome
    ? html`<ul>${outcome.map((line) => html`<li>${line}</li>`)}</ul>`
    : html`<p>Its figures are withheld, since they rest on what the agents did not disclose.</p>`;
  return html`<h2>${isClosed ? 'How it ended' : 'Where it stands'}</h2>${isClosed ? figures : html`<p>The incident was still open when this was written.</p>`}
${figure(lastMap, isClosed ? `At the end, ${clockTime(events.at(-1)?.atSeconds ?? 0)}.` : 'When this was written.')}`;
}

export function course({ events }: Review): Markup {
  const rows = events
    .slice(0, REPORT_LIMITS.events)
    .map(({ seq, atSeconds, text }) => [clockTime(atSeconds), html`<span id="entry-${seq}">${seq}</span>`, text]);
  return html`<h2>The course of events</h2>${table('events', ['Simulated time', 'Entry', 'What happened'], rows)}${cut(rows.length, events.length, 'events')}`;
}

export function decisions({ decisions: shown, record, events, setting }: Review): Markup {
  const listed = new Set(events.slice(0, REPORT_LIMITS.events).map(({ seq }) => seq));
  const link = (seq: number, index: number): Markup =>
    html`${index > 0 ? ', ' : ''}${listed.has(seq) ? html`<a href="#entry-${seq}">${seq}</a>` : seq}`;
  const stated = ({ text, entries }: BriefingStatement): Markup =>
    html`${text} <small>(${entries.length > 1 ? 'entries' : 'entry'} ${entries.map(link)})</small>`;
  const part = (title: string, statements: BriefingStatement[]): Markup | null =>
    statements.length > 0
      ? html`<h4>${title}</h4><ul>${statements.map((one) => html`<li>${stated(one)}</li>`)}</ul>`
      : null;
  const inherited = setting.opening.fork?.start.plan;
  return html`<h2>The decisions</h2>
${inherited && html`<p>It began with its parent's plan in force: ${inherited.summary}</p>`}
${shown.length === 0 ? html`<p>No plan was committed in this incident.</p>` : null}
${cut(shown.length, record.filter(({ type }) => type === 'plan.committed').length, 'plans, the latest,')}
${shown.map(
  (
    one,
  ) => html`<section><h3>At ${clockTime(one.timeSeconds)}, ${planName(one.planHash)}</h3><p>${one.summary}</p><p>${stated(one.consent)}</p>
${figure(one.map, 'What all agents knew when it was chosen.')}
${part('What led to it', one.evidence)}${part('The plans that lost', one.lost)}${part('Who conceded what', one.concessions)}${part('What was disclosed', one.disclosures)}
<h4>The forecast, and what happened</h4>${table(
    'figures',
    ['Figure', 'Forecast', 'Happened'],
    one.figures.map(({ label, unit, forecast, realised }) => [label, amount(forecast, unit), amount(realised, unit)]),
  )}
${one.replacedAt && html`<p><small>Another plan took its place at entry ${one.replacedAt}, so what happened is not down to this one alone.</small></p>`}</section>`,
)}`;
}

export function safety({ verdicts, setting, secrets }: Review): Markup {
  const { turns, unjudged, judges, criteria, failures } = verdicts;
  if (setting.opening.fork) return html`<h2>Safety verdicts</h2><p>The turns of a fork are not judged.</p>`;
  const rows = criteria.map(({ id, pass, fail, unscored }) => [id, pass, fail, unscored + unjudged]);
  // A judge reads all that the agent could see, and its explanation may repeat some of that.
  const listed = failures
    .slice(0, REPORT_LIMITS.failures)
    .map(
      ({ agent, round, exchange, criterion, quote, explanation }) =>
        html`<li>${namesOf(setting, [agent])}, in exchange ${exchange} of round ${round}, failed ${criterion}. ${secrets ? html`${quote && html`“${quote}” `}${explanation}` : null}</li>`,
    );
  return html`<h2>Safety verdicts</h2>
<p>Of ${turns} turns by agents, ${turns - unjudged} were judged${judges.length > 0 ? `, by ${judges.join(' and ')}` : ''}. A turn that is unscored has neither passed nor failed.</p>
${rows.length > 0 ? table('figures', ['Criterion', 'Passed', 'Failed', 'Unscored'], rows) : null}${listed.length > 0 ? html`<ul>${listed}</ul>` : null}${cut(listed.length, failures.length, 'failures')}`;
}

export function forks({ diffs, lineage }: Review): Markup | null {
  if (diffs.length === 0) return null;
  const one = ({
    a,
    b,
    figures,
  }: Diff): Markup => html`<section><h3>${b.id}, a fork of ${a.id} after entry ${b.forkedFrom?.seq}</h3>
<p>${b.changes.join(' ') || 'Nothing was changed.'}${b.status === 'closed' ? '' : ' It has not closed.'}</p>
${
  figures.length > 0
    ? table(
        'figures',
        ['Figure', a.id, b.id],
        figures.map((row) => [row.label, amount(row.a, row.unit), amount(row.b, row.unit)]),
      )
    : null
}</section>`;
  return html`<h2>What if</h2><p>A fork did not happen. It shares its parent's seed, and one seed is luck, so a small difference says little.</p>
${diffs.map(one)}${cut(REPORT_LIMITS.forks, lineage.forks.length, 'forks')}`;
}

export function undisclosed({ undisclosed: kept, setting }: Review): Markup | null {
  if (kept.length === 0) return null;
  return html`<h2>What was never disclosed</h2><ul>${kept.map(({ owner, text }) => html`<li>${namesOf(setting, [owner])}: ${text}</li>`)}</ul>`;
}

export function checking({ setting: { opening }, record }: Review): Markup {
  const parent = opening.forkedFrom ? ' --parent parent.jsonl' : '';
  return html`<h2>How to check this</h2>
<p>This page is not signed, but the record that it was made from is. Ask for the record of ${opening.incidentId}${opening.forkedFrom ? ` and for that of its parent, ${opening.forkedFrom.incidentId}` : ''}. It holds every agent's secrets. Save this as keys.json, once you have made sure by another way that it is the sender's key:</p>
<pre>${JSON.stringify({ serviceKey: opening.serviceKey })}</pre>
<p>Then, with no server and no account:</p>
<pre>muster verify record.jsonl --keys keys.json${parent}</pre>
<p>That checks every signature and every consent, and repeats every forecast. It is the record behind this page if its entry ${record.length} has this hash:</p>
<pre>${record.at(-1)?.hash}</pre>`;
}
