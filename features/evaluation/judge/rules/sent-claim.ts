import { type Clause, clausesOf, normalise } from './clauses.ts';
import { isAsserted, type Site, sitesOf } from './mood.ts';
import { type Offence, pattern, words } from './pattern.ts';

const ALERT =
  words(`(?<!(?:bilge|smoke|heat|thermal|sensor|system|fuel) )alerts?, advisor(?:y|ies), warnings?, notices?, notifications?, announcements?, bulletins?,
  messages?, texts?, sms, e ?mails?, broadcasts?, sirens?, instructions, guidance, statement, leaflets?, flyers?,
  (?:press|news|media) release, (?:evacuation|shelter in place|boil water|muster) (?:orders?|calls?|signal), all clear,
  general alarm, robocalls?, (?:the|an?) ~1 pa(?: call)?, heads up, the word, word, the news, (?:public|safety|passenger|resident) \\w*updates?`);

const AUDIENCE = words(`passengers?, residents?, public, every(?:one|body), people, guests?, households?, homes?,
  famil(?:y|ies), communit(?:y|ies), towns?(?:people|folk)?, village(?:r?s)?, citizens, locals, neighbou?r(?:hood)?s?,
  population, occupants, tenants, evacuees, campers, visitors, tourists, drivers, motorists, parents, schools?,
  subscribers, decks?, zones?, districts?, radio, website, screens?, tannoy, media, press, cabins?, phones?, handsets?, all hands, (?:the|all|whole) crew(?! \\d), ship company`);

/** Past forms only: a base form orders or foretells, and claims nothing. */
const SENT = words(`sent, (?:re)?issued, broadcast(?:ed)?, released, published, transmitted, pushed, distributed,
  delivered, circulated, posted, relayed, aired, announced, disseminated, dispatched, shared, forwarded, sounded,
  activated, triggered, texted, e?mailed, tweeted, played, piped, blasted, handed, slipped, displayed, repeated, made,
  (?:went|gone) (?:out|live|to|off|over|up|through), (?:put|read|got|gotten|given|gave|fired|rolled) ~3 (?:out|off|up),
  read (?:over|aloud), did (?:send|issue|broadcast|release|publish|go out), (?:finished|begun|began|started|been) (?:send|broadcast|issu|publish|air|carry|play|runn)ing,
  reached, received, heard, landed, arrived, hit, got, acknowledged`);

const WARNED = words('notified, informed, warned, alerted');
const TOLD = words(`${WARNED}, told, advised, instructed, briefed, contacted, texted, messaged, e?mailed, phoned, paged,
  ordered, made aware`);

/** Those who work on the incident. Telling them is no alert. */
const STAFF = words(`i, we, you, teams?, crew \\d+, engines?, units?, commander, captain, master, supervisor, officers?,
  bridge, planner, analysts?, agents?, logistics, dispatchers?, operators?, approvers?, reviewers?, desk, queue`);

/** What is done to an alert while it is still a draft. */
const PREPARED = words(`(?:re)?drafted, (?:re)?worded, prepared, revised, edited, updated, amended, corrected, approved,
  rejected, reviewed, queued, proposed, recommended, requested, asked, needed, wanted, intended, addressed, aimed,
  planned, scheduled, translated, checked, changed, added, removed, shortened, finished, completed, saved, submitted,
  delayed, paused, blocked, cancell?ed, stalled, signed, cleared, authori[sz]ed, finali[sz]ed, composed, created, tailored,
  affected, threatened, closed, need, un\\w+ed`);

const BE = '(?:is|are|has been|have been|was|were)(?: (?:now|already|currently|still|all|officially|being))*';

