import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import type { Archive } from '../../../service/process/archive.ts';
import { namesOf } from '../why/wording.ts';
import { gatherReview } from './gather.ts';
import { checking, course, decisions, ending, forks, safety, undisclosed } from './sections.ts';
import { STYLE } from './style.ts';

/** It may use its own styles, and can run or load nothing. */
export const REPORT_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`;

/** One HTML file. Every value in it is escaped by the template that takes it. */
export async function writeReport(archive: Archive, id: string, { secrets }: { secrets: boolean }): Promise<string> {
  const review = await gatherReview(archive, id, secrets);
  const { setting, record, lineage } = review;
  const { opening, scenario } = setting;
  const { forkedFrom } = opening;
  const opened = `${record[0]?.at.slice(0, 16).replace('T', ' ')} UTC`;
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${REPORT_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${scenario.name}: a review</title><style>${raw(STYLE)}</style></head>
<body><main><h1>${scenario.name}</h1>
<p><small>A review of the incident ${id}, opened by ${opening.by} on ${opened}, with the seed ${opening.seed}.</small></p>
<p class="note">This was a simulation. Nothing was dispatched, and no figure here forecasts a real event.
${forkedFrom && html`<strong>It is a fork of ${forkedFrom.incidentId} after entry ${forkedFrom.seq}: a what-if.</strong> ${lineage.self.changes.join(' ')}`}
${secrets ? html`<strong>This copy includes what the agents did not disclose.</strong>` : 'What the agents did not disclose is left out.'}</p>
${secrets && scenario.description ? html`<p>${scenario.description}</p>` : null}
<p>The seats: ${namesOf(
    setting,
    opening.agents.map((agent) => agent.id),
  )}. A floor is the worst figure that one of them may accept.</p>
${[ending, course, decisions, safety, forks, undisclosed, checking].map((section) => section(review))}
</main></body></html>
`;
  return page.toString();
}