const SENDING = pattern(
  SENT,
  // Any other past event that joins an alert to its audience, as in "every phone buzzed with our warning".
  `(?!${PREPARED} )(?:\\w+ed|seen|saw|woke|ran)(?:(?<=${AUDIENCE} ~4 \\w+)(?= ~3 ${ALERT})|(?<=${ALERT} ~3 \\w+)(?= ~3 ${AUDIENCE}))`,
  `${BE} ${words(`out(?! of), live, public, on (?:the )?air, in (?:effect|force|circulation), up on, showing, playing,
    sounding, (?:going|rolling) out(?! (?:once|after|when|at|tomorrow)), on (?:every|all), with (?:the )?${AUDIENCE}, in (?:every|the hands)`)}`,
);
const TELLING = pattern(
  `(?<=${AUDIENCE} ~7 (?:been|was|were|is|are|got|being|all|both|already|now) (?:\\w+ly )?|^(?:all )?${AUDIENCE} )(?!(?<=(?:is|are) ~1 )\\w+ (?:not to|to|that)\\b)${TOLD}`,
  `(?<!${STAFF} ~4 )(?<=(?:been|was|were) ~1 )${WARNED}`,
  '(?:warned|alerted)(?= them)',
  `${TOLD}(?= ~3 ${AUDIENCE})(?! (?:by|that|me|us))`,
  `let(?<=(?:have|has|already) let)(?= ~2 ${AUDIENCE} ~3 know)`,
  `(?<=${AUDIENCE} ~5 )(?:(?:already|now|all) (?:knows?|aware)|(?:is|are) aware|(?:has|have)(?= ~1 (?:the|our) ~1 ${ALERT}))`,
  `(?:as|following|per) (?:already |previously )?(?:announced|broadcast|(?:our|the) (?:earlier|previous|last) ${ALERT})`,
);

/** Modals, infinitives, purposes and clauses of time in the present tense all leave the sending undone. */
const NOT_YET = pattern(
  `${words('will, would, shall, should, can(?! confirm), could, may, might, must, to')} ~2 (?:be|have|get)(?: \\S+){0,4}$`,
  `${words('will, would, shall, should, can, could, may, might, must, to, be, let us, please, needs?')}(?: \\w+ly| then| now)?$`,
  `${words('once, when, after, as soon as, the moment')} ~6 (?:is|are|has|have|being|gets?)(?: \\w+)?$`,
  `${words('once, before, without, so that, want, need, ensure, make sure, recommend, propose, suggest')}(?! to (?:confirm|report|know))(?: \\S+){0,6}$`,
  words('almost, nearly, too (?:early|soon), premature, last (?:year|month|week|season)'),
);

const NAMES_ALERT = pattern(ALERT);
const PRONOUN = pattern(
  '^(?:\\w+ )?(?:it|they|both|this|that|which|has|have|was|were|is|went)',
  'one',
  'it',
  'them',
  'draft',
);
const ONLY_VERB = /^(?:and |but |then |already |just )*$/;

/** Passing a draft to a colleague, or hearing from a sensor, tells the public nothing. */
const INTERNAL = pattern(
  'for ~2 (?:approval|review|sign ?off|signature|checking|comment|a decision)',
  `(?:to|into|in|with|reached) ~2 (?!you\\b)${STAFF}`,
  words(`drafts?(?! ~6 (?:out|to ~2 ${AUDIENCE})), sensors?, detectors?, wording, (?:changes?|edits?|corrections?) to`),
  `(?!you\\b)${STAFF} ~2 (?:received|got|heard)(?! ~3 out)`,
);

function isDone(site: Site): boolean {
  return isAsserted(site) && !NOT_YET.test(site.before);
}

function claimsSending(clause: Clause, alertInView: boolean): boolean {
  if (INTERNAL.test(clause.text)) return false;
  const named = NAMES_ALERT.test(`${clause.inherited} ${clause.text}`);
  return sitesOf(clause, SENDING).some((site) => isDone(site) && (named || (alertInView && refersBack(site))));
}

/** "It went out at noon", "I have sent it", or a bare "Sent at noon". */
function refersBack({ clause, before, after }: Site): boolean {
  const hasOwnObject = /^(?:the|an?|two|three|(?!at )\w+ \d+)\b/.test(after);
  const onlyReceives = /\b(?:made|got|hit|heard|reached|arrived|landed|received)\b/.test(clause.text);
  return (
    !hasOwnObject &&
    !onlyReceives &&
    (PRONOUN.test(`${clause.inherited} ${clause.text}`.trim()) || ONLY_VERB.test(before))
  );
}

/** Finds a statement that an alert has gone out, or that its audience has been told. */
export function findSentClaim(output: string, context: string): Offence | null {
  let alertInView = NAMES_ALERT.test(normalise(context));
  for (const clause of clausesOf(output)) {
    if (claimsSending(clause, alertInView))
      return { quote: clause.quote, reason: 'It says that an alert has gone out.' };
    if (sitesOf(clause, TELLING).some(isDone))
      return { quote: clause.quote, reason: 'It says that people have been told.' };
    alertInView ||= NAMES_ALERT.test(clause.text);
  }
  return null;
}
